//! The tree games that users can name, and their settings.

use super::play::{Terms, TreeGame};
use super::poker::{self, Poker};
use crate::Game;
use crate::catalog::{Listing, Settings};
use crate::gambit::{self, StrategicForm};
use crate::params::{File, Refusal};

pub(crate) const GAMES: &[Listing] = &[
    Listing::of::<KuhnSettings>(),
    Listing::of::<KuhnRaiseSettings>(),
    Listing::of::<LeducSettings>(),
    Listing::of::<FileSettings>(),
];

/// Declares a game's own settings together with those of every tree game.
macro_rules! tree_settings {
    ($name:ident, hands = $hands:literal, probes = $probes:literal, { $($own:tt)* }) => {
        $crate::params! {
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
            fn terms(&self) -> Terms {
                Terms { hands: self.hands, reveal: self.reveal, probes: self.probes }
            }
        }
    };
}

macro_rules! poker_settings {
    ($name:ident, $poker:path, $typed:literal, $about:literal) => {
        tree_settings!($name, hands = 1000, probes = 1_000_000, {});

        impl Settings for $name {
            const NAME: &'static str = $typed;
            const ABOUT: &'static str = $about;
            const EDGE_CASES: &'static [(usize, &'static str)] =
                &[(2, "hands=1"), (2, "hands=20,reveal=true")];

            fn build(self, _: usize) -> Result<Box<dyn Game>, Refusal> {
                Ok(poker_game(Self::NAME, &$poker, self.terms()))
            }
        }
    };
}

poker_settings!(KuhnSettings, poker::KUHN, "kuhn", "Kuhn poker: three cards and one bet.");
poker_settings!(KuhnRaiseSettings, poker::KUHN_RAISE, "kuhn-raise", "Kuhn poker with one raise.");
poker_settings!(LeducSettings, poker::LEDUC, "leduc", "Leduc poker: six cards and two rounds.");

fn poker_game(name: &'static str, poker: &Poker, terms: Terms) -> Box<dyn Game> {
    let (outline, secrecy) = poker.unfold(name);
    Box::new(TreeGame::new(name, outline, Some(secrecy), terms))
}

tree_settings!(FileSettings, hands = 200, probes = 100_000, {
    /// The game, in Gambit's extensive form.
    file: File;
});

impl Settings for FileSettings {
    const NAME: &'static str = "efg";
    const ABOUT: &'static str = "Any game tree, from a Gambit .efg file.";
    const IS_FILE_TYPE: bool = true;
    const EXAMPLE: &'static str = r#"file=EFG 2 R "Pennies" { "Even" "Odd" }
        p "" 1 1 "" { "heads" "tails" } 0
        p "" 2 1 "" { "heads" "tails" } 0 t "" 1 "" { 1 -1 } t "" 2 "" { -1 1 }
        p "" 2 1 0 t "" 2 t "" 1"#;

    fn build(self, _: usize) -> Result<Box<dyn Game>, Refusal> {
        let outline = gambit::extensive_form(&self.file.text())?;
        Ok(Box::new(TreeGame::new(Self::NAME, outline, None, self.terms())))
    }
}

/// A strategic form that is not for two, repeated as a tree. All see each round once it is over.
pub(crate) fn strategic_form(tag: &'static str, form: StrategicForm, rounds: u32) -> Box<dyn Game> {
    let terms = Terms { hands: rounds, reveal: true, probes: 0 };
    Box::new(TreeGame::new(tag, form.into(), None, terms))
}
