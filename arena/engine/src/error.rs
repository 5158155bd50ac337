//! Why work stops early.

use std::fmt::Display;
use std::io;
use std::path::PathBuf;

use arena_core::Seed;
use arena_core::game_code::GameFailure;
use arena_core::params::Refusal;
use arena_core::referee::{Abort, Stop};
use arena_results::{Budget, MatchId, Problem, contest, render};
use serde::{Deserialize, Serialize};

use crate::remote::Forecast;

/// A result whose error is the engine's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why work stops early. A bot's fault is a result, and never one of these.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The user must change something.
    #[error("{0}")]
    Input(String),
    /// Something outside the user's input went wrong.
    #[error("{0}")]
    Failure(String),
    /// An outside game has failed. No bot is blamed, and what was stored is safe.
    #[error("the game failed: {}", .0.what)]
    Game(Box<GameError>),
    /// Under `--trust`, a match of this bot went otherwise when it was played again cleanly.
    #[error(
        "{0} played a match differently under --trust than in a clean process. It keeps something between \
         matches, takes chance from outside its seed, or was disturbed by another bot. No match that was \
         played on trust counts; go on without --trust"
    )]
    BrokenTrust(String),
    /// A league has a remote bot, and nothing to stop its spending. Nothing has been paid or stored.
    #[error(
        "a league with a remote bot needs a cap, and this one would make about {} calls. Give one such as \
         --budget {}, and perhaps fewer --cycles",
        render::amount(.0.calls().round()),
        .0.ample_budget()
    )]
    NeedsBudget(Box<Forecast>),
    /// The next move might pass the budget. All that was paid for is kept.
    #[error("the budget of {} is used up", .0.in_words())]
    OverBudget(Budget),
    /// The work was [cancelled](crate::Cancel). What it had stored is safe.
    #[error("interrupted")]
    Cancelled,
    /// A person quit the match, or nobody reads the output any more. Nothing is wrong.
    #[error("the user has left")]
    Left,
}

/// What an outside game has done wrong.
#[derive(Debug, Serialize, Deserialize)]
pub struct GameError {
    /// In a sentence, which may hold the game's own text.
    pub what: String,
    /// The end of what it printed, such as a traceback.
    pub output: String,
    /// How to see it again.
    #[serde(skip)]
    pub repeat: Repeat,
    /// The seed of the first seat in the match, which no other match has.
    pub(crate) first_seed: Option<Seed>,
}

/// What makes a game fail again.
#[derive(Debug, Default)]
pub enum Repeat {
    /// Doing the same work.
    #[default]
    Same,
    /// Doing it with this seed.
    WithSeed(u64),
    /// Playing this match of the league in that file.
    Match(PathBuf, MatchId),
}

impl Error {
    /// Says how to repeat it, if it is a game's failure.
    pub fn repeated_by(mut self, repeat: Repeat) -> Self {
        if let Self::Game(error) = &mut self {
            error.repeat = repeat;
        }
        self
    }

    /// Bad input.
    pub fn input(reason: impl Display) -> Self {
        Self::Input(without_error_numbers(&reason.to_string()))
    }

    /// "cannot `doing`: `reason`".
    pub fn failure(doing: &str, reason: impl Display) -> Self {
        Self::Failure(without_error_numbers(&format!("cannot {doing}: {reason}")))
    }

    /// Says where bad input came from.
    pub fn at(self, place: impl Display) -> Self {
        match self {
            Self::Input(reason) => Self::Input(format!("{place}: {reason}")),
            other => other,
        }
    }
}

/// Whether the host has no room left, on a disk or in memory. No file of a user's is then to blame.
pub(crate) fn is_shortage(error: &io::Error) -> bool {
    use io::ErrorKind::{
        FileTooLarge, OutOfMemory, QuotaExceeded, ReadOnlyFilesystem, StorageFull,
    };
    matches!(
        error.kind(),
        StorageFull | QuotaExceeded | FileTooLarge | ReadOnlyFilesystem | OutOfMemory
    )
}

/// The standard library follows a system error's words with " (os error 2)".
fn without_error_numbers(text: &str) -> String {
    let mut parts = text.split(" (os error ");
    let first = parts.next().unwrap_or_default();
    let rests = parts.map(|part| part.split_once(')').map_or(part, |(_, rest)| rest));
    [first].into_iter().chain(rests).collect()
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::input(refusal)
    }
}

impl From<arena_results::Error> for Error {
    fn from(error: arena_results::Error) -> Self {
        let reason = without_error_numbers(&error.to_string());
        match error.problem {
            Problem::Storage(_) => Self::Failure(reason),
            Problem::Open(cause) if is_shortage(&cause) => Self::Failure(reason),
            _ => Self::Input(reason),
        }
    }
}

impl From<contest::Error> for Error {
    fn from(error: contest::Error) -> Self {
        match error {
            contest::Error::Denied(_, reason) => Self::Input(reason),
            other => Self::Failure(without_error_numbers(&other.to_string())),
        }
    }
}

impl From<Error> for Abort {
    fn from(error: Error) -> Self {
        Self::new(error)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Abort(error.into())
    }
}

impl From<Abort> for Error {
    fn from(abort: Abort) -> Self {
        abort.downcast().unwrap_or_else(|other| match other.downcast() {
            Ok(GameFailure { what, output }) => Self::Game(Box::new(GameError {
                what,
                output,
                repeat: Repeat::Same,
                first_seed: None,
            })),
            Err(other) => Self::Failure(other.to_string()),
        })
    }
}
