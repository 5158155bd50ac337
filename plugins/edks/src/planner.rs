//! Lookahead by dynamic programming.
//!
//! A state is a context for each memory. The tree of play reaches the same state by many paths, so
//! each depth is one table of states, and from the depth of the context's length on all the tables
//! are the same. Nothing is learnt inside the plan.

use arena_algorithms::prediction::{first_best, weighted_sum};
use arena_sdk::matrix::{Move, Round, Side};

use crate::memory::Memory;
use crate::params::Lookahead;

/// What a payoff one round later is worth to an unbounded plan.
const DISCOUNT: f64 = 0.98;
/// An unbounded plan goes on from last round's values, for at most this many sweeps.
const MOST_SWEEPS: usize = 32;
/// It stops sooner when the states' values change alike, within this share of the payoffs' range.
const SETTLED: f64 = 1e-3;

/// What the player seeks besides its payoff. [`Params`](crate::params::Params) describes each.
#[derive(Clone, Copy, Default)]
pub(crate) struct Motives {
    pub(crate) curiosity: f64,
    pub(crate) fairness: f64,
}

pub(crate) struct Planner {
    lookahead: Lookahead,
    /// Every pair of moves, a row for each of mine.
    rounds: Vec<Round>,
    /// What each of `rounds` is worth.
    worth: Vec<f64>,
    my_moves: usize,
    their_moves: usize,
    discount: f64,
    /// The bonus for a context never seen.
    curiosity: f64,
    tolerance: f64,
    /// An unbounded plan's value of every state. Otherwise empty.
    lasting: Vec<f64>,
}

/// The states at one depth: every pair of an outer and an inner outlook. The memories' predictions
/// are averaged, so all that is known of a state is the sum of its two outlooks.
struct Level {
    outer: Outlooks,
    inner: Outlooks,
    /// For each round, what to add to a state's first sequel to find the state that it leads to.
    offsets: Vec<usize>,
}

/// One memory's part in the states at one depth, for each context that it can have there.
struct Outlooks {
    /// A row for each context, with the chance of each of the opponent's moves.
    odds: Vec<f64>,
    /// A row for each context, with what each of my moves is worth in that round alone.
    worth: Vec<f64>,
    /// For each context, a position in the next level.
    first_sequels: Vec<usize>,
}

impl Planner {
    pub(crate) fn new(side: &Side, other: &Side, lookahead: Lookahead, motives: Motives) -> Self {
        let row = |mine| other.moves().map(move |theirs| Round { mine, theirs });
        let rounds: Vec<Round> = side.moves().flat_map(row).collect();
        let worth_of = |&Round { mine, theirs }: &Round| {
            let payoff = side.payoff(mine, theirs);
            payoff - motives.fairness * (payoff - other.payoff(theirs, mine)).abs()
        };
        let worth: Vec<f64> = rounds.iter().map(worth_of).collect();
        let range = range(worth.iter().copied());
        Self {
            lookahead,
            rounds,
            worth,
            my_moves: side.move_count(),
            their_moves: other.move_count(),
            discount: if lookahead == Lookahead::Unbounded { DISCOUNT } else { 1.0 },
            curiosity: motives.curiosity * range,
            tolerance: SETTLED * range,
            lasting: Vec::new(),
        }
    }

    /// The most steps that one plan takes, given the most `entries` that each memory can hold.
    pub(crate) fn most_steps(&self, memories: &[Memory], entries: impl Fn(&Memory) -> f64) -> f64 {
        let length = context_length(memories);
        let (deepest, further_sweeps) = match self.lookahead {
            Lookahead::Rounds(depth) => (depth.min(length), depth.saturating_sub(length)),
            Lookahead::Unbounded => (length, MOST_SWEEPS),
        };
        let sweep = |depth| {
            self.rounds.len() as f64 * memories.iter().map(|it| it.reach(depth)).product::<f64>()
        };
        let predict = |depth| memories.iter().map(|it| it.reach(depth) * entries(it)).sum::<f64>();
        (0..=deepest).map(|depth| predict(depth) + sweep(depth)).sum::<f64>()
            + further_sweeps as f64 * sweep(deepest)
    }

    /// What each of my moves is worth now, with the best play after it.
    fn move_values(&mut self, memories: &[Memory]) -> Vec<f64> {
        let length = context_length(memories);
        let (mut values, shallow_levels) = match self.lookahead {
            Lookahead::Rounds(depth) if depth < length => (Vec::new(), depth + 1),
            Lookahead::Rounds(depth) => {
                let all = self.level(memories, length);
                ((length..=depth).fold(Vec::new(), |later, _| self.sweep(&all, &later)), length)
            }
            Lookahead::Unbounded => {
                self.settle(&self.level(memories, length));
                (self.lasting.clone(), length)
            }
        };
        for depth in (1..shallow_levels).rev() {
            values = self.sweep(&self.level(memories, depth), &values);
        }
        self.choices(&self.level(memories, 0), 0, 0, &values).collect()
    }

