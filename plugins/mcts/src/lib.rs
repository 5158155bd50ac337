//! Monte Carlo tree search for any game of perfect information.

#![forbid(unsafe_code)]

mod params;
mod search;
#[cfg(test)]
mod tests;

use arena_sdk::simulation::{AnySimulation, PerfectInformation};
use arena_sdk::{Action, Bot, Refusal, Rng, Setup};

use crate::params::Params;
use crate::search::Search;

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
