//! Intervals that stay valid however often they are looked at, and the verdicts that they allow.
//!
//! An ordinary interval, checked after every sample, sooner or later names a winner among equals.
//! These hold at all times at once, so play can stop as soon as one of them settles the question.

use serde::Serialize;

use crate::Interval;
use crate::betting::{Gambler, Histogram};

/// The samples that the mixture needs before it trusts their spread, or takes their repeating as exact.
const ENOUGH_SAMPLES: u64 = 30;

/// How the interval is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Betting against each mean. It is guaranteed for any bounded samples.
    Betting,
    /// Robbins's normal mixture, with an allowance for rare large payoffs. It is approximate.
    Mixture,
}

impl Method {
    /// Every method.
    pub const ALL: [Self; 2] = [Self::Betting, Self::Mixture];

    /// The word that users type.
    pub fn name(self) -> &'static str {
        match self {
            Self::Betting => "betting",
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
    /// How much of that is known to be luck. Its true mean is 0, and it has no bounds.
    pub luck: f64,
    /// The rounds, hands or games of which that is the mean.
    pub units: u64,
    /// A checksum of the actions.
    pub play: u64,
}

/// What the samples so far say of their true mean. It takes constant memory.
#[derive(Clone, Debug)]
pub struct Evidence {
    limit: f64,
    margin: f64,
    risk: f64,
    samples: u64,
    units: u64,
    /// With the luck taken out, as is `squares`.
    mean: f64,
    /// The sum of squared deviations from the mean.
    squares: f64,
    /// If the method is betting: that the difference is high, and that it is low.
    bets: Option<[Bets; 2]>,
    first: Option<Sample>,
    has_varied: bool,
}

impl Evidence {
    /// For differences within ±`limit`, of which those up to `margin` count as equal. The chance
    /// that the interval ever misses is `risk`.
    pub fn new(method: Method, limit: f64, margin: f64, risk: f64) -> Self {
        let bets = || Bets::new(limit.max(f64::MIN_POSITIVE), margin, risk / 2.0);
        Self {
            limit,
            margin,
            risk,
            samples: 0,
            units: 0,
            mean: 0.0,
            squares: 0.0,
            bets: (method == Method::Betting).then(|| [bets(), bets()]),
            first: None,
            has_varied: false,
        }
    }

    /// Adds the next sample. Their order must not depend on their values.
    pub fn add(&mut self, sample: Sample) {
        self.has_varied |= *self.first.get_or_insert(sample) != sample;
        self.samples += 1;
        self.units += sample.units.max(1);
        let adjusted = sample.difference - sample.luck;
        let surprise = adjusted - self.mean;
        self.mean += surprise / self.samples as f64;
        self.squares += surprise * (adjusted - self.mean);
        // A bet needs bounds, so the luck stays in. That leaves the true mean as it is.
        if let Some([high, low]) = &mut self.bets {
            high.add(sample.difference);
            low.add(-sample.difference);
        }
    }

    /// The number of samples.
    pub fn samples(&self) -> u64 {
        self.samples
    }

    /// Their mean with the luck taken out, or 0 without any.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// Whether every sample, of two or more, has repeated the first one's play and result. That
    /// proves nothing about chance too rare to have shown.
    pub fn has_repeated(&self) -> bool {
        !self.has_varied && self.samples > 1
    }

    /// Where the true mean lies. With betting, this takes some milliseconds.
    pub fn interval(&self) -> Interval {
        match &self.bets {
            Some([high, low]) => Interval { low: high.least(), high: -low.least() },
            None => self.mixture(),
        }
    }

    fn mixture(&self) -> Interval {
        let Interval { low, high } = if self.samples < ENOUGH_SAMPLES {
            Interval::around(0.0, self.limit)
        } else if self.has_repeated() {
            Interval::around(self.mean, 0.0)
        } else {
            let samples = self.samples as f64;
            let deviation = (self.squares / (samples - 1.0)).sqrt();
            // What the largest payoff could add, if it is just rare enough to have been missed.
            let unseen = libm::log(2.0 / self.risk) * self.limit / self.units as f64;
            Interval::around(self.mean, deviation * boundary(samples, self.risk) / samples + unseen)
        };
        Interval {
            low: low.max(-self.limit).min(self.mean),
            high: high.min(self.limit).max(self.mean),
        }
    }

