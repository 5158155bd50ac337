//! A player that risks more the better its chances are.

use arena_sdk::holdem::{Chips, Holdem, Play, Street, View, equity};
use arena_sdk::{Bot, Refusal, Rng, Setup};

use crate::groups::group;

arena_sdk::params! {
    pub(crate) struct Params {
        /// Showdowns that each decision after the flop rests on.
        samples: u32 = 1000, in 1..=1_000_000, evolve false;
        /// The chance of winning above which it will stake everything.
        tightness: f64 = 0.8, in 0.0..=1.0;
    }
}

/// Samples are taken in this many lots.
const LOTS: u32 = 20;

/// The chance of a tie above which it will call anything.
const SAFE_TIE: f64 = 0.8;

/// How far it will go with a hand.
#[derive(Clone, Copy)]
struct Appetite {
    /// The most that it will have in the pot.
    cap: Chips,
    raise: f64,
    shove: f64,
}

/// The chance in one decision. With this drawn first, each appetite leads to one play.
struct Whim {
    raise: f64,
    size: f64,
    shove: f64,
}

impl Whim {
    fn play(&self, view: &View, Appetite { cap, raise, shove }: Appetite) -> Play {
        if view.me().wager() + view.call() > cap {
            view.amount(0)
        } else if self.raise < raise {
            let chips = ((view.call() + view.step()) as f64 * (1.0 + self.size)) as Chips;
            view.amount(chips - chips % view.blinds().big)
        } else if self.shove < shove {
            view.amount(view.me().stack())
        } else {
            Play::Call
        }
    }
}

pub(crate) struct Smart(Params);

impl Smart {
    /// Picks among the plays for a strong, fair, tied and weak hand by sampling showdowns. It stops
    /// once the samples that are left could not change the play, which alters no probability.
    fn by_chances(&self, view: &View, plays: [Play; 4], rng: &mut Rng) -> Play {
        let Params { samples, tightness } = self.0;
        let (hole, board, opponents) = (view.hole(), view.board(), view.opponents().count());
        let bars = [tightness, tightness / 2.0, SAFE_TIE].map(|bar| bar * f64::from(samples));
        let (mut wins, mut ties, mut left) = (0.0, 0.0, samples);
        loop {
            // A kind of hand applies if its count passes its bar, and none before it does.
            let counts = [wins, wins, ties];
            let surely = (0..3).find(|&kind| counts[kind] > bars[kind]).unwrap_or(3);
            let mut possibly =
                (0..surely).filter(|&kind| counts[kind] + f64::from(left) > bars[kind]);
            if possibly.all(|kind| plays[kind] == plays[surely]) {
                return plays[surely];
            }
            let lot = left.min(samples.div_ceil(LOTS));
            let chances = equity(&hole, &board, opponents, lot, rng);
            wins += (chances.win * f64::from(lot)).round();
            ties += (chances.tie * f64::from(lot)).round();
            left -= lot;
        }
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
        let whim = Whim { raise: rng.unit(), size: rng.unit(), shove: rng.unit() };
        let play = |cap, raise, shove| whim.play(view, Appetite { cap, raise, shove });
        let (all, big_blind) = (view.me().stack() + view.me().wager(), view.blinds().big);
        if view.street() != Street::Preflop {
            let plays = [
                play(all, 0.5, 0.5),
                play(all / 3, 0.2, 0.0),
                play(all, 0.0, 0.0),
                play(0, 0.0, 0.0),
            ];
            return self.by_chances(view, plays, rng);
        }
        match group(&view.hole()) {
            1..=2 => play(all, 0.5, 0.2),
            3..=4 => play(all, 0.5, 0.1),
            5..=6 => play(4 * big_blind, 0.2, 0.0),
            7..=8 => play(big_blind, 0.0, 0.0),
            _ => play(0, 0.0, 0.0),
        }
    }
}
