//! The tree itself.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use arena_core::{Bounds, Seat};

use super::Choice;

/// The most nodes that a tree may have.
pub(crate) const MOST_NODES: usize = 2_000_000;

/// A node's position in pre-order, so a parent comes before its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(super) u32);

impl NodeId {
    /// Where every hand begins.
    pub const ROOT: Self = Self(0);

    /// The position, for indexing.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// What happens at a node.
#[derive(Clone, Copy, Debug)]
pub enum Node<'a> {
    /// Chance picks a child, with these probabilities.
    Chance(&'a [f64]),
    /// A seat picks a child, knowing only that it is somewhere in this set.
    Decision(&'a InfoSet),
    /// The hand ends, with this payoff for each seat.
    Leaf(&'a [f64]),
}

/// The nodes that a seat cannot tell apart when it must choose.
#[derive(Clone, Debug, PartialEq)]
pub struct InfoSet {
    seat: Seat,
    pub(crate) name: String,
    actions: Arc<[String]>,
    index: usize,
    first_slot: usize,
    nodes: Vec<NodeId>,
}

impl InfoSet {
    /// A set for an [`Outline`]. The tree fills in the rest.
    pub(crate) fn new(seat: Seat, name: String, actions: Arc<[String]>) -> Self {
        Self { seat, name, actions, index: 0, first_slot: 0, nodes: Vec::new() }
    }

    /// The set's position in [`Tree::sets`].
    #[inline]
    pub fn index(&self) -> usize {
        self.index
    }

    /// Who chooses.
    #[inline]
    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// A name that no other set of this seat has, such as `2pb`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The names of the actions, all different, in the order of each node's children.
    #[inline]
    pub fn actions(&self) -> &[String] {
        &self.actions
    }

    /// The action that has exactly this name.
    pub fn find(&self, action: &str) -> Option<Choice> {
        self.actions.iter().position(|name| name == action).map(Choice::new)
    }

    /// The nodes, in order.
    #[inline]
    pub fn nodes(&self) -> &[NodeId] {
        &self.nodes
    }

    /// Where this set's actions lie in a flat table that lists those of every set in order.
    #[inline]
    pub fn slots(&self) -> Range<usize> {
        self.first_slot..self.first_slot + self.actions.len()
    }
}

/// Keeps each list of names once, since most sets of a large tree have the same few.
#[derive(Default)]
pub(crate) struct NameLists(HashSet<Arc<[String]>>);

impl NameLists {
    pub(crate) fn share(&mut self, names: Vec<String>) -> Arc<[String]> {
        self.0.get(&names[..]).cloned().unwrap_or_else(|| {
            let names = Arc::<[String]>::from(names);
            self.0.insert(names.clone());
            names
        })
    }
}

/// A move of chance, which several nodes may share.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ChanceMove {
    pub(crate) names: Vec<String>,
    pub(crate) probabilities: Vec<f64>,
}

/// A node, as a position among an [`Outline`]'s draws, sets or leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NodeKind {
    Chance(usize),
    Decision(usize),
    Leaf(usize),
}

/// A tree as it is written down.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Outline {
    pub(crate) title: String,
    pub(crate) players: Vec<String>,
    /// In pre-order.
    pub(crate) nodes: Vec<NodeKind>,
    pub(crate) sets: Vec<InfoSet>,
    pub(crate) draws: Vec<ChanceMove>,
    /// For each leaf, one for each player.
    pub(crate) payoffs: Vec<f64>,
}

impl Outline {
    pub(crate) fn push_leaf(&mut self, payoffs: &[f64]) {
        self.nodes.push(NodeKind::Leaf(self.leaf_count()));
        self.payoffs.extend(payoffs);
    }

    pub(super) fn leaf_count(&self) -> usize {
        self.payoffs.len() / self.players.len()
    }

    /// Renumbers the sets. `order` lists their present positions.
    pub(crate) fn reorder_sets(&mut self, order: impl Iterator<Item = usize>) {
        let mut positions = vec![0; self.sets.len()];
        let mut sets: Vec<_> = self.sets.drain(..).map(Some).collect();
        for old in order {
            positions[old] = self.sets.len();
            self.sets.extend(sets[old].take());
        }
        for node in &mut self.nodes {
            if let NodeKind::Decision(set) = node {
                *set = positions[*set];
            }
        }
    }

