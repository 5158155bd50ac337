use arena_sdk::matrix::{COOPERATE, DEFECT, Matrix, Move, View};
use arena_sdk::{Bot, Refusal, Rng, Setup};

arena_sdk::params! {
    struct Params {
        /// Chance of overlooking a defection.
        forgiveness: f64 = 0.1, in 0.0..=1.0;
    }
}

struct MyBot {
    forgiveness: f64,
}

impl Bot for MyBot {
    const NAME: &str = "{{name}}";
    const ABOUT: &str = "Copies its opponent, but sometimes forgives.";
    const GAMES: &[&str] = &["{{game}}"];
    type Game = Matrix;
    type Params = Params;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        Ok(Self { forgiveness: setup.params.forgiveness })
    }

    fn act(&mut self, view: &View, rng: &mut Rng) -> Move {
        let was_wronged = view.last().is_some_and(|round| round.theirs == DEFECT);
        if was_wronged && !rng.chance(self.forgiveness) { DEFECT } else { COOPERATE }
    }
}

arena_sdk::export_bots!(MyBot);
