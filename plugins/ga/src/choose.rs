//! Choosing an order by its score.

use arena_sdk::tactics::{Order, View};

/// The legal order with the highest score; of equals, the first.
pub(crate) fn best_order(view: &View, mut score: impl FnMut(Order) -> i64) -> Order {
    let scored = view.rules().orders(view.position()).map(|order| (score(order), order));
    scored
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
        .expect("passing is always legal")
        .1
}
