mod alpha_beta;

use arena_sdk::simulation::{AnySimulation, PerfectInformation, Simulation};
use arena_sdk::{Action, Bot, Refusal, Rng, Seat, Setup};

/// Guesses the payoff of `me` in an unfinished game. A better guess makes a better bot.
fn evaluate(position: &AnySimulation, me: Seat) -> f64 {
    let payoffs = position.payoff_range(me);
    (payoffs.start() + payoffs.end()) / 2.0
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
    const GAMES: &[&str] = &["{{game}}"];
    type Game = PerfectInformation;
    type Params = Params;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        Ok(Self { seat: setup.seat, steps: setup.params.steps })
    }

    fn act(&mut self, view: &AnySimulation, rng: &mut Rng) -> Action {
        alpha_beta::best_action(view, self.seat, self.steps, evaluate, rng)
    }
}

arena_sdk::export_bots!(MyBot);
