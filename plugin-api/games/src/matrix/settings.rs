//! The matrix games that users can name, and their settings.

use arena_core::params::Refusal;
use arena_core::{Game, text};

use super::Matrix;
use super::play::MatrixGame;
use super::rules::Repetition;
use crate::listing::{Listing, Settings};

pub(crate) const GAMES: &[Listing] = &[
    Listing::of::<DilemmaSettings>(),
    Listing::of::<RpsSettings>(),
    Listing::of::<CustomSettings>(),
];

/// Declares a game's own settings together with those of every repeated game.
macro_rules! repeated_settings {
    ($name:ident, rounds = $rounds:literal, { $($own:tt)* }) => {
        arena_core::params! {
            struct $name {
                $($own)*
                /// Rounds in a match.
                rounds: u32 = $rounds, in 1..=10_000_000;
                /// Chance that a move comes out as a different one.
                noise: f64 = 0.0, in 0.0..=1.0;
                /// End each match at random, after `rounds` rounds on average.
                random_length: bool = false;
            }
        }

        impl $name {
            fn repetition(&self) -> Repetition {
                let Self { rounds, noise, random_length, .. } = *self;
                Repetition { rounds, noise, random_length }
            }
        }
    };
}

pub(crate) use repeated_settings;

repeated_settings!(DilemmaSettings, rounds = 200, {
    /// `standard` (3/0/5/1), `thesis` (0/-2/2/-1), or your own R/S/T/P.
    payoffs: String = "standard";
});

impl Settings for DilemmaSettings {
    const NAME: &'static str = "ipd";
    const ABOUT: &'static str = "The iterated prisoner's dilemma.";
    const EDGE_CASES: &'static [(usize, &'static str)] =
        &[(2, "rounds=1"), (2, "payoffs=thesis,noise=0.2,random-length=true")];

    fn build(self, _: usize) -> Result<Box<dyn Game>, Refusal> {
        let payoffs = match text::normalise(&self.payoffs).as_str() {
            "standard" => Ok(vec![3.0, 0.0, 5.0, 1.0]),
            // Goulart (2017) prints T = 1, but its worked example and its scores need T = 2.
            "thesis" => Ok(vec![0.0, -2.0, 2.0, -1.0]),
            list if list.contains('/') => text::numbers(list),
            word => Err(text::unknown("value", word, &["standard", "thesis", "R/S/T/P"])),
        };
        let payoffs = payoffs.map_err(|reason| Refusal::of("payoffs", reason))?;
        symmetric(Self::NAME, &["cooperate", "defect"], payoffs, self.repetition())
    }
}

repeated_settings!(RpsSettings, rounds = 1000, {});

impl Settings for RpsSettings {
    const NAME: &'static str = "rps";
    const ABOUT: &'static str = "Rock-paper-scissors, repeated: 1 for a win, -1 for a loss.";
    const EDGE_CASES: &'static [(usize, &'static str)] =
        &[(2, "rounds=1"), (2, "rounds=50,noise=0.2,random-length=true")];

    fn build(self, _: usize) -> Result<Box<dyn Game>, Refusal> {
        let payoffs = vec![0.0, -1.0, 1.0, 1.0, 0.0, -1.0, -1.0, 1.0, 0.0];
        symmetric(Self::NAME, &["rock", "paper", "scissors"], payoffs, self.repetition())
    }
}

repeated_settings!(CustomSettings, rounds = 200, {
    /// The first seat's moves, such as swerve/straight.
    moves: String;
    /// The first seat's payoffs, a row for each of its moves, such as 0/-1/1/-10.
    payoffs: String;
    /// The second seat's moves, if they differ.
    second_moves: Option<String>;
    /// The second seat's payoffs, a row for each of its own moves, if they differ.
    second_payoffs: Option<String>;
});

impl Settings for CustomSettings {
    const NAME: &'static str = "matrix";
    const ABOUT: &'static str = "Your own two-player matrix game, repeated.";
    const EDGE_CASES: &'static [(usize, &'static str)] =
        &[(2, "moves=a/b,payoffs=1/2/3/4/5/6,second-moves=x/y/z,second-payoffs=0/1/0/1/2/9")];
    const EXAMPLE: &'static str = "moves=swerve/straight,payoffs=0/-1/1/-10";

    fn build(self, _: usize) -> Result<Box<dyn Game>, Refusal> {
        let moves = move_names("moves", &self.moves)?;
        let second_moves = match &self.second_moves {
            Some(_) if self.second_payoffs.is_none() => {
                return Err(Refusal::of("second-moves", "needs `second-payoffs` too"));
            }
            Some(list) => move_names("second-moves", list)?,
            None => moves.clone(),
        };
        let read = |name, list| text::numbers(list).map_err(|reason| Refusal::of(name, reason));
        let payoffs = [
            read("payoffs", &self.payoffs)?,
            read("second-payoffs", self.second_payoffs.as_ref().unwrap_or(&self.payoffs))?,
        ];
        repeated(Self::NAME, [moves, second_moves], payoffs, self.repetition())
    }
}

fn move_names(setting: &str, list: &str) -> Result<Vec<String>, Refusal> {
    let mut seen = std::collections::HashSet::new();
    list.split('/')
        .map(|name| match name.trim() {
            "" => Err(Refusal::of(setting, "a move has no name")),
            name if name.contains(char::is_control) => {
                Err(Refusal::of(setting, "a name has a control character"))
            }
            name if seen.insert(text::normalise(name)) => Ok(name.to_owned()),
            name => Err(Refusal::of(setting, format!("`{name}` is there twice"))),
        })
        .collect()
}

fn symmetric(
    tag: &'static str,
    moves: &[&str],
    payoffs: Vec<f64>,
    repetition: Repetition,
) -> Result<Box<dyn Game>, Refusal> {
    let moves: Vec<String> = moves.iter().map(|&name| name.to_owned()).collect();
    repeated(tag, [moves.clone(), moves], [payoffs.clone(), payoffs], repetition)
}

fn repeated(
    tag: &'static str,
    moves: [Vec<String>; 2],
    payoffs: [Vec<f64>; 2],
    repetition: Repetition,
) -> Result<Box<dyn Game>, Refusal> {
    let matrix = Matrix::new(moves, payoffs, repetition).map_err(Refusal::new)?;
    Ok(Box::new(MatrixGame::new(tag, matrix)))
}
