//! A mean over matches, with an interval from whole cycles.
//!
//! The matches of a cycle share their deals and face different opponents, so they are neither
//! independent nor alike. Whole cycles are both, so each is one sample. Where faults leave cycles
//! with different numbers of matches, the variance is that of a ratio estimator; otherwise it is
//! the usual one.

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::mean::Mean;

/// A 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Estimate {
    overall: Mean,
    cycle: Mean,
    samples: u32,
    /// The first cycle's mean. Sums are taken about it, so equal cycles give no variance at all.
    origin: f64,
    /// Sums over the cycles, with `n` a cycle's matches and `d` its total less `n * origin`.
    d: f64,
    dd: f64,
    dn: f64,
    nn: f64,
}

impl Estimate {
    pub(crate) fn add(&mut self, value: f64) {
        self.cycle.add(value);
    }

    pub(crate) fn end_cycle(&mut self) {
        let cycle = std::mem::take(&mut self.cycle);
        let Some(mean) = cycle.value() else { return };
        if self.samples == 0 {
            self.origin = mean;
        }
        let n = cycle.count() as f64;
        let d = n * (mean - self.origin);
        self.d += d;
        self.dd += d * d;
        self.dn += d * n;
        self.nn += n * n;
        self.samples += 1;
        self.overall.merge(cycle);
    }

    pub(crate) fn mean(&self) -> Mean {
        self.overall
    }

    /// `None` with fewer than two cycles.
    pub(crate) fn interval(&self) -> Option<Interval> {
        let (mean, matches) = (self.overall.value()?, self.overall.count() as f64);
        let samples = f64::from(self.samples);
        let student = StudentsT::new(0.0, 1.0, samples - 1.0).ok()?;
        let shift = self.d / matches;
        let squares = (self.dd - 2.0 * shift * self.dn + shift * shift * self.nn).max(0.0);
        let error = (squares * samples / (samples - 1.0)).sqrt() / matches;
        let margin = student.inverse_cdf(0.975) * error;
        Some(Interval { low: mean - margin, high: mean + margin })
    }
}
