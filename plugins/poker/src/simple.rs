//! Players that never look at their cards.

use arena_sdk::holdem::{Holdem, Play, View};
use arena_sdk::{Bot, Refusal, Rng, Setup};

/// Declares a bot whose play is one function of the view.
macro_rules! deterministic {
    ($type:ident, $name:literal, $about:literal, $play:expr) => {
        pub(crate) struct $type;

        impl Bot for $type {
            const NAME: &str = $name;
            const ABOUT: &str = $about;
            type Game = Holdem;
            type Params = ();

            fn new(_: &Setup<Self>) -> Result<Self, Refusal> {
                Ok(Self)
            }

            fn act(&mut self, view: &View, _: &mut Rng) -> Play {
                let play: fn(&View) -> Play = $play;
                play(view)
            }

            fn probabilities(&mut self, view: &View) -> Vec<(Play, f64)> {
                vec![(self.act(view, &mut Rng::new(0)), 1.0)]
            }
        }
    };
}

deterministic!(Call, "call", "Always checks or calls.", |_| Play::Call);

deterministic!(CheckFold, "check-fold", "Checks if it can, and else folds.", |view| view.amount(0));

deterministic!(
    BlindLimp,
    "blind-limp",
    "Calls until anyone has put in over a big blind.",
    |view| {
        let is_raised = view.players().any(|player| player.wager() > view.blinds().big);
        if is_raised { view.amount(0) } else { Play::Call }
    }
);

deterministic!(Raise, "raise", "Always makes the smallest raise.", |view| {
    view.amount(view.call() + view.step())
});

pub(crate) struct Random;

impl Bot for Random {
    const NAME: &str = "poker-random";
    const ABOUT: &str = "Folds 25%, calls 44%, raises 30% and shoves 1%.";
    type Game = Holdem;
    type Params = ();

    fn new(_: &Setup<Self>) -> Result<Self, Refusal> {
        Ok(Self)
    }

    fn act(&mut self, view: &View, rng: &mut Rng) -> Play {
        match rng.below(100) {
            0..25 => view.amount(0),
            25 => view.amount(view.me().stack()),
            26..70 => Play::Call,
            _ => view.amount(2 * view.call() + view.step()),
        }
    }
}
