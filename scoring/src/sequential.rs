//! Intervals that stay valid however often they are looked at, and the verdicts that they allow.
//!
//! An ordinary interval, checked after every sample, sooner or later names a winner among equals.
//! These hold at all times at once, so play can stop as soon as one of them settles the question.

use serde::Serialize;

use crate::Interval;

/// The samples needed before their spread is trusted, or their repeating is taken as exact.
const ENOUGH_SAMPLES: u64 = 30;

/// How the interval is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Empirical Bernstein (Waudby-Smith and Ramdas). It is guaranteed for any bounded samples, but
    /// slow if the bounds are far wider than the samples' spread.
    Bernstein,
    /// Robbins's normal mixture, with an allowance for rare large payoffs. It is approximate.
    Mixture,
}

impl Method {
    /// Every method.
    pub const ALL: [Self; 2] = [Self::Bernstein, Self::Mixture];

    /// The word that users type.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bernstein => "bernstein",
            Self::Mixture => "mixture",
        }
    }
}

/// How one bot compares with another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Conclusion {
    /// The difference is above zero.
    Better,
    /// It is below zero.
    Worse,
    /// It is within the margin of zero.
    Equal,
    /// The samples so far show none of those.
    Undecided,
}

impl Conclusion {
    /// Every conclusion.
    pub const ALL: [Self; 4] = [Self::Better, Self::Worse, Self::Equal, Self::Undecided];

    /// The word that users type and read.
    pub fn name(self) -> &'static str {
        match self {
            Self::Better => "better",
            Self::Worse => "worse",
            Self::Equal => "equal",
            Self::Undecided => "undecided",
        }
    }
}

/// One cycle's result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    /// What one bot scored more than the other.
    pub difference: f64,
    /// The rounds, hands or games of which that is the mean.
    pub units: u64,
    /// A checksum of the actions.
    pub play: u64,
}

/// What the samples so far say of their true mean. It takes constant memory.
#[derive(Clone, Debug)]
pub struct Evidence {
    method: Method,
    limit: f64,
    risk: f64,
    samples: u64,
    units: u64,
    mean: f64,
    /// The sum of squared deviations from the mean.
    squares: f64,
    bets: Bets,
    first: Option<Sample>,
    has_varied: bool,
}

impl Evidence {
    /// For differences within ±`limit`. The chance that the interval ever misses is `risk`.
    pub fn new(method: Method, limit: f64, risk: f64) -> Self {
        Self {
            method,
            limit: limit.max(f64::MIN_POSITIVE),
            risk,
            samples: 0,
            units: 0,
            mean: 0.0,
            squares: 0.0,
            bets: Bets::default(),
            first: None,
            has_varied: false,
        }
    }

    /// Adds the next sample. Their order must not depend on their values.
    pub fn add(&mut self, sample: Sample) {
        self.has_varied |= *self.first.get_or_insert(sample) != sample;
        self.samples += 1;
        self.units += sample.units.max(1);
        let surprise = sample.difference - self.mean;
        self.mean += surprise / self.samples as f64;
        self.squares += surprise * (sample.difference - self.mean);
        let scaled = (0.5 + sample.difference / self.limit / 2.0).clamp(0.0, 1.0);
        self.bets.add(scaled, self.samples as f64, self.risk);
    }

    /// The number of samples.
    pub fn samples(&self) -> u64 {
        self.samples
    }

    /// Their mean, or 0 without any.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// Whether so many samples have repeated the same play that no chance seems to be involved.
    pub fn is_exact(&self) -> bool {
        !self.has_varied && self.samples >= ENOUGH_SAMPLES
    }

    /// Where the true mean lies. It always holds the samples' mean.
    pub fn interval(&self) -> Interval {
        let stake = (2.0 / self.risk).ln();
        let Interval { low, high } = match self.method {
            _ if self.is_exact() => Interval::around(self.mean, 0.0),
            Method::Bernstein if self.samples > 0 => {
                let Bets { staked, won, cost, .. } = self.bets;
                let width = 2.0 * self.limit;
                Interval::around((won / staked - 0.5) * width, (stake + cost) / staked * width)
            }
            Method::Mixture if self.samples >= ENOUGH_SAMPLES => {
                let samples = self.samples as f64;
                let deviation = (self.squares / (samples - 1.0)).sqrt();
                // What the largest payoff could add, if it is just rare enough to have been missed.
                let unseen = stake * self.limit / self.units as f64;
                Interval::around(
                    self.mean,
                    deviation * boundary(samples, self.risk) / samples + unseen,
                )
            }
            _ => Interval::around(0.0, self.limit),
        };
        Interval {
            low: low.max(-self.limit).min(self.mean),
            high: high.min(self.limit).max(self.mean),
        }
    }

    /// What the interval shows, where differences up to `margin` count as equal.
    pub fn conclusion(&self, margin: f64) -> Conclusion {
        // Seat orders that cancel can leave this much behind.
        let rounding = self.limit * 1e-12;
        match self.interval() {
            Interval { low, .. } if low > rounding => Conclusion::Better,
            Interval { high, .. } if high < -rounding => Conclusion::Worse,
            Interval { low, high } if high.max(-low) <= margin + rounding => Conclusion::Equal,
            _ => Conclusion::Undecided,
        }
    }
}

/// The sums of the empirical Bernstein interval, for samples from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
struct Bets {
    total: f64,
    squares: f64,
    staked: f64,
    won: f64,
    cost: f64,
}

impl Bets {
    /// `count` includes this sample. The size of the bet on it depends only on those before.
    fn add(&mut self, sample: f64, count: f64, risk: f64) {
        let (mean, variance) = ((0.5 + self.total) / count, (0.25 + self.squares) / count);
        let bet = (2.0 * (2.0 / risk).ln() / (variance * count * count.ln_1p())).sqrt().min(0.5);
        self.staked += bet;
        self.won += bet * sample;
        self.cost += (sample - mean).powi(2) * (-(-bet).ln_1p() - bet);
        self.total += sample;
        self.squares += (sample - (0.5 + self.total) / (count + 1.0)).powi(2);
    }
}

/// What a sum of standard normal samples never leaves, but with chance `risk` (Howard et al.).
fn boundary(samples: f64, risk: f64) -> f64 {
    const TIGHTEST_AT: f64 = 100.0;
    let level = -2.0 * risk.ln();
    let head_start = TIGHTEST_AT / (level + level.ln_1p());
    ((samples + head_start) * ((samples / head_start).ln_1p() + level)).sqrt()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_boundary_is_that_of_confseq() {
        assert!((super::boundary(100.0, 0.05) - 30.35209).abs() < 1e-5);
    }
}