    /// What the interval shows. It is quick enough to be asked after every sample.
    pub fn conclusion(&self) -> Conclusion {
        let (is_above, is_below, is_within) = match &self.bets {
            Some([high, low]) => (
                high.is_above_zero(),
                low.is_above_zero(),
                high.is_above_minus_margin() && low.is_above_minus_margin(),
            ),
            None => {
                let (Interval { low, high }, rounding) = (self.mixture(), self.rounding());
                (low > rounding, high < -rounding, high.max(-low) <= self.margin + rounding)
            }
        };
        match (is_above, is_below, is_within) {
            (true, ..) => Conclusion::Better,
            (_, true, _) => Conclusion::Worse,
            (.., true) => Conclusion::Equal,
            _ => Conclusion::Undecided,
        }
    }

    /// The side of zero on which the mean lies, as better or worse.
    pub fn leaning(&self) -> Option<Conclusion> {
        let side = if self.mean > 0.0 { Conclusion::Better } else { Conclusion::Worse };
        (self.mean.abs() > self.rounding()).then_some(side)
    }

    /// Seat orders that cancel can leave this much behind.
    fn rounding(&self) -> f64 {
        self.limit * 1e-12
    }
}

/// The bets that the true mean of differences within ±`limit` is above this or that.
#[derive(Clone, Debug)]
struct Bets {
    limit: f64,
    risk: f64,
    against_zero: Gambler,
    /// `None` if the margin is so wide that no mean is beyond it.
    against_margin: Option<Gambler>,
    samples: Histogram,
}

impl Bets {
    fn new(limit: f64, margin: f64, risk: f64) -> Self {
        // Without a range of payoffs, a margin of 0 holds every mean too.
        let lowest_equal = 0.5 - margin.max(f64::MIN_POSITIVE) / limit / 2.0;
        Self {
            limit,
            risk,
            against_zero: Gambler::against(0.5),
            against_margin: (lowest_equal > 0.0).then(|| Gambler::against(lowest_equal)),
            samples: Histogram::new(),
        }
    }

    fn add(&mut self, difference: f64) {
        // Only rounding takes a difference past its limit.
        let sample = (0.5 + difference / self.limit / 2.0).clamp(0.0, 1.0);
        self.against_zero.add(sample);
        self.against_margin.iter_mut().for_each(|gambler| gambler.add(sample));
        self.samples.add(sample);
    }

    fn is_above_zero(&self) -> bool {
        self.against_zero.refuted(self.risk).is_some()
    }

    fn is_above_minus_margin(&self) -> bool {
        self.against_margin.as_ref().is_none_or(|gambler| gambler.refuted(self.risk).is_some())
    }

    /// The least that the true mean can be. The two gamblers can be just ahead of the histogram.
    fn least(&self) -> f64 {
        let gamblers = self.against_margin.iter().chain([&self.against_zero]);
        let refuted = gamblers.filter_map(|gambler| gambler.refuted(self.risk));
        (2.0 * refuted.fold(self.samples.greatest_refuted(self.risk), f64::max) - 1.0) * self.limit
    }
}

/// What a sum of standard normal samples never leaves, but with chance `risk` (Howard et al.).
fn boundary(samples: f64, risk: f64) -> f64 {
    const TIGHTEST_AT: f64 = 100.0;
    let level = -2.0 * libm::log(risk);
    let head_start = TIGHTEST_AT / (level + libm::log1p(level));
    ((samples + head_start) * (libm::log1p(samples / head_start) + level)).sqrt()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_boundary_is_that_of_confseq() {
        assert!((super::boundary(100.0, 0.05) - 30.35209).abs() < 1e-5);
    }
}
