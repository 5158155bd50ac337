use arena_sdk::matrix::{COOPERATE, DEFECT, Matrix, Move, View};
use arena_sdk::{Bot, Refusal, Rng, Setup};

arena_sdk::params! {
    struct Params {
        /// Defections in a row that it takes to get an answer.
        patience: usize = 2, in 1..=100;
    }
}

struct Patient(Params);

impl Bot for Patient {
    const NAME: &str = "patient";
    const ABOUT: &str = "Cooperates until its patience runs out.";
    const GAMES: &[&str] = &["ipd"];
    type Game = Matrix;
    type Params = Params;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        Ok(Self(setup.params.clone()))
    }

    fn act(&mut self, view: &View, _: &mut Rng) -> Move {
        let recent = view.history().iter().rev().take(self.0.patience);
        let defections = recent.filter(|round| round.theirs == DEFECT).count();
        if defections == self.0.patience { DEFECT } else { COOPERATE }
    }
}

arena_sdk::export_bots!(Patient);
