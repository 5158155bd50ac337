//! EDKS's subsequence weighting: gradient descent on the entropy of the present prediction, with
//! steps chosen by the Armijo rule.

use super::kernel::Kernel;

const MOST_DESCENTS: usize = 20;
/// The steps tried are 1, 1/2, 1/4 and so on.
const STEPS_TRIED: usize = 10;
/// The descent ends when no share would move this far.
const LEAST_MOVE: f64 = 1e-4;
/// The part of the fall that the gradient promises which a step must deliver.
const ARMIJO: f64 = 1e-4;

/// Observations of one move, after contexts that agree so far with the present one.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub(super) agreement: u64,
    pub(super) next: usize,
    pub(super) count: f64,
}

/// A kernel, and what it predicts from the samples.
struct Fit {
    kernel: Kernel,
    /// Each sample's part in the prediction.
    parts: Vec<f64>,
    odds: Vec<f64>,
    /// In nats.
    entropy: f64,
}

/// A kernel under which the samples predict with less entropy, if one is found.
pub(super) fn descend(kernel: &Kernel, mut samples: Vec<Sample>) -> Option<Kernel> {
    samples.sort_unstable_by_key(|sample| (sample.next, sample.agreement));
    samples.dedup_by(|later, kept| {
        let alike = (later.next, later.agreement) == (kept.next, kept.agreement);
        kept.count += if alike { later.count } else { 0.0 };
        alike
    });
    let start = Fit::new(kernel.clone(), &samples);
    let descents = std::iter::successors(start.step(&samples), |fit| fit.step(&samples));
    descents.take(MOST_DESCENTS).last().map(|fit| fit.kernel)
}

/// A bound on the work of [`descend`].
pub(super) fn most_steps(length: usize, samples: f64) -> f64 {
    let per_sample = length * (length + 1) / 2 + STEPS_TRIED * length;
    (MOST_DESCENTS * per_sample) as f64 * samples
}

impl Fit {
    /// `samples` are in order of their move.
    fn new(kernel: Kernel, samples: &[Sample]) -> Self {
        let weigh = |sample: &Sample| sample.count * kernel.weight(sample.agreement);
        let mut parts: Vec<f64> = samples.iter().map(weigh).collect();
        let total: f64 = parts.iter().sum();
        let mut odds = vec![0.0; samples.last().map_or(0, |sample| sample.next + 1)];
        for (part, sample) in parts.iter_mut().zip(samples) {
            *part /= total;
            odds[sample.next] += *part;
        }
        let entropy = odds.iter().filter(|&&p| p > 0.0).map(|&p| -p * libm::log(p)).sum();
        Self { kernel, parts, odds, entropy }
    }

    /// The entropy's derivative by each window's share. The thesis's equation 4.10 has
    /// `log(1 + P)` where `1 + log P` belongs; corrected and summed over the moves, it is this.
    fn gradient(&self, samples: &[Sample]) -> Vec<f64> {
        let mut gradient = vec![0.0; self.kernel.shares().len()];
        for (sample, &part) in samples.iter().zip(&self.parts).filter(|(_, part)| **part > 0.0) {
            let pull =
                -self.kernel.gamma() * part * (libm::log(self.odds[sample.next]) + self.entropy);
            let similarity = self.kernel.similarity(sample.agreement);
            for (slope, window) in gradient.iter_mut().zip(self.kernel.windows()) {
                *slope += pull * (f64::from(window & !sample.agreement == 0) - similarity);
            }
        }
        gradient
    }

    /// The longest step down the gradient that the Armijo rule accepts.
    fn step(&self, samples: &[Sample]) -> Option<Self> {
        let (shares, gradient) = (self.kernel.shares(), self.gradient(samples));
        for step in (0..STEPS_TRIED).map(|halvings| num_traits::pow(0.5, halvings)) {
            let moved = shares.iter().zip(&gradient).map(|(a, slope)| (a - step * slope).max(0.0));
            let total: f64 = moved.clone().sum();
            if total <= 0.0 {
                continue;
            }
            let candidate: Vec<f64> = moved.map(|share| share / total).collect();
            let changes = candidate.iter().zip(shares).map(|(new, old)| new - old);
            if changes.clone().all(|change| change.abs() < LEAST_MOVE) {
                return None;
            }
            let promised: f64 = changes.zip(&gradient).map(|(change, slope)| change * slope).sum();
            let fit = Self::new(self.kernel.with_shares(candidate), samples);
            if fit.entropy <= self.entropy + ARMIJO * promised {
                return Some(fit);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Move 0 goes with agreement at the latest position. Elsewhere agreement says nothing.
    fn samples() -> Vec<Sample> {
        [(0b001, 0, 3.0), (0b101, 0, 1.0), (0b110, 1, 2.0), (0b100, 1, 4.0), (0b010, 2, 2.0)]
            .map(|(agreement, next, count)| Sample { agreement, next, count })
            .into()
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        let shares = vec![0.1, 0.3, 0.05, 0.25, 0.2, 0.1];
        let kernel = Kernel::uniform(3, 5.0).with_shares(shares.clone());
        let gradient = Fit::new(kernel.clone(), &samples()).gradient(&samples());
        for (window, slope) in gradient.iter().enumerate() {
            let entropy = |nudge: f64| {
                let mut nudged = shares.clone();
                nudged[window] += nudge;
                let nudged = nudged.iter().map(|share| share / (1.0 + nudge)).collect();
                Fit::new(kernel.with_shares(nudged), &samples()).entropy
            };
            let measured = (entropy(1e-6) - entropy(-1e-6)) / 2e-6;
            assert!((slope - measured).abs() < 1e-7, "window {window}: {slope}, not {measured}");
        }
    }

    #[test]
    fn descent_lowers_the_entropy_and_keeps_a_distribution() {
        let before = Fit::new(Kernel::uniform(3, 5.0), &samples());
        let after = Fit::new(descend(&before.kernel, samples()).unwrap(), &samples());
        assert!(after.entropy < before.entropy / 2.0, "{} to {}", before.entropy, after.entropy);
        assert!(after.kernel.shares().iter().all(|&share| share >= 0.0));
        assert!((after.kernel.shares().iter().sum::<f64>() - 1.0).abs() < 1e-12);
    }

    #[test]
    fn a_certain_or_empty_memory_is_left_alone() {
        assert!(descend(&Kernel::uniform(3, 5.0), samples()[..2].to_vec()).is_none());
        assert!(descend(&Kernel::uniform(3, 5.0), Vec::new()).is_none());
    }
}
