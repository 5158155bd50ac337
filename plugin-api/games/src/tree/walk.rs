//! A hand of a perfect-information tree, as a [`Simulation`].

use std::ops::RangeInclusive;

use arena_core::simulation::{Simulation, Turn};
use arena_core::{Action, Bounds, Seat, Word};

use super::{Node, NodeId, Tree, View};

#[derive(Clone, Copy)]
pub(crate) struct Walk<'a> {
    tree: &'a Tree,
    node: NodeId,
}

impl<'a> From<View<'a>> for Walk<'a> {
    fn from(view: View<'a>) -> Self {
        Self { tree: view.tree(), node: view.nodes()[0] }
    }
}

impl Simulation for Walk<'_> {
    fn seats(&self) -> usize {
        self.tree.players().len()
    }

    fn turn(&self) -> Turn {
        match self.tree.node(self.node) {
            Node::Chance(_) => Turn::Chance,
            Node::Decision(set) => Turn::Seat(set.seat()),
            Node::Leaf(_) => Turn::Over,
        }
    }

    fn actions(&self, actions: &mut Vec<Action>) {
        actions.clear();
        actions.extend((0..self.tree.children(self.node).len() as Word).map(Action));
    }

    fn weight(&self, action: Action) -> f64 {
        let Node::Chance(chances) = self.tree.node(self.node) else { return 1.0 };
        chances[action.0 as usize]
    }

    fn play(&mut self, action: Action) {
        self.node = self.tree.children(self.node)[action.0 as usize];
    }

    fn payoff(&self, seat: Seat) -> f64 {
        let Node::Leaf(payoffs) = self.tree.node(self.node) else { return 0.0 };
        payoffs[seat.index()]
    }

    fn payoff_range(&self, seat: Seat) -> RangeInclusive<f64> {
        let Bounds { worst, best } = self.tree.bounds[seat.index()];
        worst..=best
    }
}
