//! A mean over matches, with an interval from whole cycles.
//!
//! The matches of a cycle share their deals and face different opponents, so they are neither
//! independent nor alike. Whole cycles are both, so each is one sample. Where faults leave cycles
//! with different numbers of matches, the variance is that of a ratio estimator; otherwise it is
//! the usual one.

use crate::folds::{Folds, RISK, length, student_factor};
use crate::mean::Mean;

/// A confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Interval {
    /// Student's 95% interval for the mean of independent `samples`. `None` with fewer than two.
    pub fn of_mean(samples: &[f64]) -> Option<Self> {
        let count = samples.len() as f64;
        let mean = samples.iter().sum::<f64>() / count;
        let error = length(samples.iter().map(|sample| (sample - mean) / count));
        Some(Self::around(mean, student_factor(samples.len(), RISK)? * error))
    }

    pub(crate) fn around(middle: f64, margin: f64) -> Self {
        Self { low: middle - margin, high: middle + margin }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Estimate {
    pub(crate) folds: Folds,
    cycle: Mean,
    samples: u32,
    /// The first cycle's mean. Sums are taken about it, so equal cycles give no variance at all.
    origin: f64,
    /// Sums over the cycles, with `n` a cycle's matches and `d` its total less `n * origin`.
    d: f64,
    dd: f64,
    dn: f64,
    nn: f64,
    /// A checksum of the actions of this cycle, and that of the first.
    play: u64,
    first_play: u64,
    has_play_varied: bool,
}

impl Estimate {
    pub(crate) fn add(&mut self, value: f64, play: u64) {
        self.cycle.add(value);
        self.play = self.play.wrapping_add(play);
    }

    pub(crate) fn end_cycle(&mut self, fold: usize) {
        let (cycle, play) = (std::mem::take(&mut self.cycle), std::mem::take(&mut self.play));
        let Some(mean) = cycle.value() else { return };
        if self.samples == 0 {
            (self.origin, self.first_play) = (mean, play);
        }
        self.has_play_varied |= play != self.first_play;
        let n = cycle.count() as f64;
        let d = n * (mean - self.origin);
        self.d += d;
        self.dd += d * d;
        self.dn += d * n;
        self.nn += n * n;
        self.samples += 1;
        self.folds.at(fold).merge(cycle);
    }

    /// Whether every cycle, of two or more, repeated the first one's play and score.
    pub(crate) fn is_exact(&self) -> bool {
        self.samples > 1 && self.dd == 0.0 && !self.has_play_varied
    }

    /// Where chance was at work and yet every cycle scored the same, as with nothing but wins, the
    /// variance says nothing. This is how far the mean could be from what was seen, down and up,
    /// if other cycles score within `range` and are just rare enough to have been missed.
    pub(crate) fn unseen(&self, range: Interval, risk: f64) -> [f64; 2] {
        if self.dd > 0.0 || !self.has_play_varied {
            return [0.0; 2];
        }
        let missed = 1.0 - libm::pow(risk / 2.0, 1.0 / f64::from(self.samples));
        [self.origin - range.low, range.high - self.origin].map(|room| missed * room.max(0.0))
    }

    /// `range` holds what any one match was worth. `None` with fewer than two cycles, or if the play has
    /// varied and nothing tells how far a score can.
    pub(crate) fn interval(&self, range: Interval) -> Option<Interval> {
        self.interval_at(RISK, range)
    }

    /// The same with another `risk` of missing the truth.
    pub(crate) fn interval_at(&self, risk: f64, range: Interval) -> Option<Interval> {
        if self.has_play_varied && range.low == range.high {
            return None;
        }
        let overall = self.folds.overall();
        let (mean, matches) = (overall.value()?, overall.count() as f64);
        let shift = self.d / matches;
        let squares = (self.dd - 2.0 * shift * self.dn + shift * shift * self.nn).max(0.0);
        let margin = student_factor(self.samples as usize, risk)? * squares.sqrt() / matches;
        let [down, up] = self.unseen(range, risk);
        Some(Interval { low: mean - margin - down, high: mean + margin + up })
    }
}