    /// The names of the moves from a node. `None` if the node points at nothing.
    fn moves(&self, kind: NodeKind) -> Option<&[String]> {
        match kind {
            NodeKind::Chance(draw) => self.draws.get(draw).map(|draw| &draw.names[..]),
            NodeKind::Decision(set) => self.sets.get(set).map(InfoSet::actions),
            NodeKind::Leaf(leaf) => (leaf < self.leaf_count()).then_some(&[]),
        }
    }
}

/// The rules of a tree game.
#[derive(Clone, Debug, PartialEq)]
pub struct Tree {
    pub(super) outline: Outline,
    pub(super) hands: u32,
    /// For each seat, every leaf and the first leaf that the seat cannot tell from it.
    pub(super) endings: Vec<Endings>,
    /// What each seat can be paid for a hand.
    pub(super) bounds: Vec<Bounds>,
    /// The root is its own parent.
    parents: Vec<NodeId>,
    children: Vec<NodeId>,
    /// Where each node's children start, and where the last one's end.
    first_child: Vec<u32>,
}

/// Which leaves one seat cannot tell apart when a hand is over.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Endings {
    /// For each leaf, the first leaf that looks the same.
    pub(super) first_alike: Vec<NodeId>,
    /// The leaves, with those that look the same side by side.
    grouped: Vec<NodeId>,
}

impl Tree {
    /// Links the nodes. `None` unless they make exactly one tree. It has no endings yet.
    pub(super) fn new(mut outline: Outline, hands: u32) -> Option<Self> {
        let seats = outline.players.len();
        let payoffs = |seat| outline.payoffs.iter().copied().skip(seat).step_by(seats);
        let bounds = (0..seats).map(payoffs).map(Bounds::of).collect();
        let mut slots = 0;
        for (index, set) in outline.sets.iter_mut().enumerate() {
            (set.index, set.first_slot) = (index, slots);
            slots += set.actions.len();
        }
        let (mut parents, mut children, mut first_child) = (Vec::new(), Vec::new(), vec![0]);
        // The places in `children` that are still to be filled, the next one last.
        let mut vacancies: Vec<(NodeId, usize)> = Vec::new();
        for (index, &kind) in outline.nodes.iter().enumerate() {
            let id = NodeId(index as u32);
            if id == NodeId::ROOT {
                parents.push(id);
            } else {
                let (parent, place) = vacancies.pop()?;
                parents.push(parent);
                children[place] = id;
            }
            let places = children.len()..children.len() + outline.moves(kind)?.len();
            if places.end >= outline.nodes.len() {
                return None;
            }
            children.resize(places.end, id);
            first_child.push(places.end as u32);
            vacancies.extend(places.rev().map(|place| (id, place)));
            if let NodeKind::Decision(set) = kind {
                outline.sets[set].nodes.push(id);
            }
        }
        let is_whole = !parents.is_empty()
            && vacancies.is_empty()
            && outline.sets.iter().all(|set| !set.nodes.is_empty());
        let endings = Vec::new();
        is_whole.then_some(Self { outline, bounds, hands, endings, parents, children, first_child })
    }

    /// Adds the endings of the next seat.
    pub(super) fn push_endings(&mut self, first_alike: Vec<NodeId>) {
        let mut grouped: Vec<_> = self.leaves().collect();
        grouped.sort_by_key(|&(_, leaf)| first_alike[leaf]);
        let grouped = grouped.into_iter().map(|(id, _)| id).collect();
        self.endings.push(Endings { first_alike, grouped });
    }

    /// The game's name, or the title in its file.
    pub fn title(&self) -> &str {
        &self.outline.title
    }

    /// The name of each seat, all different.
    pub fn players(&self) -> &[String] {
        &self.outline.players
    }

    /// The length of a match.
    pub fn hands(&self) -> u32 {
        self.hands
    }

