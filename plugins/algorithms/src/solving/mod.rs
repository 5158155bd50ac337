//! Equilibria of game trees and matrix games, and the files in which policies are kept.

pub mod backward;
pub mod bimatrix;
pub mod cfr;
mod lemke_howson;
pub mod policy_file;
pub mod pure;

use arena_games::tree::sequences::expectation;
pub use arena_games::tree::sequences::{Policy, SequenceForm};
use arena_games::tree::{Node, Tree};
use arena_games::{Bounds, Seat};

/// How good a policy is when every seat follows it. Both figures are exact.
#[derive(Clone, Debug, PartialEq)]
pub struct Assessment {
    /// What each seat expects.
    pub values: Vec<f64>,
    /// NashConv: what each seat would gain by its best response, summed. It is 0 at an equilibrium.
    /// Without perfect recall it is an upper bound, since the responses never forget.
    pub nash_conv: f64,
}

impl Assessment {
    /// Assesses `policy`.
    pub fn of(form: &SequenceForm, policy: &Policy) -> Self {
        let plans = form.plans(policy);
        let mut assessment = Self { values: Vec::new(), nash_conv: 0.0 };
        for (seat, own) in Seat::all(plans.len()).zip(&form.seats) {
            let earnings = form.earnings(seat, &plans);
            let value = expectation(&plans[seat.index()], &earnings);
            assessment.values.push(value);
            assessment.nash_conv += (own.best_response(earnings).0 - value).max(0.0);
        }
        assessment
    }

    /// NashConv per seat. In a constant-sum game for two, it is what the policy loses to a best
    /// response, on average over the seats.
    pub fn exploitability(&self) -> f64 {
        self.nash_conv / self.values.len() as f64
    }
}

/// The least and the most that any leaf pays anybody.
fn payoff_bounds(tree: &Tree) -> Bounds {
    let paid = |id| if let Node::Leaf(payoffs) = tree.node(id) { payoffs } else { &[] };
    Bounds::of(tree.nodes().flat_map(paid).copied())
}

/// The difference between two expected payoffs that rounding alone may explain.
fn rounding(tree: &Tree) -> f64 {
    let Bounds { worst, best } = payoff_bounds(tree);
    1e-13 * best.max(-worst)
}
