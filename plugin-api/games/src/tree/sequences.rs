//! A tree in sequence form (von Stengel, 1996), for the arena's probe and solvers. It is no promise
//! to bot authors.
//!
//! A *sequence* is all that one seat has seen and done in a hand: a list of sets and actions.
//! Sequence 0 is the empty one. A *point* is a set as reached by one sequence. With perfect recall
//! each set is one point; without it, several points share the set's probabilities.

use std::collections::HashMap;
use std::ops::{Deref, DerefMut, Range};

use arena_core::Seat;

use super::{InfoSet, Node, NodeId, Tree};

/// A probability for each action of each set, laid out by [`InfoSet::slots`].
#[derive(Clone, Debug, PartialEq)]
pub struct Policy(Vec<f64>);

impl Policy {
    /// Every action as likely as the others of its set.
    pub fn uniform(tree: &Tree) -> Self {
        let even = |set: &InfoSet| set.slots().map(|_| 1.0 / set.slots().len() as f64).collect();
        Self(tree.sets().iter().flat_map::<Vec<_>, _>(even).collect())
    }

    /// Makes the probabilities in `slots` proportional to the positive ones among the same slots of
    /// `weights`, or even if there are none.
    #[inline]
    pub fn follow(&mut self, slots: Range<usize>, weights: &[f64]) {
        let (shares, weights) = (&mut self.0[slots.clone()], &weights[slots]);
        let total: f64 = weights.iter().map(|weight| weight.max(0.0)).sum();
        for (share, weight) in shares.iter_mut().zip(weights) {
            *share = if total > 0.0 { weight.max(0.0) / total } else { 1.0 / weights.len() as f64 };
        }
    }

    /// Makes one action certain among `slots`.
    pub fn fix(&mut self, slots: Range<usize>, action: usize) {
        let shares = &mut self.0[slots];
        shares.fill(0.0);
        shares[action] = 1.0;
    }
}

impl Deref for Policy {
    type Target = [f64];

    #[inline]
    fn deref(&self) -> &[f64] {
        &self.0
    }
}

impl DerefMut for Policy {
    #[inline]
    fn deref_mut(&mut self) -> &mut [f64] {
        &mut self.0
    }
}

/// A set, as reached by one sequence.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    /// The set's position in the tree.
    pub set: usize,
    /// The sequence that leads here.
    pub parent: usize,
    first_sequence: usize,
    first_slot: usize,
    width: usize,
}

impl Point {
    /// The sequences that end in each of its actions.
    #[inline]
    pub fn sequences(&self) -> Range<usize> {
        self.first_sequence..self.first_sequence + self.width
    }

    /// Where its actions lie in a [`Policy`].
    #[inline]
    pub fn slots(&self) -> Range<usize> {
        self.first_slot..self.first_slot + self.width
    }
}

/// One seat's part of the sequence form.
#[derive(Clone, Debug)]
pub struct Sequences {
    /// Each comes after the point that leads to it.
    pub points: Vec<Point>,
    /// How many sequences there are.
    pub count: usize,
    /// For each node, the sequence that leads to it.
    leading: Vec<u32>,
    /// For each leaf, the payoff.
    payoffs: Vec<f64>,
}

impl Sequences {
    fn of(tree: &Tree, seat: Seat) -> Self {
        let leading = vec![0; tree.nodes().len()];
        let payoffs = tree.leaves().map(|(_, leaf)| tree.payoffs(leaf)[seat.index()]).collect();
        let mut own = Self { points: Vec::new(), count: 1, leading, payoffs };
        let mut firsts = HashMap::new();
        for node in tree.nodes() {
            let parent = own.leading_to(node);
            let (first, step) = match tree.node(node) {
                Node::Decision(set) if set.seat() == seat => {
                    let point = firsts.entry((parent, set.index()));
                    (*point.or_insert_with(|| own.add(set, parent)), 1)
                }
                _ => (parent, 0),
            };
            for (action, child) in tree.children(node).iter().enumerate() {
                own.leading[child.index()] = (first + action * step) as u32;
            }
        }
        own
    }

    /// The sequence that leads to `node`.
    #[inline]
    pub fn leading_to(&self, node: NodeId) -> usize {
        self.leading[node.index()] as usize
    }

    /// Adds a point, and returns its first sequence.
    fn add(&mut self, set: &InfoSet, parent: usize) -> usize {
        let (first_sequence, first_slot, width) =
            (self.count, set.slots().start, set.slots().len());
        self.points.push(Point { set: set.index(), parent, first_sequence, first_slot, width });
        self.count += width;
        first_sequence
    }

