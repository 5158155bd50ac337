//! Fictitious play (Brown 1951).

use arena_algorithms::prediction::any_best;
use arena_sdk::matrix::{Matrix, Move, View};
use arena_sdk::{Bot, Refusal, Rng, Setup};

pub(crate) struct FictitiousPlay {
    /// What each of my moves would have earned, had I played it all along.
    totals: Vec<f64>,
}

impl Bot for FictitiousPlay {
    const NAME: &str = "fictitious-play";
    const ABOUT: &str = "Plays the best reply to all the opponent's moves so far.";
    type Game = Matrix;
    type Params = ();

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        Ok(Self { totals: vec![0.0; setup.rules.side(setup.seat).move_count()] })
    }

    fn act(&mut self, view: &View, rng: &mut Rng) -> Move {
        if let Some(round) = view.last() {
            for (total, mine) in self.totals.iter_mut().zip(view.side().moves()) {
                *total += view.side().payoff(mine, round.theirs);
            }
        }
        Move::new(any_best(&self.totals, |count| rng.below(count)))
    }
}
