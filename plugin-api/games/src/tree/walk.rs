//! A hand of a perfect-information tree, as a [`Simulation`].

use std::ops::RangeInclusive;

use arena_core::simulation::{Simulation, Turn};
use arena_core::{Action, Bounds, Seat, Word};

use super::{Node, NodeId, Tree, View, view};

#[derive(Clone, Copy)]
pub(crate) struct Walk<'a> {
    tree: &'a Tree,
    node: NodeId,
    hands_played: u32,
    /// The seat whose view it began as, and what earlier hands have paid that seat.
    total: (Seat, f64),
}

impl<'a> From<View<'a>> for Walk<'a> {
    fn from(view: View<'a>) -> Self {
        let (hands_played, total) = (view.hands_played(), (view.seat, view.my_total()));
        Self { tree: view.tree(), node: view.first_node, hands_played, total }
    }
}

impl Walk<'_> {
    /// The view of `seat`, unless chance is to act. Its total is that before this hand, and is known
    /// only of the seat that looks ahead.
    pub(crate) fn to_words(self, seat: Seat) -> Vec<Word> {
        let total = if seat == self.total.0 { self.total.1 } else { 0.0 };
        Vec::from(match self.tree.node(self.node) {
            Node::Decision(set) => view::choosing(set, self.hands_played, total),
            _ => view::ended(self.node, self.hands_played, total, self.payoff(seat)),
        })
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
