//! CFR, an exploiter and baselines for game trees.

#![forbid(unsafe_code)]

mod baselines;
mod equilibrium;
mod exploiter;
mod model;

arena_sdk::export_bots!(
    equilibrium::Cfr,
    exploiter::Exploiter,
    baselines::AlwaysBet,
    baselines::AlwaysCall,
    baselines::Table,
    baselines::ThesisTables,
);

use arena_algorithms::solving::Policy;
use arena_sdk::Rng;
use arena_sdk::tree::{Choice, View};

/// Draws the action that `policy` plays at the seat's information set.
#[inline]
fn draw(policy: &Policy, view: &View, rng: &mut Rng) -> Choice {
    Choice::new(rng.weighted(&policy[view.set().slots()]))
}
