use arena_sdk::holdem::{Holdem, Play, View, equity};
use arena_sdk::{Bot, Refusal, Rng, Setup};

arena_sdk::params! {
    struct Params {
        /// The expected share of the pot above which it raises.
        nerve: f64 = 0.7, in 0.0..=1.0;
    }
}

struct MyBot {
    nerve: f64,
}

impl Bot for MyBot {
    const NAME: &str = "{{name}}";
    const ABOUT: &str = "Raises its good hands, and calls when the pot odds allow.";
    type Game = Holdem;
    type Params = Params;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        Ok(Self { nerve: setup.params.nerve })
    }

    fn act(&mut self, view: &View, rng: &mut Rng) -> Play {
        let share = equity(&view.hole(), &view.board(), view.opponents().count(), 100, rng).share;
        if share > self.nerve {
            view.amount(view.call() + view.pot())
        } else if share * (view.pot() + view.call()) as f64 >= view.call() as f64 {
            Play::Call
        } else {
            Play::Fold
        }
    }
}

arena_sdk::export_bots!(MyBot);
