//! Players of `tactics`: the evaluation agent of Pegorin, Menechelli and Silva, and a baseline.

#![forbid(unsafe_code)]

mod agent;
mod chaser;
mod chromosome;
mod indicators;

use arena_sdk::tactics::{Order, View};

arena_sdk::export_bots!(agent::Agent, chaser::Chaser);

/// The legal order with the highest score; of equals, the first.
fn best_order(view: &View, mut score: impl FnMut(Order) -> i64) -> Order {
    let scored = view.rules().orders(view.position()).map(|order| (score(order), order));
    scored
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
        .expect("passing is always legal")
        .1
}
