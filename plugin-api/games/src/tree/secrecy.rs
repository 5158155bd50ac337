//! Who hears of each move, and so what each seat knows when a hand is over.

use std::collections::HashMap;

use arena_core::{Audience, Seat};

use super::{NodeId, NodeKind, Tree};

/// What information sets leave unsaid: they tell what a seat knows only when it must choose.
/// Every seat hears the payoffs.
pub(crate) struct Secrecy {
    /// Who sees the result of each draw, if anybody does.
    pub(super) draws: Vec<Option<Audience>>,
    /// Whether all hear each action. If not, a seat hears only its own sets and actions.
    pub(super) has_open_actions: bool,
    /// For each leaf, whether all are then shown the whole hand.
    pub(super) shown: Vec<bool>,
}

impl Secrecy {
    /// For a tree of which only the information sets are known: no secrets if it has perfect
    /// information, and otherwise as many as can be kept.
    pub(super) fn implied_by(tree: &Tree) -> Self {
        let is_open = tree.has_perfect_information();
        Self {
            draws: vec![is_open.then_some(Audience::All); tree.outline.draws.len()],
            has_open_actions: is_open,
            shown: vec![is_open; tree.outline.leaf_count()],
        }
    }

    /// Who hears the move that is made at `node`.
    #[inline]
    pub(super) fn audience(&self, tree: &Tree, node: NodeId) -> Option<Audience> {
        match tree.kind(node) {
            NodeKind::Chance(draw) => self.draws[draw],
            NodeKind::Decision(set) if !self.has_open_actions => {
                Some(Audience::Only(tree.sets()[set].seat()))
            }
            NodeKind::Decision(_) | NodeKind::Leaf(_) => Some(Audience::All),
        }
    }

    /// For each leaf, the first leaf on the way to which `seat` hears the same.
    pub(super) fn endings(&self, tree: &Tree, seat: Seat) -> Vec<NodeId> {
        if !self.shown.contains(&false) {
            return tree.leaves().map(|(node, _)| node).collect();
        }
        // For each node, the first node at which the seat has heard the same.
        let mut heard = vec![NodeId::ROOT; tree.nodes().len()];
        let mut stories = HashMap::new();
        for node in tree.nodes() {
            let Some((parent, name)) = tree.parent(node) else { continue };
            let before = heard[parent.index()];
            let is_heard = self.audience(tree, parent).is_some_and(|who| who.includes(seat));
            let told_set = match tree.kind(parent) {
                NodeKind::Decision(set) if !self.has_open_actions => Some(set),
                _ => None,
            };
            heard[node.index()] = if is_heard {
                *stories.entry((before, told_set, name)).or_insert(node)
            } else {
                before
            };
        }
        let mut firsts = HashMap::new();
        let first_alike = |(node, leaf): (NodeId, usize)| {
            if self.shown[leaf] {
                return node;
            }
            // Adding zero turns a negative zero into a plain one.
            let paid: Vec<_> = tree.payoffs(leaf).iter().map(|pay| (pay + 0.0).to_bits()).collect();
            *firsts.entry((heard[node.index()], paid)).or_insert(node)
        };
        tree.leaves().map(first_alike).collect()
    }
}
