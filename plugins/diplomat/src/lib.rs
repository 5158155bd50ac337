//! A learner for the prisoner's dilemma, with noise and without. `docs/reference/bots/diplomat.md`
//! describes it.

#![forbid(unsafe_code)]

mod context;
mod model;
mod params;
mod planner;
mod player;

use arena_sdk::matrix::{COOPERATE, DEFECT, Matrix, Move, View};
use arena_sdk::{Bot, Refusal, Rng, Setup};

use crate::params::Params;
use crate::player::Player;

struct Diplomat {
    player: Player,
    rounds: u32,
    /// If not, `rounds` is only the mean.
    knows_the_end: bool,
}

impl Bot for Diplomat {
    const NAME: &str = "diplomat";
    const ABOUT: &str =
        "Keeps the peace, tells noise from intent, and exploits what it safely can.";
    const GAMES: &[&str] = &["ipd"];
    type Game = Matrix;
    type Params = Params;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        let (rules, seat) = (setup.rules, setup.seat);
        let payoffs = std::array::from_fn(|outcome| {
            let (mine, theirs) = (Move::new(outcome / 2), Move::new(outcome % 2));
            [rules.side(seat).payoff(mine, theirs), rules.other_side(seat).payoff(theirs, mine)]
        });
        let player = Player::new(*setup.params, payoffs, rules.noise());
        Ok(Self { player, rounds: rules.rounds(), knows_the_end: !rules.has_random_length() })
    }

    fn act(&mut self, view: &View, _: &mut Rng) -> Move {
        let gone = if self.knows_the_end { view.history().len() as u32 } else { 0 };
        if self.player.defects(self.rounds.saturating_sub(gone + 1)) { DEFECT } else { COOPERATE }
    }

    fn observe(&mut self, view: &View, _: &mut Rng) {
        if let Some(round) = view.last() {
            self.player.record(2 * round.mine.index() + round.theirs.index());
        }
    }
}

arena_sdk::export_bots!(Diplomat);
