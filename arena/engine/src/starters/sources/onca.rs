mod alpha_beta;

use arena_sdk::onca::{Move, Onca, Side, View};
use arena_sdk::{Action, Bot, Refusal, Rng, Seat, Setup};

/// Guesses the payoff of `me` in an unfinished game. A better guess makes a better bot.
fn evaluate(view: &View, me: Seat) -> f64 {
    // The dogs want to stay alive, and then to advance. Points count from their end.
    let position = view.position();
    let advance: usize = position.dogs().iter().map(|dog| dog.index() / 5).sum();
    let for_dogs = advance as f64 / 1000.0 - position.captured() as f64 / 10.0;
    if Side::of(me) == Side::Dogs { for_dogs } else { -for_dogs }
}

arena_sdk::params! {
    struct Params {
        /// The most steps that it looks ahead for one move.
        steps: u32 = 20_000, in 1..=1_000_000_000, evolve false;
    }
}

struct MyBot {
    seat: Seat,
    steps: u32,
}

impl Bot for MyBot {
    const NAME: &str = "{{name}}";
    const ABOUT: &str = "Looks ahead with alpha-beta.";
    type Game = Onca;
    type Params = Params;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        Ok(Self { seat: setup.seat, steps: setup.params.steps })
    }

    fn act(&mut self, view: &View, rng: &mut Rng) -> Move {
        let best = alpha_beta::best_action(view, self.seat, self.steps, evaluate, rng);
        view.position().moves().find(|&each| Action::from(each) == best).expect("it is legal")
    }
}

arena_sdk::export_bots!(MyBot);
