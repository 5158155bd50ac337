//! A long memory, keyed by one player's moves or by both.

use arena_algorithms::prediction::{Context, Density, Shape};
use arena_sdk::Refusal;
use arena_sdk::matrix::{Round, Side};

/// Whose moves make up a context.
#[derive(Clone, Copy)]
pub(crate) enum Key {
    Mine,
    Theirs,
    Both,
}

/// Predicts the opponent's move, whatever it is keyed by.
pub(crate) struct Memory {
    pub(crate) density: Density,
    /// What my move and the opponent's are multiplied by to make a symbol.
    place_values: [usize; 2],
}

impl Memory {
    pub(crate) fn new(key: Key, side: &Side, length: usize, gamma: f64) -> Result<Self, Refusal> {
        let (mine, theirs) = (side.move_count(), side.their_move_count());
        let (symbols, place_values) = match key {
            Key::Mine => (mine, [1, 0]),
            Key::Theirs => (theirs, [0, 1]),
            Key::Both => (mine * theirs, [theirs, 1]),
        };
        let shape = Shape::new(length, symbols).ok_or_else(|| {
            let longest = Shape::longest(symbols);
            Refusal::of("memory", format!("the limit is {longest} with this many moves"))
        })?;
        Ok(Self { density: Density::new(shape, theirs, gamma), place_values })
    }

    /// What a round adds to the context.
    pub(crate) fn symbol(&self, round: Round) -> usize {
        round.mine.index() * self.place_values[0] + round.theirs.index() * self.place_values[1]
    }

    pub(crate) fn record(&mut self, round: Round) {
        self.density.record(self.symbol(round), round.theirs.index());
    }

    /// How many contexts there can be after `depth` more rounds.
    pub(crate) fn reach(&self, depth: usize) -> f64 {
        let shape = self.density.shape();
        num_traits::pow(shape.symbols() as f64, depth.min(shape.length()))
    }

    /// Those contexts, for a `depth` up to their length. The new symbols are the digits of a
    /// context's position, the latest lowest.
    pub(crate) fn contexts(&self, depth: usize) -> Vec<Context> {
        let shape = self.density.shape();
        (0..depth).fold(vec![self.density.context()], |contexts, _| {
            let sequels = |&context| (0..shape.symbols()).map(move |new| shape.push(context, new));
            contexts.iter().flat_map(sequels).collect()
        })
    }
}