    /// Writes into `plan` the probability that the seat's own actions follow each sequence.
    pub fn realise(&self, policy: &Policy, plan: &mut [f64]) {
        plan[0] = 1.0;
        for point in &self.points {
            let reach = plan[point.parent];
            for (next, share) in plan[point.sequences()].iter_mut().zip(&policy[point.slots()]) {
                *next = reach * share;
            }
        }
    }

    /// What a best response wins, given its [`SequenceForm::earnings`], and its action at each
    /// point. It never forgets, even where the sets say that the seat does.
    pub fn best_response(&self, mut earnings: Vec<f64>) -> (f64, Vec<usize>) {
        let mut actions = vec![0; self.points.len()];
        for (point, best) in self.points.iter().zip(&mut actions).rev() {
            let values = &earnings[point.sequences()];
            *best = (0..values.len()).fold(0, |a, b| if values[b] > values[a] { b } else { a });
            earnings[point.parent] += values[*best];
        }
        (earnings[0], actions)
    }
}

/// A tree, flattened for passes over all of it.
#[derive(Clone, Debug)]
pub struct SequenceForm {
    /// One entry per seat.
    pub seats: Vec<Sequences>,
    /// The leaves, in order.
    pub leaves: Vec<NodeId>,
    /// For each node, chance's share in reaching it.
    luck: Vec<f64>,
    /// Whether no seat ever forgets what it has seen or done.
    pub has_perfect_recall: bool,
}

impl SequenceForm {
    /// Flattens `tree`.
    pub fn new(tree: &Tree) -> Self {
        let mut luck = vec![1.0; tree.nodes().len()];
        for node in tree.nodes() {
            let odds = if let Node::Chance(odds) = tree.node(node) { odds } else { &[] };
            for (position, child) in tree.children(node).iter().enumerate() {
                luck[child.index()] = luck[node.index()] * odds.get(position).unwrap_or(&1.0);
            }
        }
        let leaves = tree.leaves().map(|(node, _)| node).collect();
        let seats: Vec<_> =
            Seat::all(tree.players().len()).map(|seat| Sequences::of(tree, seat)).collect();
        let points: usize = seats.iter().map(|own| own.points.len()).sum();
        Self { seats, leaves, luck, has_perfect_recall: points == tree.sets().len() }
    }

    /// For each seat, the probability that its own actions follow each of its sequences.
    pub fn plans(&self, policy: &Policy) -> Vec<Vec<f64>> {
        let plan = |own: &Sequences| {
            let mut plan = vec![0.0; own.count];
            own.realise(policy, &mut plan);
            plan
        };
        self.seats.iter().map(plan).collect()
    }

    /// The share of chance and of all seats but `seat` in reaching a node.
    #[inline]
    pub fn others_reach(&self, seat: Seat, plans: &[Vec<f64>], node: NodeId) -> f64 {
        let share = |other: usize| plans[other][self.seats[other].leading_to(node)];
        let others = match self.seats.len() {
            2 => share(1 - seat.index()),
            seats => (0..seats).filter(|&other| other != seat.index()).map(share).product(),
        };
        others * self.luck[node.index()]
    }

    /// For each sequence of `seat`, what it is paid at the leaves where that sequence is its last,
    /// weighted by how likely chance and the others are to play there.
    pub fn earnings(&self, seat: Seat, plans: &[Vec<f64>]) -> Vec<f64> {
        let own = &self.seats[seat.index()];
        let mut earnings = vec![0.0; own.count];
        for (&leaf, payoff) in self.leaves.iter().zip(&own.payoffs) {
            earnings[own.leading_to(leaf)] += payoff * self.others_reach(seat, plans, leaf);
        }
        earnings
    }

    /// Makes the part of `policy` that is for `seat` a best response to the others' `plans`.
    pub fn respond(&self, seat: Seat, plans: &[Vec<f64>], policy: &mut Policy) {
        let own = &self.seats[seat.index()];
        let (_, actions) = own.best_response(self.earnings(seat, plans));
        own.points.iter().zip(actions).for_each(|(point, best)| policy.fix(point.slots(), best));
    }
}

/// What a seat expects from following `plan`, given its [`SequenceForm::earnings`].
pub fn expectation(plan: &[f64], earnings: &[f64]) -> f64 {
    plan.iter().zip(earnings).map(|(reach, earned)| reach * earned).sum()
}
