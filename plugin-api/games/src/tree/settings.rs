//! The tree games that users can name, and their settings.

use arena_core::Game;
use arena_core::params::Refusal;

use super::play::{MatchSettings, TreeGame};
use super::poker::{self, Poker};
use crate::listing::{Listing, Settings};

pub(crate) const GAMES: &[Listing] = &[
    Listing::of::<KuhnSettings>(),
    Listing::of::<KuhnRaiseSettings>(),
    Listing::of::<LeducSettings>(),
];

/// Declares a game's own settings together with those of every tree game.
macro_rules! tree_settings {
    ($name:ident, hands = $hands:literal, probes = $probes:literal, { $($own:tt)* }) => {
        arena_core::params! {
            struct $name {
                $($own)*
                /// Hands in a match.
                hands: u32 = $hands, in 1..=10_000_000;
                /// Show every seat the whole hand once it is over.
                reveal: bool = false;
                /// The most decisions asked of a bot to estimate its exploitability; 0 for none.
                probes: u32 = $probes, in 0..=1_000_000_000;
            }
        }

        impl $name {
            fn settings(&self) -> MatchSettings {
                MatchSettings { hands: self.hands, reveal: self.reveal, probes: self.probes }
            }
        }
    };
}

pub(crate) use tree_settings;

macro_rules! poker_settings {
    ($name:ident, $poker:path, $typed:literal, $about:literal) => {
        tree_settings!($name, hands = 1000, probes = 1_000_000, {});

        impl Settings for $name {
            const NAME: &'static str = $typed;
            const ABOUT: &'static str = $about;
            const EDGE_CASES: &'static [(usize, &'static str)] =
                &[(2, "hands=1"), (2, "hands=20,reveal=true")];

            fn build(self, _: usize) -> Result<Box<dyn Game>, Refusal> {
                Ok(poker_game(Self::NAME, &$poker, self.settings()))
            }
        }
    };
}

poker_settings!(KuhnSettings, poker::KUHN, "kuhn", "Kuhn poker: three cards and one bet.");
poker_settings!(KuhnRaiseSettings, poker::KUHN_RAISE, "kuhn-raise", "Kuhn poker with one raise.");
poker_settings!(LeducSettings, poker::LEDUC, "leduc", "Leduc poker: six cards and two rounds.");

fn poker_game(name: &'static str, poker: &'static Poker, settings: MatchSettings) -> Box<dyn Game> {
    let (outline, secrecy) = poker.unfold(name);
    Box::new(TreeGame::new(name, outline, Some(secrecy), settings).with_cards(poker))
}
