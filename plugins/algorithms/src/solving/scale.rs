//! The size of a tree's payoffs, by which tolerances are set.

use arena_games::Bounds;
use arena_games::tree::{Node, Tree};

/// The least and the most that any leaf pays anybody.
pub(super) fn payoff_bounds(tree: &Tree) -> Bounds {
    let paid = |id| if let Node::Leaf(payoffs) = tree.node(id) { payoffs } else { &[] };
    Bounds::of(tree.nodes().flat_map(paid).copied())
}

/// The difference between two expected payoffs that rounding alone may explain.
pub(super) fn rounding(tree: &Tree) -> f64 {
    let Bounds { worst, best } = payoff_bounds(tree);
    1e-13 * best.max(-worst)
}
