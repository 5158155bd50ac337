//! `cfr-search`: the trained strategy up to the flop, and a new solution for the turn and the river.

mod blueprint;
mod solutions;

use std::time::Duration;

use arena_algorithms::holdem::hole_index;
use arena_sdk::holdem::{Holdem, Mode, Play, Street, View};
use arena_sdk::{Bot, File, Refusal, Rng, Setup};

use self::solutions::Solutions;
use crate::player::{CfrHoldem, draw, realise};

/// An action that is less likely than this is taken to be what the first iterations have left.
const LEAST_SHARE: f64 = 0.01;

/// What one of its `iterations` adds to a hand that is played to the river, as measured on one machine.
const USUAL_TIME: Duration = Duration::from_millis(3);

arena_sdk::params! {
    pub(crate) struct Params {
        /// Your own strategy to start from, from `arena solve holdem`.
        strategy: Option<File>;
        /// The iterations of CFR that solve the turn. The river gets three times as many.
        iterations: u32 = 60, in 1..=100_000, evolve false;
    }
}

pub(crate) struct CfrSearch {
    blueprint: CfrHoldem,
    solutions: Solutions,
}

impl Bot for CfrSearch {
    const NAME: &str = "cfr-search";
    const ABOUT: &str =
        "Starts a hand as cfr-holdem does, and solves the turn and the river as they come.";
    type Game = Holdem;
    type Params = Params;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        let blueprint = CfrHoldem::with(setup, setup.params.strategy.as_ref())?;
        let needed = USUAL_TIME * setup.params.iterations * setup.rules.hands;
        if setup.rules.mode == Mode::Cash && needed > setup.limits.match_time {
            let (hands, seconds) = (setup.rules.hands, needed.as_secs() + 1);
            let advice = "play fewer `hands` in more cycles, or raise --match-time";
            return Err(Refusal::new(format!(
                "{hands} hands would take it about {seconds}s; {advice}"
            )));
        }
        Ok(Self { blueprint, solutions: Solutions::new(setup.params.iterations) })
    }

    fn act(&mut self, view: &View, rng: &mut Rng) -> Play {
        draw(self.probabilities(view), rng)
    }

    fn probabilities(&mut self, view: &View) -> Vec<(Play, f64)> {
        if view.street() < Street::Turn {
            return self.blueprint.probabilities(view);
        }
        // Only a view of a hand that it has not played itself can leave its trees.
        let Some((solved, turn)) = self.solutions.at(self.blueprint.strategy(), view) else {
            return self.blueprint.probabilities(view);
        };
        let hand = solved.cards.positions[hole_index([view.hole()[0], view.hole()[1]])];
        let shares = solved.solution.mixture(turn.children.clone(), hand.into());
        let kept = turn.children.zip(shares).filter(|it| it.1 >= LEAST_SHARE);
        let total: f64 = kept.clone().map(|it| it.1).sum();
        kept.map(|(child, share)| (realise(solved.game.bet(child), view), share / total)).collect()
    }
}
