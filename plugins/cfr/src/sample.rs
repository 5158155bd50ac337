//! Playing by a policy.

use arena_algorithms::solving::Policy;
use arena_sdk::Rng;
use arena_sdk::tree::{Choice, View};

/// Draws the action that `policy` plays at the seat's information set.
#[inline]
pub(crate) fn draw(policy: &Policy, view: &View, rng: &mut Rng) -> Choice {
    Choice::new(rng.weighted(&policy[view.set().slots()]))
}

/// The probabilities with which it does that.
pub(crate) fn shares(policy: &Policy, view: &View) -> Vec<(Choice, f64)> {
    (0..).map(Choice::new).zip(policy[view.set().slots()].iter().copied()).collect()
}
