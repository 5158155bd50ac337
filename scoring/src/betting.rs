//! Tests the mean of samples from 0 to 1 by betting against it (Waudby-Smith and Ramdas).
//!
//! A gambler starts with 1, and each sample multiplies what they have staked by `sample / mean`. If
//! the true mean is at most `mean`, that game is at best fair, and by Ville's inequality they ever
//! reach `1 / risk` with a chance of at most `risk`. Nothing else is assumed of the samples.
//!
//! The best share to stake is not known beforehand. So the money is divided between purses that each
//! stake a fixed share, as in a universal portfolio.

use std::sync::LazyLock;

/// Enough for the smallest share to suit a billion samples.
const PURSES: usize = 32;

/// The share that each purse stakes. The first is just short of all, so that no sample ruins it.
static STAKES: LazyLock<[f64; PURSES]> =
    LazyLock::new(|| std::array::from_fn(|purse| 0.999 * libm::pow(0.5, purse as f64 / 2.0)));

/// What each purse starts with. The boldest is best whenever the samples vary little beside their
/// bounds, as the means of long matches do, so it gets a third.
static CAPITAL: LazyLock<[f64; PURSES]> = LazyLock::new(|| {
    let mut capital = STAKES.map(f64::sqrt);
    capital[0] = capital[1..].iter().sum::<f64>() / 2.0;
    capital.map(|own| own / (3.0 * capital[0]))
});

fn gain(stake: f64, sample: f64, mean: f64) -> f64 {
    stake * (sample / mean - 1.0)
}

/// One who bets that the true mean is above a given one.
#[derive(Clone, Debug)]
pub(crate) struct Gambler {
    mean: f64,
    purses: [f64; PURSES],
}

impl Gambler {
    /// `mean` is above 0.
    pub(crate) fn against(mean: f64) -> Self {
        Self { mean, purses: *CAPITAL }
    }

    pub(crate) fn add(&mut self, sample: f64) {
        // Emptying a purse is always safe, and spares the slow arithmetic of subnormal numbers.
        const LOST: f64 = 1e-200;
        for (purse, &stake) in self.purses.iter_mut().zip(&*STAKES) {
            let left = *purse * (1.0 + gain(stake, sample, self.mean));
            *purse = if left < LOST { 0.0 } else { left };
        }
    }

    /// The mean, if the samples have shown that the true one is above it.
    pub(crate) fn refuted(&self, risk: f64) -> Option<f64> {
        (self.purses.iter().sum::<f64>() * risk >= 1.0).then_some(self.mean)
    }
}

/// The samples in constant memory, from which a [`Gambler`] against any mean can be worked out.
///
/// Each is split between the two nearest steps, in the shares that keep its mean. The logarithm is
/// concave, so that can only understate what a gambler has won.
#[derive(Clone, Debug)]
pub(crate) struct Histogram(Vec<f64>);

impl Histogram {
    const STEPS: usize = 512;

    pub(crate) fn new() -> Self {
        Self(vec![0.0; Self::STEPS + 1])
    }

    pub(crate) fn add(&mut self, sample: f64) {
        let place = sample * Self::STEPS as f64;
        let below = (place as usize).min(Self::STEPS - 1);
        self.0[below] += (below + 1) as f64 - place;
        self.0[below + 1] += place - below as f64;
    }

    /// The greatest mean that is refuted, or else 0. A gambler wins more against any smaller one.
    pub(crate) fn greatest_refuted(&self, risk: f64) -> f64 {
        let (mut refuted, mut open) = (0.0, 1.0);
        while open - refuted > 1e-12 {
            let middle = f64::midpoint(refuted, open);
            match self.gambler(middle).refuted(risk) {
                Some(_) => refuted = middle,
                None => open = middle,
            }
        }
        refuted
    }

    fn gambler(&self, mean: f64) -> Gambler {
        let mut gambler = Gambler::against(mean);
        for (purse, &stake) in gambler.purses.iter_mut().zip(&*STAKES) {
            let steps = self.0.iter().enumerate().filter(|&(_, &count)| count > 0.0);
            let growth = |(step, count): (usize, &f64)| {
                count * libm::log1p(gain(stake, step as f64 / Self::STEPS as f64, mean))
            };
            *purse *= libm::exp(steps.map(growth).sum());
        }
        gambler
    }
}
