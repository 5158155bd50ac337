//! What the other seats are thought to play, fitted to hands in which their cards may stay hidden.

use std::collections::BTreeMap;

use arena_algorithms::solving::{Policy, SequenceForm};
use arena_sdk::Seat;
use arena_sdk::tree::{NodeId, Tree};

/// What is believed at a set before any hand counts as this many visits to it.
const PRIOR_VISITS: f64 = 2.0;
/// The share of that belief that is spread over all actions, so that none is thought impossible.
const DOUBT: f64 = 0.2;
/// Rounds of expectation-maximisation in each fit. Each fit goes on from the one before.
const ROUNDS: usize = 3;

/// The equilibrium, and all that is worked out from it once.
pub(crate) struct Blueprint {
    pub(crate) form: SequenceForm,
    pub(crate) policy: Policy,
    pub(crate) plans: Vec<Vec<f64>>,
    prior: Policy,
}

impl Blueprint {
    pub(crate) fn new(tree: &Tree, form: SequenceForm, policy: Policy) -> Self {
        let mut prior = Policy::uniform(tree);
        for (belief, share) in prior.iter_mut().zip(policy.iter()) {
            *belief = DOUBT * *belief + (1.0 - DOUBT) * share;
        }
        Self { plans: form.plans(&policy), form, policy, prior }
    }

    /// How likely `plans` make it that a hand ends at one of `leaves`, which `seat` cannot tell
    /// apart. The seat's own share is the same for all of them, and is left out.
    pub(crate) fn likelihood(&self, seat: Seat, plans: &[Vec<f64>], leaves: &[NodeId]) -> f64 {
        let total: f64 = leaves.iter().map(|&leaf| self.form.others_reach(seat, plans, leaf)).sum();
        total.max(f64::MIN_POSITIVE)
    }
}

/// A policy for the other seats.
pub(crate) struct Model {
    seat: Seat,
    policy: Policy,
    pub(crate) plans: Vec<Vec<f64>>,
    /// By its first leaf, each way in which a hand was seen to end: its leaves, and how often.
    endings: BTreeMap<NodeId, (Vec<NodeId>, f64)>,
}

impl Model {
    pub(crate) fn new(blueprint: &Blueprint, seat: Seat) -> Self {
        let policy = blueprint.prior.clone();
        Self { seat, plans: blueprint.form.plans(&policy), policy, endings: BTreeMap::new() }
    }

    /// Notes that a hand ended at one of `leaves`. It counts from the next fit.
    pub(crate) fn note(&mut self, leaves: &[NodeId]) {
        self.endings.entry(leaves[0]).or_insert_with(|| (leaves.to_vec(), 0.0)).1 += 1.0;
    }

    /// Shares each hand among the leaves at which it may have ended, by how likely the model finds
    /// them, and then moves the model to the actions so counted.
    pub(crate) fn fit(&mut self, blueprint: &Blueprint) {
        let form = &blueprint.form;
        for _ in 0..ROUNDS {
            let mut hands = Vec::new();
            for (leaves, count) in self.endings.values() {
                let total = blueprint.likelihood(self.seat, &self.plans, leaves);
                let share = |leaf| form.others_reach(self.seat, &self.plans, leaf) / total;
                hands.extend(leaves.iter().map(|&leaf| (leaf, count * share(leaf))));
            }
            let mut counts: Vec<_> = blueprint.prior.iter().map(|p| p * PRIOR_VISITS).collect();
            for other in (0..form.seats.len()).filter(|&other| other != self.seat.index()) {
                let own = &form.seats[other];
                let mut played = vec![0.0; own.count];
                hands.iter().for_each(|&(leaf, count)| played[own.leading_to(leaf)] += count);
                for point in own.points.iter().rev() {
                    for (slot, sequence) in point.slots().zip(point.sequences()) {
                        counts[slot] += played[sequence];
                        played[point.parent] += played[sequence];
                    }
                    self.policy.follow(point.slots(), &counts);
                }
                own.realise(&self.policy, &mut self.plans[other]);
            }
        }
    }
}
