//! Why a contest's registry does not do what it is asked.

/// The kinds of request that are turned down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Denial {
    /// It makes no sense.
    Invalid,
    /// It names something that is not there.
    Unknown,
    /// The contest, or what the request names, is not in a state for it.
    Conflict,
    /// It would pass a limit.
    OverLimit,
}

/// Why a contest's registry does not do what it is asked.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The reason is for whoever asked.
    #[error("{1}")]
    Denied(Denial, String),
    /// The registry cannot be read or written. The reason is for the organiser.
    #[error("cannot use the contest's registry: {0}")]
    Storage(#[from] rusqlite::Error),
    /// The same for another of the contest's files.
    #[error("cannot write in the contest's folder: {0}")]
    File(#[from] std::io::Error),
}

impl Denial {
    pub(super) fn because(self, reason: impl Into<String>) -> Error {
        Error::Denied(self, reason.into())
    }
}
