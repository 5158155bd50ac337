//! Playing by a policy.

use arena_algorithms::solving::Policy;
use arena_sdk::Rng;
use arena_sdk::tree::{Choice, View};

/// Draws the action that `policy` plays at the seat's information set.
#[inline]
pub(crate) fn draw(policy: &Policy, view: &View, rng: &mut Rng) -> Choice {
    Choice::new(rng.weighted(&policy[view.set().slots()]))
}
