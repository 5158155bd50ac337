//! Monte Carlo CFR with external sampling (Lanctot et al. 2009) on a [`BettingTree`].
//!
//! Regrets have linear weights and the average has quadratic ones (Brown and Sandholm 2019). The
//! deals of a batch all meet the same regrets, and their updates are added in the order of the
//! deals. So the result does not depend on the number of threads.

use std::ops::{AddAssign, Range};

use arena_games::Rng;
use rayon::prelude::*;

use super::betting_tree::{BettingTree, MOST_ACTIONS, Node, NodeId, ROUNDS};

const TASKS_IN_BATCH: u64 = 64;

/// All that the betting needs to know of the cards.
#[derive(Clone, Copy, Debug)]
pub struct Deal {
    /// By player and round.
    pub buckets: [[u8; ROUNDS]; 2],
    /// 1 if the first player's hand is the better, -1 if the second's, and 0 for a tie.
    pub lead: f32,
}

/// A game within the tree.
#[derive(Clone, Copy, Debug)]
pub struct Root {
    /// Where it starts.
    pub node: NodeId,
    /// It is played on one of every so many deals.
    pub period: u64,
}

/// What has been learnt. With the tree and the seed, it is enough to go on.
#[derive(Clone, Debug, PartialEq)]
pub struct Tables {
    /// The batches done.
    pub batches: u64,
    /// By slot.
    pub regrets: Vec<f32>,
    /// By slot, the weighted sum of the strategies played.
    pub sums: Vec<f64>,
}

impl Tables {
    /// What each slot takes.
    pub const SLOT_BYTES: usize = size_of::<f32>() + size_of::<f64>();

    /// Those before any training.
    pub fn new(tree: &BettingTree) -> Self {
        Self { batches: 0, regrets: vec![0.0; tree.slots()], sums: vec![0.0; tree.slots()] }
    }

    /// The average strategy in `slots`, or the present one where play has never come.
    pub fn average(&self, slots: Range<usize>) -> Vec<f64> {
        let sums = &self.sums[slots.clone()];
        match sums.iter().sum() {
            0.0 => matched(&self.regrets[slots])[..sums.len()].iter().map(|&p| p.into()).collect(),
            total => sums.iter().map(|sum| sum / total).collect(),
        }
    }
}

/// How to train.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The source of all chance.
    pub seed: u64,
    /// The opponent acts at random in this share of its turns. Above 0, that teaches sound answers
    /// to the plays that no equilibrium makes.
    pub tremble: f32,
    /// A multiple of 64. No bucket should get more than some tens of them: further deals on the same
    /// regrets teach little.
    pub deals_in_batch: u64,
}

/// Trains [`Tables`], on the threads of the present rayon pool.
pub struct Trainer<'a> {
    tree: &'a BettingTree,
    roots: &'a [Root],
    settings: Settings,
    updates: Vec<Updates>,
}

/// What one task has to add.
#[derive(Clone, Default)]
struct Updates {
    regrets: ByPart,
    sums: ByPart,
}

/// For each part of a table, slots and amounts.
type ByPart = Vec<Vec<(u32, f32)>>;

/// A part of the tables, which one thread updates, has 2 to this power slots.
const PART_BITS: u32 = 18;

impl<'a> Trainer<'a> {
    /// For the games at `roots`.
    pub fn new(tree: &'a BettingTree, roots: &'a [Root], settings: Settings) -> Self {
        let parts = vec![Vec::new(); (tree.slots() >> PART_BITS) + 1];
        let updates = Updates { regrets: parts.clone(), sums: parts };
        Self { tree, roots, settings, updates: vec![updates; TASKS_IN_BATCH as usize] }
    }

