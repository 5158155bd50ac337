//! Why work stops early.

use std::fmt::Display;
use std::io::ErrorKind;

use arena_core::params::Refusal;
use arena_core::referee::{Abort, Stop};
use arena_results::Problem;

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
    /// The work was [cancelled](crate::Cancel). What it had stored is safe.
    #[error("interrupted")]
    Cancelled,
    /// A person quit the match, or nobody reads the output any more. Nothing is wrong.
    #[error("the user has left")]
    Left,
}

impl Error {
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
            Problem::Open(cause) if cause.kind() == ErrorKind::StorageFull => Self::Failure(reason),
            _ => Self::Input(reason),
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
        abort.downcast().unwrap_or_else(|other| Self::Failure(other.to_string()))
    }
}
