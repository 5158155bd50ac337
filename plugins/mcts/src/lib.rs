//! Monte Carlo tree search for any game of perfect information.

#![forbid(unsafe_code)]

mod search;
#[cfg(test)]
mod tests;

use arena_sdk::simulation::{AnySimulation, PerfectInformation};
use arena_sdk::{Action, Bot, Refusal, Rng, Setup};

use crate::search::Search;

arena_sdk::params! {
    struct Params {
        /// Games played out for each move.
        playouts: u32 = 1000, in 1..=10_000_000, evolve false;
        /// How strongly little-tried actions are preferred, for payoffs scaled from 0 to 1.
        exploration: f64 = 0.3, in 0.0..=4.0;
        /// How much of a result is left for each action before it, so that a quick win beats a slow one.
        discount: f64 = 0.98, in 0.5..=1.0;
    }
}

struct Mcts(Search);

impl Bot for Mcts {
    const NAME: &str = "mcts";
    const ABOUT: &str = "Monte Carlo tree search, knowing nothing but the rules.";
    type Game = PerfectInformation;
    type Params = Params;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        Ok(Self(Search::new(setup.params.clone())))
    }

    fn act(&mut self, view: &AnySimulation, rng: &mut Rng) -> Action {
        self.0.choose(view, rng)
    }
}

arena_sdk::export_bots!(Mcts);
