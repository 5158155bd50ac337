//! The size of a tree's payoffs, by which tolerances are set.

use arena_games::Bounds;
use arena_games::tree::{Node, Tree};

fn leaves(tree: &Tree) -> impl Iterator<Item = &[f64]> {
    tree.nodes()
        .filter_map(|id| if let Node::Leaf(payoffs) = tree.node(id) { Some(payoffs) } else { None })
}

/// The least and the most that any leaf pays anybody.
pub(super) fn payoff_bounds(tree: &Tree) -> Bounds {
    Bounds::of(leaves(tree).flatten().copied())
}

/// Each seat's median payoff. Counted from that, its values lose no digits to a common offset.
pub(super) fn medians(tree: &Tree) -> Vec<f64> {
    let median = |seat: usize| {
        let mut payoffs = Vec::from_iter(leaves(tree).map(|payoffs| payoffs[seat]));
        let middle = payoffs.len() / 2;
        *payoffs.select_nth_unstable_by(middle, f64::total_cmp).1
    };
    (0..tree.players().len()).map(median).collect()
}

/// For each seat, its best payoff less its worst.
pub(super) fn ranges(tree: &Tree) -> Vec<f64> {
    let bounds = |seat: usize| Bounds::of(leaves(tree).map(|payoffs| payoffs[seat]));
    (0..tree.players().len()).map(bounds).map(|it| it.best - it.worst).collect()
}

/// The difference between two expected payoffs that rounding alone may explain.
pub(super) fn rounding(tree: &Tree) -> f64 {
    let Bounds { worst, best } = payoff_bounds(tree);
    1e-13 * best.max(-worst)
}