    /// Every node, in pre-order.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = NodeId> + ExactSizeIterator + use<> {
        (0..self.outline.nodes.len() as u32).map(NodeId)
    }

    /// What happens at a node.
    #[inline]
    pub fn node(&self, id: NodeId) -> Node<'_> {
        match self.kind(id) {
            NodeKind::Chance(draw) => Node::Chance(&self.outline.draws[draw].probabilities),
            NodeKind::Decision(set) => Node::Decision(&self.outline.sets[set]),
            NodeKind::Leaf(leaf) => Node::Leaf(self.payoffs(leaf)),
        }
    }

    /// Where each move from a node leads. A leaf has none.
    #[inline]
    pub fn children(&self, id: NodeId) -> &[NodeId] {
        let [start, end] = [0, 1].map(|next| self.first_child[id.index() + next] as usize);
        &self.children[start..end]
    }

    /// The node before this one, and the name of the move between them. `None` for the root.
    pub fn parent(&self, id: NodeId) -> Option<(NodeId, &str)> {
        let parent = self.parents[id.index()];
        let position = self.children(parent).binary_search(&id).ok()?;
        Some((parent, &self.outline.moves(self.kind(parent))?[position]))
    }

    /// The moves that led to `node`, the latest first, each with the node that it was made at.
    pub(super) fn upwards(&self, node: NodeId) -> impl Iterator<Item = (NodeId, &str)> {
        std::iter::successors(self.parent(node), |&(parent, _)| self.parent(parent))
    }

    /// Every information set, those of the first seat first.
    #[inline]
    pub fn sets(&self) -> &[InfoSet] {
        &self.outline.sets
    }

    /// Whether a seat that must choose always knows the node.
    pub fn has_perfect_information(&self) -> bool {
        self.sets().iter().all(|set| set.nodes.len() == 1)
    }

    /// What the payoffs add up to, if that is the same at every leaf.
    pub fn constant_sum(&self) -> Option<f64> {
        let Outline { payoffs, players, .. } = &self.outline;
        let totals = Bounds::of(payoffs.chunks(players.len()).map(|leaf| leaf.iter().sum()));
        let largest = payoffs.iter().fold(0.0, |largest, payoff| payoff.abs().max(largest));
        (totals.best - totals.worst <= 1e-12 * largest).then_some(totals.best)
    }

    /// The last moves before `set`, for a person, with `?` where its nodes differ.
    pub fn history(&self, set: &InfoSet) -> String {
        const MOST_MOVES: usize = 12;
        let mut nodes = set.nodes.clone();
        let mut moves = Vec::new();
        while moves.len() < MOST_MOVES
            && let Some(steps) = nodes.iter().map(|&id| self.parent(id)).collect::<Option<Vec<_>>>()
        {
            let (_, name) = steps[0];
            moves.push(if steps.iter().all(|&(_, other)| other == name) { name } else { "?" });
            nodes = steps.into_iter().map(|(parent, _)| parent).collect();
        }
        moves.extend(nodes.iter().any(|&id| id != NodeId::ROOT).then_some("…"));
        moves.reverse();
        moves.join(", ")
    }

    #[inline]
    pub(super) fn kind(&self, id: NodeId) -> NodeKind {
        self.outline.nodes[id.index()]
    }

    #[inline]
    pub(super) fn payoffs(&self, leaf: usize) -> &[f64] {
        let seats = self.outline.players.len();
        &self.outline.payoffs[leaf * seats..][..seats]
    }

    /// Each leaf, and its position among the leaves.
    pub(super) fn leaves(&self) -> impl Iterator<Item = (NodeId, usize)> {
        self.nodes().filter_map(|id| Some((id, self.leaf_index(id)?)))
    }

    #[inline]
    pub(super) fn leaf_index(&self, id: NodeId) -> Option<usize> {
        match self.outline.nodes.get(id.index()) {
            Some(&NodeKind::Leaf(leaf)) => Some(leaf),
            _ => None,
        }
    }

    /// The leaves that look to `seat` like `first`, which is the first of them.
    pub(super) fn leaves_like(&self, seat: Seat, first: NodeId) -> &[NodeId] {
        let Endings { first_alike, grouped } = &self.endings[seat.index()];
        let ending = |id| self.leaf_index(id).map(|leaf| first_alike[leaf]);
        let rest = &grouped[grouped.partition_point(|&id| ending(id) < Some(first))..];
        &rest[..rest.partition_point(|&id| ending(id) == Some(first))]
    }
}
