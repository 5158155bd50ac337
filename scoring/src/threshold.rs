//! Whether a mean reaches a threshold, and whether there are cycles enough to say.

use crate::Interval;
use crate::estimate::Estimate;
use crate::folds::RISK;

/// Sums of many scores are off by less than this.
const ROUNDING: f64 = 1e-9;

/// One bot's matches against a threshold.
#[derive(Clone, Debug)]
pub struct Threshold {
    at_least: f64,
    range: Interval,
    estimate: Estimate,
}

impl Threshold {
    /// For matches whose scores lie within `range`.
    pub fn new(at_least: f64, range: Interval) -> Self {
        Self { at_least, range, estimate: Estimate::default() }
    }

    /// Adds the score of each match of one cycle, with a checksum of its actions.
    pub fn add_cycle(&mut self, matches: impl IntoIterator<Item = (f64, u64)>) {
        matches.into_iter().for_each(|(score, play)| self.estimate.add(score, play));
        self.estimate.end_cycle(0);
    }

    /// `None` without a match.
    pub fn mean(&self) -> Option<f64> {
        self.estimate.folds.overall().value()
    }

    /// The 95% interval of a league, which needs two cycles.
    pub fn interval(&self) -> Option<Interval> {
        let Interval { low, high } = self.estimate.interval(self.range)?;
        Some(Interval { low: low.max(self.range.low), high: high.min(self.range.high) })
    }

    fn is_reached_by(&self, score: f64) -> bool {
        score >= self.at_least - ROUNDING
    }

    /// Whether the mean so far reaches it.
    pub fn is_passed(&self) -> bool {
        self.mean().is_some_and(|mean| self.is_reached_by(mean))
    }

    /// Whether the true mean may lie on either side.
    pub fn is_open(&self) -> bool {
        !self.is_settled(1)
    }

    /// Whether it may be called now, if that is asked at so many `looks` in all. They share the risk.
    pub fn is_settled(&self, looks: u32) -> bool {
        let interval = self.estimate.interval_at(RISK / f64::from(looks), self.range);
        let is_reached = |end: f64| self.is_reached_by(end.clamp(self.range.low, self.range.high));
        interval.is_some_and(|it| is_reached(it.low) == is_reached(it.high))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(at_least: f64, cycles: impl Iterator<Item = (f64, u64)>) -> (bool, bool) {
        let mut threshold = Threshold::new(at_least, Interval { low: 0.0, high: 1.0 });
        cycles.for_each(|cycle| threshold.add_cycle([cycle]));
        (threshold.is_passed(), threshold.is_open())
    }

    #[test]
    fn a_score_is_called_once_its_interval_leaves_the_threshold() {
        // Clopper and Pearson's lower ends for 20 and 40 wins out of as many are 0.832 and 0.912.
        let wins = |count| (0..count).map(|play| (1.0, play));
        assert_eq!([after(0.85, wins(20)), after(0.85, wins(40))], [(true, true), (true, false)]);
        // Half of 100 has a margin of 0.1.
        let half = || (0..100).map(|play| ((play % 2) as f64, play));
        assert_eq!(
            [0.39, 0.45, 0.55, 0.61].map(|it| after(it, half())),
            [(true, false), (true, true), (false, true), (false, false)]
        );
    }

    #[test]
    fn more_looks_need_more_evidence() {
        // For 40 wins out of 40, the lower end is 0.025^(1/40) = 0.912 at one look, and 0.881 at four.
        let mut threshold = Threshold::new(0.9, Interval { low: 0.0, high: 1.0 });
        (0..40).for_each(|play| threshold.add_cycle([(1.0, play)]));
        assert_eq!([1, 4].map(|looks| threshold.is_settled(looks)), [true, false]);
    }

    #[test]
    fn play_that_repeats_is_called_even_on_the_threshold() {
        assert_eq!(after(0.1 + 0.2, [(0.3, 7); 2].into_iter()), (true, false));
    }
}
