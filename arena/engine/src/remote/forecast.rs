//! What the remote bots are expected to spend.

use arena_results::{Budget, CALLS, Cost};
use serde::Serialize;

/// It comes from matches in which the remote bots move at random, and only say what each move would take.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Forecast {
    /// By label.
    pub likely: Vec<Cost>,
    /// If every move took the most that its bot allows.
    pub most: Vec<Cost>,
}

impl Forecast {
    /// Those that are likely, of all the bots together.
    pub fn calls(&self) -> f64 {
        self.likely.iter().filter_map(|cost| cost.figure(CALLS)).sum()
    }

    /// The same for so many `times` as much play.
    pub fn times(mut self, times: f64) -> Self {
        for Cost { amounts, money, .. } in self.likely.iter_mut().chain(&mut self.most) {
            money.iter_mut().for_each(|money| *money *= times);
            amounts.values_mut().for_each(|it| *it = (*it * times).round());
        }
        self
    }

    /// A round cap with room for twice the likely calls.
    pub fn ample_budget(&self) -> Budget {
        let calls = (2.0 * self.calls()).max(10.0);
        let step = libm::pow(10.0, libm::log10(calls).trunc() - 1.0);
        Budget::of_calls((calls / step).ceil() * step)
    }
}
