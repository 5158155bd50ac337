//! Why a command stops early, and the exit status of each reason.

use std::fmt::Display;
use std::process::ExitCode;

use arena_games::params::Refusal;
use arena_games::referee::{Abort, Stop};
use arena_results::Problem;

use crate::{interrupt, output};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    /// The user must change something.
    #[error("{0}")]
    Input(String),
    /// Something outside the user's input went wrong.
    #[error("{0}")]
    Failure(String),
    #[error("interrupted")]
    Interrupted,
    /// The reader closed the output, or the person quit the match. Nothing is wrong.
    #[error("the user has left")]
    Left,
    /// The command did its work and has printed an answer, which scripts read from this exit
    /// status.
    #[error("exit status {0}")]
    Status(u8),
}

impl Error {
    pub(crate) fn input(reason: impl Display) -> Self {
        Self::Input(reason.to_string())
    }

    pub(crate) fn failure(doing: &str, reason: impl Display) -> Self {
        Self::Failure(format!("cannot {doing}: {reason}"))
    }

    /// Says where bad input came from.
    pub(crate) fn at(self, place: impl Display) -> Self {
        match self {
            Self::Input(reason) => Self::Input(format!("{place}: {reason}")),
            other => other,
        }
    }

    pub(crate) fn report(self) -> ExitCode {
        let status = match self {
            Self::Left => return ExitCode::SUCCESS,
            Self::Interrupted => return ExitCode::from(interrupt::EXIT_STATUS),
            Self::Status(status) => return ExitCode::from(status),
            Self::Input(_) => 2,
            Self::Failure(_) => 1,
        };
        output::note(format_args!("error: {self}"));
        ExitCode::from(status)
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::input(refusal)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Abort::new(error).into()
    }
}

impl From<Abort> for Error {
    fn from(abort: Abort) -> Self {
        abort.downcast().unwrap_or_else(|other| Self::Failure(other.to_string()))
    }
}

impl From<arena_results::Error> for Error {
    fn from(error: arena_results::Error) -> Self {
        match &error.problem {
            Problem::Storage(_) => Self::Failure(error.to_string()),
            Problem::Open(cause) if cause.kind() == std::io::ErrorKind::StorageFull => {
                Self::Failure(error.to_string())
            }
            _ => Self::input(error),
        }
    }
}
