//! Finds where in the abstract game a real hand may be.
//!
//! A size between two abstract ones is read as either, at random, by the pseudo-harmonic mapping
//! (Ganzfried and Sandholm 2013). So is a depth between two trained ones. No dice are thrown for
//! that: all readings are kept, each weighed by its chance and by how well it explains our own
//! actions. Mixing their strategies plays the same, and its probabilities can be reported.

use arena_algorithms::holdem::{AbstractGame, Bet, Strategy};
use arena_algorithms::solving::betting_tree::{NodeId, ROUNDS, Turn};
use arena_sdk::holdem::Street;

use crate::history::{Raise, Step};

/// A war of small raises could double them with each.
const MOST_READINGS: usize = 24;

/// The weight of an action of ours that a reading would never take, so that some reading is left.
const UNEXPLAINED: f64 = 1e-6;

/// One place at which the hand may be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reading {
    pub(crate) node: NodeId,
    pub(crate) weight: f64,
}

impl Reading {
    /// Its turn, unless the abstract betting has got ahead of the real. That happens when a raise
    /// is read as a call, or as all-in.
    pub(crate) fn turn(self, game: &AbstractGame, player: u8, street: Street) -> Option<&Turn> {
        game.tree.turn(self.node).filter(|turn| (turn.player, turn.round) == (player, street as u8))
    }
}

/// Where a hand at `depth` may be after `steps`. The weights add up to 1, unless there are no readings. Also returns
/// how likely a player with these `buckets` was to take the steps that are marked as its own.
pub(crate) fn readings(
    strategy: &Strategy,
    depth: f64,
    steps: impl Iterator<Item = Step>,
    buckets: [u8; ROUNDS],
) -> (Vec<Reading>, f64) {
    let depths = strategy.game.roots().map(|(node, stack)| (node, f64::from(stack)));
    let (mut readings, mut likelihood) = (Vec::from_iter(either_side(depths, depth)), 1.0);
    for step in steps {
        let mut next = Vec::with_capacity(2 * readings.len());
        readings.iter().for_each(|&reading| follow(strategy, reading, &step, buckets, &mut next));
        next.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        next.truncate(MOST_READINGS);
        let total: f64 = next.iter().map(|reading| reading.weight).sum();
        next.iter_mut().for_each(|reading| reading.weight /= total);
        (readings, likelihood) = (next, likelihood * total);
    }
    (readings, likelihood)
}

fn follow(
    strategy: &Strategy,
    reading: Reading,
    step: &Step,
    buckets: [u8; ROUNDS],
    next: &mut Vec<Reading>,
) {
    let game = &strategy.game;
    let Some(turn) = reading.turn(game, step.player, step.street) else {
        // Such a reading only ever calls.
        let weight = if step.is_own && step.raise.is_some() { UNEXPLAINED } else { 1.0 };
        return next.push(Reading { weight: reading.weight * weight, ..reading });
    };
    let sizes = turn.children.clone().filter_map(|child| match game.bet(child) {
        Bet::Fold => None,
        Bet::Call => Some((child, 0.0)),
        Bet::Raise(size) | Bet::AllIn(size) => Some((child, f64::from(size))),
    });
    let largest = sizes.clone().next_back().map_or(0.0, |(_, size)| size);
    let size = match step.raise {
        None => 0.0,
        // With no chips behind, a hand is worth what it is against all-in.
        Some(Raise { size, is_all_in: true }) if size >= largest / 2.0 => largest,
        Some(Raise { size, .. }) => size,
    };
    // We know that a raise of our own was no call.
    let is_surely_raise = step.is_own && step.raise.is_some() && largest > 0.0;
    for Reading { node, weight } in
        either_side(sizes.filter(|it| it.1 > 0.0 || !is_surely_raise), size)
    {
        let mut mixture = strategy.mixture(turn, buckets[usize::from(turn.round)]);
        let action = (node - turn.children.start) as usize;
        let likelihood = if step.is_own { mixture.nth(action).unwrap_or(0.0) } else { 1.0 };
        next.push(Reading { node, weight: reading.weight * weight * likelihood.max(UNEXPLAINED) });
    }
}

/// The neighbours of `size` among `known`, which are in rising order, each with its chance.
fn either_side(
    known: impl DoubleEndedIterator<Item = (NodeId, f64)> + Clone,
    size: f64,
) -> impl Iterator<Item = Reading> {
    let below = known.clone().rfind(|&(_, known)| known <= size);
    let above = known.into_iter().find(|&(_, known)| known > size);
    let chance_of_below = match (below, above) {
        (Some((_, below)), Some((_, above))) => pseudo_harmonic(below, above, size),
        _ => f64::from(below.is_some()),
    };
    let sides = [(below, chance_of_below), (above, 1.0 - chance_of_below)].into_iter();
    sides.filter_map(|(side, weight)| {
        Some(Reading { node: side.filter(|_| weight > 1e-4)?.0, weight })
    })
}

/// The chance that `size` is read as `below`.
fn pseudo_harmonic(below: f64, above: f64, size: f64) -> f64 {
    (above - size) * (1.0 + below) / ((above - below) * (1.0 + size))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(size: f64) -> Vec<(NodeId, f64)> {
        let known = [(7, 0.0), (8, 1.0), (9, 100.0)].into_iter();
        either_side(known, size).map(|it| (it.node, (it.weight * 1e6).round() / 1e6)).collect()
    }

    #[test]
    fn the_even_point_is_the_papers() {
        // Its median is (A + B + 2AB) / (A + B + 2).
        assert_eq!(read(1.0 / 3.0), [(7, 0.5), (8, 0.5)]);
        assert_eq!(read(301.0 / 103.0), [(8, 0.5), (9, 0.5)]);
    }

    #[test]
    fn a_known_size_is_itself_and_a_larger_than_all_is_the_largest() {
        assert_eq!([read(0.0), read(1.0), read(500.0)], [[(7, 1.0)], [(8, 1.0)], [(9, 1.0)]]);
    }
}
