//! The luck of a hand of a tree game, by AIVAT (Burch and others, 2018).
//!
//! Some seats report their strategies. For each of the others there is a *model*, so every node has a value. A hand
//! then counts as the root's value, plus what each choice of an unknown seat gained over its model. That gain is a mean over
//! all the nodes that the unknown seats cannot tell apart, so neither chance nor a known seat's choice moves it. The sum has
//! the payoff's expectation whatever the models are, as long as they are made before the hand.

use std::collections::HashMap;

use arena_core::Seat;
use arena_core::referee::{Pause, Player};

use super::sequences::{Policy, SequenceForm};
use super::{Node, NodeId, Tree, probe};

/// The models are made again after so many hands, and then whenever the hands have doubled.
const FIRST_REVISION: u32 = 8;

/// The share of the luck that is taken out while some seat is unknown. Without the rest, a bot that errs only once in
/// thousands of hands would often show no spread at all, and get an interval that misses its mean.
const TAKEN_OUT: f64 = 0.9;

pub(super) struct Aivat<'a> {
    tree: &'a Tree,
    form: &'a SequenceForm,
    /// By seat. It is empty until the players have been asked.
    is_known: Vec<bool>,
    /// The known strategies, and the models as they were before any hand.
    policy: Policy,
    /// By slot, how often each action has been taken.
    counts: Vec<f64>,
    /// For each node at which an unknown seat chooses, where the gains of its group start.
    groups: HashMap<NodeId, usize>,
    /// By group, action and seat.
    gains: Vec<f64>,
    /// By seat, the root's value.
    values: Vec<f64>,
    hands: u32,
    /// By seat, over the match so far.
    pub(super) luck: Vec<f64>,
}

impl<'a> Aivat<'a> {
    pub(super) fn new(tree: &'a Tree, form: &'a SequenceForm) -> Self {
        let (policy, luck) = (Policy::uniform(tree), vec![0.0; tree.players().len()]);
        let (is_known, groups, gains, values, hands) = Default::default();
        Self {
            tree,
            form,
            is_known,
            counts: vec![0.0; policy.len()],
            policy,
            groups,
            gains,
            values,
            hands,
            luck,
        }
    }

    /// Asks the candid players for their strategies, as the match begins. A known seat that forfeits is unknown from then on.
    pub(super) fn consult(&mut self, players: &mut [Option<&mut dyn Player>]) -> Pause {
        if !self.is_known.is_empty() {
            let lost =
                self.is_known.iter().zip(&*players).position(|(&known, it)| known && it.is_none());
            self.is_known[lost?] = false;
        } else {
            self.is_known = vec![false; self.luck.len()];
            for (seat, player) in Seat::all(self.luck.len()).zip(players) {
                let Some(player) = player.as_mut().filter(|it| it.is_candid()) else { continue };
                match probe::ask_policy(self.tree, seat, *player, &mut self.policy) {
                    Ok(has_told) => self.is_known[seat.index()] = has_told,
                    Err(stop) => return Some((seat, stop)),
                }
            }
            self.expect_best_response();
        }
        self.find_groups();
        self.revise();
        None
    }

    /// A seat that is the only unknown one is first taken to play as well as it can.
    fn expect_best_response(&mut self) {
        let unknown = Seat::all(self.luck.len()).filter(|seat| !self.is_known[seat.index()]);
        let [seat] = Vec::from_iter(unknown)[..] else { return };
        let plans = self.form.plans(&self.policy);
        self.form.respond(seat, &plans, &mut self.policy);
    }

