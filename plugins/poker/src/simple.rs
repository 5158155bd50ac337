//! Players that never look at their cards.

use arena_sdk::holdem::{Holdem, Play, View};
use arena_sdk::{Bot, Refusal, Rng, Setup};

/// Declares a bot that is one function of the view.
macro_rules! stateless {
    ($type:ident, $name:literal, $about:literal, $act:expr) => {
        pub(crate) struct $type;

        impl Bot for $type {
            const NAME: &str = $name;
            const ABOUT: &str = $about;
            type Game = Holdem;
            type Params = ();

            fn new(_: &Setup<Self>) -> Result<Self, Refusal> {
                Ok(Self)
            }

            fn act(&mut self, view: &View, rng: &mut Rng) -> Play {
                let act: fn(&View, &mut Rng) -> Play = $act;
                act(view, rng)
            }
        }
    };
}

stateless!(Call, "call", "Always checks or calls.", |_, _| Play::Call);

stateless!(CheckFold, "check-fold", "Checks if it can, and else folds.", |view, _| view.amount(0));

stateless!(
    BlindLimp,
    "blind-limp",
    "Calls until anyone has put in over a big blind.",
    |view, _| {
        let is_raised = view.players().any(|player| player.wager() > view.blinds().big);
        if is_raised { view.amount(0) } else { Play::Call }
    }
);

stateless!(Raise, "raise", "Always makes the smallest raise.", |view, _| {
    view.amount(view.call() + view.step())
});

stateless!(
    Random,
    "poker-random",
    "Folds 25%, calls 44%, raises 30% and shoves 1%.",
    |view, rng| {
        match rng.below(100) {
            0..25 => view.amount(0),
            25 => view.amount(view.me().stack()),
            26..70 => Play::Call,
            _ => view.amount(2 * view.call() + view.step()),
        }
    }
);
