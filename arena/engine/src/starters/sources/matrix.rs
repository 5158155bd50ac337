use arena_sdk::matrix::{Matrix, Move, View};
use arena_sdk::{Bot, Refusal, Rng, Setup};

arena_sdk::params! {
    struct Params {
        /// How much of the past still counts after each round.
        memory: f64 = 0.9, in 0.0..=1.0;
    }
}

struct MyBot {
    memory: f64,
    /// What each of its moves would have earned lately.
    earnings: Vec<f64>,
}

impl Bot for MyBot {
    const NAME: &str = "{{name}}";
    const ABOUT: &str = "Plays the move that would have done best lately.";
    const GAMES: &[&str] = &["{{game}}"];
    type Game = Matrix;
    type Params = Params;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        let moves = setup.rules.side(setup.seat).move_count();
        Ok(Self { memory: setup.params.memory, earnings: vec![0.0; moves] })
    }

    fn act(&mut self, view: &View, _: &mut Rng) -> Move {
        let earned = |mine: &Move| self.earnings[mine.index()];
        let best = view.side().moves().max_by(|a, b| earned(a).total_cmp(&earned(b)));
        best.expect("every seat has a move")
    }

    fn observe(&mut self, view: &View, _: &mut Rng) {
        let Some(round) = view.last() else { return };
        for (mine, earned) in view.side().moves().zip(&mut self.earnings) {
            *earned = self.memory * *earned + view.side().payoff(mine, round.theirs);
        }
    }
}

arena_sdk::export_bots!(MyBot);
