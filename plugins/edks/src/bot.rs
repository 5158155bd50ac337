//! The player: it warms up at random, then plans on what its memories predict.

use arena_algorithms::prediction::Density;
use arena_sdk::matrix::{Matrix, Move, TWO_BY_TWO, View};
use arena_sdk::{Bot, Preset, Refusal, Rng, Setup};

use crate::memory::{Key, Memory};
use crate::params::{Contexts, Lookahead, Params};
use crate::planner::{Motives, Planner};

/// A step, which weighs one stored context or one outcome in the plan, takes a few nanoseconds.
const MOST_STEPS_A_MOVE: f64 = 2e7;
const MOST_STEPS_A_MATCH: f64 = 2e11;

pub(crate) struct Edks {
    memories: Vec<Memory>,
    planner: Planner,
    warm_up: usize,
    weighting: bool,
}

impl Bot for Edks {
    const NAME: &str = "edks";
    const ABOUT: &str = "Predicts from every past context, by its likeness to the present one.";
    type Game = Matrix;
    type Params = Params;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        let (params, side) = (setup.params, setup.rules.side(setup.seat));
        let two_by_two = [side.move_count(), side.their_move_count()] == [2, 2];
        let length = params.memory.unwrap_or(if two_by_two { 3 } else { 7 });
        let keys: &[Key] = match params.context {
            Contexts::Separate => &[Key::Mine, Key::Theirs],
            Contexts::Joint => &[Key::Both],
        };
        let memories = keys.iter().map(|&key| Memory::new(key, side, length, params.gamma));
        let lookahead = Lookahead::parse(&params.lookahead)?;
        let motives = Motives { curiosity: params.curiosity, fairness: params.fairness };
        let edks = Self {
            memories: memories.collect::<Result<_, _>>()?,
            planner: Planner::new(side, setup.rules.other_side(setup.seat), lookahead, motives),
            warm_up: params.warm_up.unwrap_or(length + 1),
            weighting: params.weighting,
        };
        edks.check_work(side.their_move_count(), setup.rules.rounds().into())?;
        Ok(edks)
    }

    fn act(&mut self, view: &View, rng: &mut Rng) -> Move {
        if view.history().len() < self.warm_up {
            return Move::new(rng.below(view.side().move_count()));
        }
        if self.weighting {
            self.memories.iter_mut().for_each(|memory| memory.density.reweigh());
        }
        self.planner.best_move(&self.memories)
    }

    fn observe(&mut self, view: &View, _: &mut Rng) {
        if let Some(round) = view.last() {
            self.memories.iter_mut().for_each(|memory| memory.record(round));
        }
    }

    fn presets() -> Vec<Preset> {
        let about = "An EDKS that explores, plans without limit and learns to cooperate.";
        vec![
            Preset::new("edks-coop", about)
                .games(&[TWO_BY_TWO])
                .with("context", Contexts::Joint)
                .with("lookahead", "unbounded")
                .with("curiosity", 0.5)
                .with("fairness", 0.05),
        ]
    }
}

impl Edks {
    /// Refuses settings under which the last move of a match, or the whole, could take too long.
    fn check_work(&self, their_moves: usize, rounds: f64) -> Result<(), Refusal> {
        let entries = |memory: &Memory| rounds.min(memory.reach(usize::MAX) * their_moves as f64);
        let mut steps = self.planner.most_steps(&self.memories, entries);
        for memory in self.memories.iter().filter(|_| self.weighting) {
            steps +=
                Density::reweighing_steps(memory.density.shape(), their_moves, entries(memory));
        }
        let limits =
            [("move", steps, MOST_STEPS_A_MOVE), ("match", steps * rounds, MOST_STEPS_A_MATCH)];
        match limits.into_iter().find(|(_, needed, limit)| needed > limit) {
            None => Ok(()),
            Some((unit, needed, limit)) => Err(Refusal::new(format!(
                "a {unit} could take {needed:.1e} steps, and the limit is {limit:e}; lower \
                 `lookahead`, `memory` or the game's `rounds`"
            ))),
        }
    }
}
