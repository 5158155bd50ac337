//! The value and exploitability of a policy.

use arena_games::Seat;
use arena_games::tree::sequences::{Policy, SequenceForm, expectation};

/// How good a policy is when every seat follows it. Both figures are exact.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    /// What each seat expects.
    pub values: Vec<f64>,
    /// NashConv: what each seat would gain by its best response, summed. It is 0 at an equilibrium.
    /// Without perfect recall it is an upper bound, since the responses never forget.
    pub nash_conv: f64,
}

impl Evaluation {
    /// Evaluates `policy`.
    pub fn of(form: &SequenceForm, policy: &Policy) -> Self {
        let plans = form.plans(policy);
        let mut evaluation = Self { values: Vec::new(), nash_conv: 0.0 };
        for (seat, own) in Seat::all(plans.len()).zip(&form.seats) {
            let earnings = form.earnings(seat, &plans);
            let value = expectation(&plans[seat.index()], &earnings);
            evaluation.values.push(value);
            evaluation.nash_conv += (own.best_response(earnings).0 - value).max(0.0);
        }
        evaluation
    }

    /// NashConv per seat. In a constant-sum game for two, it is what the policy loses to a best
    /// response, on average over the seats.
    pub fn exploitability(&self) -> f64 {
        self.nash_conv / self.values.len() as f64
    }
}
