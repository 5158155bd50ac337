//! A player that risks more the better its chances are.

use arena_sdk::holdem::{Chips, Holdem, Play, Street, View, equity};
use arena_sdk::{Bot, Refusal, Rng, Setup};

use crate::groups::group;

arena_sdk::params! {
    pub(crate) struct Params {
        /// Showdowns sampled for each decision after the flop.
        samples: u32 = 1000, in 1..=1_000_000;
        /// The chance of winning above which it will stake everything.
        tightness: f64 = 0.8, in 0.0..=1.0;
    }
}

/// How far it will go with this hand.
struct Appetite {
    /// The most that it will have in the pot.
    cap: Chips,
    raise: f64,
    shove: f64,
}

pub(crate) struct Smart(Params);

impl Smart {
    fn appetite(&self, view: &View, rng: &mut Rng) -> Appetite {
        let (all, big_blind) = (view.me().stack() + view.me().wager(), view.blinds().big);
        let (cap, raise, shove) = if view.street() == Street::Preflop {
            match group(&view.hole()) {
                1..=2 => (all, 0.5, 0.2),
                3..=4 => (all, 0.5, 0.1),
                5..=6 => (4 * big_blind, 0.2, 0.0),
                7..=8 => (big_blind, 0.0, 0.0),
                _ => (0, 0.0, 0.0),
            }
        } else {
            let Params { samples, tightness } = self.0;
            match equity(&view.hole(), &view.board(), view.opponents().count(), samples, rng) {
                chances if chances.win > tightness => (all, 0.5, 0.5),
                chances if chances.win > tightness / 2.0 => (all / 3, 0.2, 0.0),
                chances if chances.tie > 0.8 => (all, 0.0, 0.0),
                _ => (0, 0.0, 0.0),
            }
        };
        Appetite { cap, raise, shove }
    }
}

impl Bot for Smart {
    const NAME: &str = "smart";
    const ABOUT: &str = "Plays by starting-hand groups, then by sampled chances of winning.";
    type Game = Holdem;
    type Params = Params;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        Ok(Self(setup.params.clone()))
    }

    fn act(&mut self, view: &View, rng: &mut Rng) -> Play {
        let appetite = self.appetite(view, rng);
        if view.me().wager() + view.call() > appetite.cap {
            view.amount(0)
        } else if rng.chance(appetite.raise) {
            let chips = ((view.call() + view.step()) as f64 * (1.0 + rng.unit())) as Chips;
            view.amount(chips - chips % view.blinds().big)
        } else if rng.chance(appetite.shove) {
            view.amount(view.me().stack())
        } else {
            Play::Call
        }
    }
}
