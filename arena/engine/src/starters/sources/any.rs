use arena_sdk::{Action, AnyGame, Bot, Legal, Refusal, Rng, Setup};

arena_sdk::params! {
    struct Params {
        /// Chance of a random action in place of the most passive one.
        daring: f64 = 0.5, in 0.0..=1.0;
    }
}

struct MyBot {
    daring: f64,
}

impl Bot for MyBot {
    const NAME: &str = "{{name}}";
    const ABOUT: &str = "Plays any game, knowing only what is legal.";
    const GAMES: &[&str] = &["{{game}}"];
    type Game = AnyGame;
    type Params = Params;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        Ok(Self { daring: setup.params.daring })
    }

    fn act(&mut self, legal: &Legal, rng: &mut Rng) -> Action {
        if rng.chance(self.daring) { legal.random(rng) } else { legal.first() }
    }
}

arena_sdk::export_bots!(MyBot);
