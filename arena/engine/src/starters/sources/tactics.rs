mod alpha_beta;

use arena_sdk::tactics::{Order, Tactics, View};
use arena_sdk::{Action, Bot, Refusal, Rng, Seat, Setup};

/// Guesses the payoff of `me` in an unfinished game. A better guess makes a better bot.
fn evaluate(view: &View, me: Seat) -> f64 {
    let (board, fighters) = (&view.rules().board, view.position().fighters);
    let (own, enemy) = (fighters[me.index()], fighters[1 - me.index()]);
    // It wants a lead in hit points, and then to be near the centre.
    let lead = (f64::from(own.hp) - f64::from(enemy.hp)) / f64::from(own.hp + enemy.hp);
    0.8 * lead - f64::from(board.walk(board.centre(), own.cell)) / 500.0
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
    type Game = Tactics;
    type Params = Params;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        Ok(Self { seat: setup.seat, steps: setup.params.steps })
    }

    fn act(&mut self, view: &View, rng: &mut Rng) -> Order {
        let best = alpha_beta::best_action(view, self.seat, self.steps, evaluate, rng);
        let mut orders = view.rules().orders(view.position());
        orders.find(|&each| Action::from(each) == best).expect("it is legal")
    }
}

arena_sdk::export_bots!(MyBot);
