//! Backward induction.

use arena_games::tree::{Node, Tree};

use super::Policy;
use super::scale::rounding;

/// A subgame-perfect equilibrium in pure strategies.
#[derive(Clone, Debug)]
pub struct SubgamePerfect {
    /// Where actions tie, it takes the first.
    pub policy: Policy,
    /// Whether any did, so that there are other such equilibria.
    pub has_ties: bool,
}

/// Solves a tree from its leaves up. `None` unless it has perfect information.
pub fn solve(tree: &Tree) -> Option<SubgamePerfect> {
    if !tree.has_perfect_information() {
        return None;
    }
    let (seats, rounding) = (tree.players().len(), rounding(tree));
    let mut solution = SubgamePerfect { policy: Policy::uniform(tree), has_ties: false };
    let mut values = vec![0.0; tree.nodes().len() * seats];
    for node in tree.nodes().rev() {
        let children = tree.children(node);
        let worth = |action: usize| &values[children[action].index() * seats..][..seats];
        let value: Vec<f64> = match tree.node(node) {
            Node::Leaf(payoffs) => payoffs.into(),
            Node::Chance(odds) => (0..seats)
                .map(|seat| odds.iter().enumerate().map(|(at, p)| p * worth(at)[seat]).sum())
                .collect(),
            Node::Decision(set) => {
                let own = |action| worth(action)[set.seat().index()];
                let most = (0..children.len()).map(own).fold(f64::NEG_INFINITY, f64::max);
                let mut best = (0..children.len()).filter(|&action| own(action) >= most - rounding);
                let first = best.next()?;
                solution.has_ties |= best.next().is_some();
                solution.policy.fix(set.slots(), first);
                worth(first).into()
            }
        };
        values[node.index() * seats..][..seats].copy_from_slice(&value);
    }
    Some(solution)
}
