//! The similarity of two contexts: the weighted share of contiguous windows on which they agree.

/// Gives each window of a context a share, and turns an agreement into a weight.
#[derive(Clone, Debug)]
pub(super) struct Kernel {
    length: usize,
    gamma: f64,
    /// One for each of [`Kernel::windows`], summing to 1.
    shares: Vec<f64>,
    /// At `start * (length + 1) + run`, the shares of all windows inside that run of positions.
    inside: Vec<f64>,
}

impl Kernel {
    /// Every window counts alike.
    pub(super) fn uniform(length: usize, gamma: f64) -> Self {
        let windows = length * (length + 1) / 2;
        Self::new(length, gamma, vec![1.0 / windows as f64; windows])
    }

    pub(super) fn with_shares(&self, shares: Vec<f64>) -> Self {
        Self::new(self.length, self.gamma, shares)
    }

    fn new(length: usize, gamma: f64, shares: Vec<f64>) -> Self {
        let stride = length + 1;
        let mut inside = vec![0.0; stride * stride];
        let mut from_start = 0.0;
        for ((start, run), share) in spans(length).zip(&shares) {
            from_start = if run == 1 { *share } else { from_start + share };
            inside[start * stride + run] = from_start + inside[(start + 1) * stride + run - 1];
        }
        Self { length, gamma, shares, inside }
    }

    pub(super) fn gamma(&self) -> f64 {
        self.gamma
    }

    pub(super) fn shares(&self) -> &[f64] {
        &self.shares
    }

    /// The positions of each window, as bits.
    pub(super) fn windows(&self) -> impl Iterator<Item = u64> {
        spans(self.length).map(|(start, run)| u64::MAX >> (u64::BITS as usize - run) << start)
    }

    /// From 0, for contexts that agree nowhere, to 1 for equal ones.
    pub(super) fn similarity(&self, mut agreement: u64) -> f64 {
        let mut similarity = 0.0;
        while agreement != 0 {
            let start = agreement.trailing_zeros() as usize;
            let run = (agreement >> start).trailing_ones() as usize;
            similarity += self.inside[start * (self.length + 1) + run];
            // The carry clears the lowest run.
            agreement &= agreement.wrapping_add(1 << start);
        }
        similarity
    }

    /// What one observation counts for in a context that agrees so far with its own.
    pub(super) fn weight(&self, agreement: u64) -> f64 {
        libm::exp(-self.gamma * (1.0 - self.similarity(agreement)))
    }
}

/// The start and length of every window, the last start first.
fn spans(length: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..length).rev().flat_map(move |start| (1..=length - start).map(move |run| (start, run)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rps_and_rpr_are_half_alike() {
        assert!((Kernel::uniform(3, 20.0).similarity(0b110) - 0.5).abs() < 1e-15);
    }

    #[test]
    fn similarity_sums_the_shares_of_the_windows_that_agree() {
        for length in [1, 6, 64] {
            let uniform = Kernel::uniform(length, 1.0);
            let kernel =
                uniform.with_shares((1..).map(f64::from).take(uniform.shares.len()).collect());
            for seed in 0..200_u64 {
                let agreement = !seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - length);
                let windows = kernel.windows().zip(kernel.shares());
                let agreeing = windows.filter(|(window, _)| window & !agreement == 0);
                assert_eq!(
                    kernel.similarity(agreement),
                    agreeing.map(|(_, share)| share).sum::<f64>()
                );
            }
        }
    }
}