    /// Plays a batch of deals, each as both players.
    pub fn train_batch(&mut self, tables: &mut Tables, deal: impl Fn(&mut Rng) -> Deal + Sync) {
        let (tree, roots, batch) = (self.tree, self.roots, tables.batches);
        let Settings { seed, tremble, deals_in_batch } = self.settings;
        let deals = deals_in_batch / TASKS_IN_BATCH;
        let (regrets, weight) = (&tables.regrets, (batch + 1) as f32);
        self.updates.par_iter_mut().enumerate().for_each(|(task, updates)| {
            updates.regrets.iter_mut().chain(&mut updates.sums).for_each(Vec::clear);
            let task = batch * TASKS_IN_BATCH + task as u64;
            let rng = &mut Rng::new(Rng::new(seed).bits() ^ Rng::new(task).bits());
            for number in task * deals..(task + 1) * deals {
                let deal = deal(rng);
                for root in roots.iter().filter(|root| number % root.period == 0) {
                    let mut walk = Walk { tree, regrets, deal, tremble, rng, updates };
                    walk.value(root.node, 0);
                    walk.value(root.node, 1);
                }
            }
        });
        self.apply(&mut tables.regrets, weight, |updates| &updates.regrets);
        self.apply(&mut tables.sums, weight * weight, |updates| &updates.sums);
        tables.batches += 1;
    }

    fn apply<T: From<f32> + AddAssign + Send>(
        &self,
        table: &mut [T],
        weight: f32,
        parts_of: fn(&Updates) -> &ByPart,
    ) {
        table.par_chunks_mut(1 << PART_BITS).enumerate().for_each(|(part, cells)| {
            for &(slot, amount) in self.updates.iter().flat_map(|task| &parts_of(task)[part]) {
                cells[slot as usize % (1 << PART_BITS)] += T::from(weight * amount);
            }
        });
    }
}

struct Walk<'a> {
    tree: &'a BettingTree,
    regrets: &'a [f32],
    deal: Deal,
    tremble: f32,
    rng: &'a mut Rng,
    updates: &'a mut Updates,
}

impl Walk<'_> {
    /// What `learner` gets from `node` on, trying all its actions and sampling the opponent's.
    fn value(&mut self, node: NodeId, learner: u8) -> f32 {
        let sign = if learner == 0 { 1.0 } else { -1.0 };
        let turn = match &self.tree.nodes[node as usize] {
            Node::Turn(turn) => turn,
            Node::Fold(payoff) => return sign * payoff,
            Node::Showdown(stake) => return sign * self.deal.lead * stake,
        };
        let slots = turn.slots(self.deal.buckets[turn.player as usize][turn.round as usize]);
        let regrets = &self.regrets[slots.clone()];
        let shares = &matched(regrets)[..regrets.len()];
        if turn.player != learner {
            let drawn = self.draw(shares);
            for (slot, &share) in slots.zip(shares).filter(|(_, share)| **share > 0.0) {
                self.updates.sums[slot >> PART_BITS].push((slot as u32, share));
            }
            return self.value(turn.children.start + drawn as NodeId, learner);
        }
        let (mut values, mut mean) = ([0.0; MOST_ACTIONS], 0.0);
        for (action, child) in turn.children.clone().enumerate() {
            values[action] = self.value(child, learner);
            mean += shares[action] * values[action];
        }
        for (slot, value) in slots.zip(values).filter(|it| it.1 != mean) {
            self.updates.regrets[slot >> PART_BITS].push((slot as u32, value - mean));
        }
        mean
    }

    #[inline]
    fn draw(&mut self, shares: &[f32]) -> usize {
        let (mut rest, even) = (self.rng.unit() as f32, self.tremble / shares.len() as f32);
        let is_passed = |share: &&f32| {
            rest -= even + (1.0 - self.tremble) * **share;
            rest >= 0.0
        };
        shares[..shares.len() - 1].iter().take_while(is_passed).count()
    }
}

/// Regret matching: each action in proportion to its positive regret, or all alike if none has any.
#[inline]
fn matched(regrets: &[f32]) -> [f32; MOST_ACTIONS] {
    let mut shares = [0.0; MOST_ACTIONS];
    shares.iter_mut().zip(regrets).for_each(|(share, regret)| *share = regret.max(0.0));
    match shares[..regrets.len()].iter().sum::<f32>() {
        0.0 => [1.0 / regrets.len() as f32; MOST_ACTIONS],
        total => shares.map(|share| share / total),
    }
}

#[cfg(test)]
mod tests;
