//! The public part of a poker game for two: who bets when, and what is at stake.

use std::ops::Range;

/// The most rounds of betting.
pub const ROUNDS: usize = 4;

/// The most actions at one turn.
pub const MOST_ACTIONS: usize = 8;

/// A raise of more than this share of the chips that are left gives way to all-in.
pub(crate) const NEARLY_ALL: f32 = 0.6;

/// A position in [`BettingTree::nodes`].
pub type NodeId = u32;

/// One state of the betting.
#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    /// A player chooses.
    Turn(Turn),
    /// A player has folded, and the first player gets this.
    Fold(f32),
    /// The better hand wins this from the other.
    Showdown(f32),
}

/// A choice, with a mixture of actions for each bucket of hands.
#[derive(Clone, Debug, PartialEq)]
pub struct Turn {
    /// 0 or 1.
    pub player: u8,
    /// From 0.
    pub round: u8,
    /// Where each action leads.
    pub children: Range<NodeId>,
    first_slot: u32,
}

impl Turn {
    /// The positions, in any table over the tree, of the actions of one bucket.
    #[inline]
    pub fn slots(&self, bucket: u8) -> Range<usize> {
        let first = self.first_slot as usize + usize::from(bucket) * self.children.len();
        first..first + self.children.len()
    }
}

/// One or more games of betting, whose turns share a table.
#[derive(Clone, Debug)]
pub struct BettingTree {
    /// The children of a turn lie together.
    pub nodes: Vec<Node>,
    /// The buckets of each round.
    pub buckets: [u8; ROUNDS],
    slots: usize,
}

impl BettingTree {
    /// One with no nodes.
    pub fn new(buckets: [u8; ROUNDS]) -> Self {
        Self { nodes: Vec::new(), buckets, slots: 0 }
    }

    /// The size of a table with a number for each action of each bucket at each turn.
    pub fn slots(&self) -> usize {
        self.slots
    }

    /// Makes room for `count` nodes, which the caller must then set.
    pub fn reserve(&mut self, count: usize) -> Range<NodeId> {
        let first = self.nodes.len();
        self.nodes.resize(first + count, Node::Fold(0.0));
        first as NodeId..self.nodes.len() as NodeId
    }

    /// Makes `node` a turn with so many `actions`, and returns its reserved children.
    pub fn branch(&mut self, node: NodeId, player: u8, round: u8, actions: usize) -> Range<NodeId> {
        assert!(actions <= MOST_ACTIONS);
        let (children, first_slot) = (self.reserve(actions), self.slots as u32);
        self.slots += actions * usize::from(self.buckets[usize::from(round)]);
        self.nodes[node as usize] =
            Node::Turn(Turn { player, round, children: children.clone(), first_slot });
        children
    }

    /// The turn at `node`, unless the game is over there.
    #[inline]
    pub fn turn(&self, node: NodeId) -> Option<&Turn> {
        match &self.nodes[node as usize] {
            Node::Turn(turn) => Some(turn),
            Node::Fold(_) | Node::Showdown(_) => None,
        }
    }

    /// The slots of every bucket at every turn.
    pub fn mixtures(&self) -> impl Iterator<Item = Range<usize>> {
        let turns = (0..self.nodes.len() as NodeId).filter_map(|node| self.turn(node));
        turns.flat_map(|turn| {
            (0..self.buckets[usize::from(turn.round)]).map(|bucket| turn.slots(bucket))
        })
    }
}