    pub(crate) fn best_move(&mut self, memories: &[Memory]) -> Move {
        Move::new(first_best(self.move_values(memories).into_iter()))
    }

    /// Value iteration over all states.
    fn settle(&mut self, all: &Level) {
        self.lasting.resize(all.outer.first_sequels.len() * all.inner.first_sequels.len(), 0.0);
        for _ in 0..MOST_SWEEPS {
            let values = self.sweep(all, &self.lasting);
            let change = range(values.iter().zip(&self.lasting).map(|(new, old)| new - old));
            self.lasting = values;
            if change <= self.tolerance {
                break;
            }
        }
    }

    /// The value of each state of `level`, given those of the next, or none if the plan ends here.
    fn sweep(&self, level: &Level, later: &[f64]) -> Vec<f64> {
        let [outers, inners] = [&level.outer, &level.inner].map(|it| it.first_sequels.len());
        let mut values = Vec::with_capacity(outers * inners);
        for outer in 0..outers {
            values.extend((0..inners).map(|inner| {
                self.choices(level, outer, inner, later).fold(f64::NEG_INFINITY, higher)
            }));
        }
        values
    }

    /// The value of each of my moves in one state.
    #[inline]
    fn choices(
        &self,
        level: &Level,
        outer: usize,
        inner: usize,
        later: &[f64],
    ) -> impl Iterator<Item = f64> {
        let (mine, theirs) = (self.my_moves, self.their_moves);
        let worth = level.outer.worth[outer * mine..][..mine].iter();
        let worth = worth.zip(&level.inner.worth[inner * mine..]).map(|(a, b)| a + b);
        worth.enumerate().map(move |(row, now)| {
            if later.is_empty() {
                return now;
            }
            let first = level.outer.first_sequels[outer] + level.inner.first_sequels[inner];
            let odds = level.outer.odds[outer * theirs..][..theirs].iter();
            let odds = odds.zip(&level.inner.odds[inner * theirs..]).map(|(a, b)| a + b);
            let sequels = odds.zip(&level.offsets[row * theirs..]);
            now + self.discount * sequels.map(|(p, offset)| p * later[first + offset]).sum::<f64>()
        })
    }

    /// There are one or two `memories`.
    fn level(&self, memories: &[Memory], depth: usize) -> Level {
        let (inner, outer) = (&memories[0], memories.get(1));
        let (share, stride) = (1.0 / memories.len() as f64, inner.reach(depth + 1) as usize);
        let offset = |&round| inner.symbol(round) + outer.map_or(0, |it| it.symbol(round)) * stride;
        Level {
            offsets: self.rounds.iter().map(offset).collect(),
            inner: self.outlooks(inner, depth, share, 1),
            outer: outer
                .map_or_else(|| self.blank(1), |it| self.outlooks(it, depth, share, stride)),
        }
    }

    /// The memory counts for `share`, and its contexts lie `stride` apart in the next level.
    fn outlooks(&self, memory: &Memory, depth: usize, share: f64, stride: usize) -> Outlooks {
        let contexts = memory.contexts(depth);
        let (symbols, sequels) = (memory.reach(1) as usize, memory.reach(depth + 1) as usize);
        let mut outlooks = self.blank(contexts.len());
        for (index, context) in contexts.into_iter().enumerate() {
            let odds = &mut outlooks.odds[index * self.their_moves..][..self.their_moves];
            let novelty = libm::exp(-memory.density.predict(context, odds));
            odds.iter_mut().for_each(|chance| *chance *= share);
            let worth = outlooks.worth[index * self.my_moves..].iter_mut();
            for (worth, row) in worth.zip(self.worth.chunks(self.their_moves)) {
                *worth = weighted_sum(row, odds) + share * self.curiosity * novelty;
            }
            outlooks.first_sequels[index] = index * symbols % sequels * stride;
        }
        outlooks
    }

    fn blank(&self, contexts: usize) -> Outlooks {
        Outlooks {
            odds: vec![0.0; contexts * self.their_moves],
            worth: vec![0.0; contexts * self.my_moves],
            first_sequels: vec![0; contexts],
        }
    }
}

fn context_length(memories: &[Memory]) -> usize {
    memories[0].density.shape().length()
}

/// Quicker than `f64::max`, which must allow for NaN.
fn higher(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

fn range(values: impl Iterator<Item = f64> + Clone) -> f64 {
    let highest = values.clone().fold(f64::NEG_INFINITY, higher);
    highest + values.map(|value| -value).fold(f64::NEG_INFINITY, higher)
}

#[cfg(test)]
mod tests;
