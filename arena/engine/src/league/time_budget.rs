//! How many more cycles fit into the time that a league was given.

use std::time::{Duration, Instant};

/// A step has at most this many times the cycles of the last, whose pace may have been luck.
const MOST_GROWTH: u32 = 4;
/// The part of the time left that a step is meant to fill.
const MOST_FILLED: f64 = 0.75;

pub(super) struct TimeBudget {
    end: Instant,
    step_started: Instant,
    /// The cycles that this step adds. `None` in the first, which finishes what is there.
    step: Option<u32>,
}

impl TimeBudget {
    pub(super) fn start(duration: Duration) -> Self {
        let now = Instant::now();
        Self { end: now + duration, step_started: now, step: None }
    }

    pub(super) fn end(&self) -> Instant {
        self.end
    }

    /// Ends a step. Returns the cycles of the next, unless not even one is expected to fit.
    pub(super) fn next_step(&mut self) -> Option<u32> {
        let now = Instant::now();
        let taken = now - std::mem::replace(&mut self.step_started, now);
        self.step = step_after(self.step, taken, self.end.saturating_duration_since(now));
        self.step
    }
}

fn step_after(last: Option<u32>, taken: Duration, left: Duration) -> Option<u32> {
    let fitting = left.div_duration_f64(taken) * f64::from(last.unwrap_or(1));
    let most = last.map_or(1, |last| last.saturating_mul(MOST_GROWTH));
    (fitting >= 1.0).then(|| ((MOST_FILLED * fitting) as u32).clamp(1, most))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steady_cycles_fill_the_time_in_few_steps_and_never_pass_it() {
        for (cycle_seconds, expected) in [(1, 7200), (7, 1028), (3000, 2), (5000, 1)] {
            let time = |cycles: u32| Duration::from_secs(cycle_seconds) * cycles;
            let (mut cycles, mut last, mut steps) = (1, None, 0);
            while let Some(step) =
                step_after(last, time(last.unwrap_or(1)), Duration::from_secs(7200) - time(cycles))
            {
                (cycles, last, steps) = (cycles + step, Some(step), steps + 1);
            }
            assert_eq!(cycles, expected);
            assert!(steps < 20);
        }
    }
}