    /// Nodes are in one group if they are of one set, and each unknown seat has seen and done the same on the way.
    fn find_groups(&mut self) {
        let (mut starts, mut size) = (HashMap::new(), 0);
        for node in self.tree.nodes() {
            let Node::Decision(set) = self.tree.node(node) else { continue };
            if !self.is_known[set.seat().index()] {
                let unknown = self.form.seats.iter().zip(&self.is_known).filter(|it| !it.1);
                let key =
                    (set.index(), Vec::from_iter(unknown.map(|(own, _)| own.leading_to(node))));
                let start = *starts.entry(key).or_insert(size);
                size = size.max(start + set.actions().len() * self.luck.len());
                self.groups.insert(node, start);
            }
        }
        self.gains = vec![0.0; size];
    }

    /// Makes the models of the actions seen so far, in which the first model counts as one action at each set.
    fn revise(&mut self) {
        let (tree, seats, mut model) = (self.tree, self.luck.len(), self.policy.clone());
        let weights = Vec::from_iter(
            self.counts.iter().zip(&*self.policy).map(|(count, share)| count + share),
        );
        tree.sets()
            .iter()
            .filter(|it| !self.is_known[it.seat().index()])
            .for_each(|it| model.follow(it.slots(), &weights));
        let shares = |node| match tree.node(node) {
            Node::Chance(odds) => odds,
            Node::Decision(set) => &model[set.slots()],
            Node::Leaf(_) => &[],
        };
        let (mut values, mut reach) =
            (vec![0.0; tree.nodes().len() * seats], vec![1.0; tree.nodes().len()]);
        let value = |values: &[f64], node: NodeId, seat| values[node.index() * seats + seat];
        for (node, seat) in
            tree.nodes().rev().flat_map(|node| (0..seats).map(move |seat| (node, seat)))
        {
            let later = tree.children(node).iter().zip(shares(node));
            values[node.index() * seats + seat] = match tree.node(node) {
                Node::Leaf(payoffs) => payoffs[seat],
                _ => later.map(|(&child, share)| share * value(&values, child, seat)).sum(),
            };
        }
        let mut masses = vec![0.0; self.gains.len()];
        self.gains.fill(0.0);
        for node in tree.nodes() {
            let (group, own) = (self.groups.get(&node), reach[node.index()]);
            for (action, (&child, share)) in
                tree.children(node).iter().zip(shares(node)).enumerate()
            {
                // The unknown seats' own share is the same for all the nodes of a group.
                reach[child.index()] = if group.is_some() { own } else { own * share };
                for (start, seat) in
                    group.into_iter().flat_map(|start| (0..seats).map(move |seat| (start, seat)))
                {
                    let slot = start + action * seats + seat;
                    self.gains[slot] +=
                        own * (value(&values, child, seat) - value(&values, node, seat));
                    masses[slot] += own;
                }
            }
        }
        self.gains
            .iter_mut()
            .zip(masses)
            .for_each(|(gain, mass)| *gain /= f64::max(mass, f64::MIN_POSITIVE));
        self.values = values[..seats].to_vec();
    }

    /// Adds the luck of a hand that has ended at `leaf` with these `payoffs`.
    pub(super) fn weigh(&mut self, leaf: NodeId, payoffs: &[f64]) {
        let (mut estimates, mut node) = (self.values.clone(), leaf);
        while let Some((parent, _)) = self.tree.parent(node) {
            if let (Some(start), Node::Decision(set)) =
                (self.groups.get(&parent), self.tree.node(parent))
            {
                let action =
                    self.tree.children(parent).partition_point(|it| it.index() < node.index());
                let gains = &self.gains[start + action * payoffs.len()..];
                estimates.iter_mut().zip(gains).for_each(|(estimate, gain)| *estimate += gain);
                self.counts[set.slots().start + action] += 1.0;
            }
            node = parent;
        }
        let share = if self.is_known.contains(&false) { TAKEN_OUT } else { 1.0 };
        for ((luck, payoff), estimate) in self.luck.iter_mut().zip(payoffs).zip(estimates) {
            *luck += share * (payoff - estimate);
        }
        self.hands += 1;
        if self.hands >= FIRST_REVISION && self.hands.is_power_of_two() {
            self.revise();
        }
    }
}
