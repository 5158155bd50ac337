//! What can go wrong with a league database.

use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

/// A problem and the file that has it.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct Error {
    /// The database.
    pub path: PathBuf,
    /// What is wrong.
    pub problem: Problem,
}

impl Error {
    /// SQLite does not say why it cannot open a file, so a lack of descriptors is looked for here.
    pub(super) fn new(path: &Path, problem: Problem) -> Self {
        // A database twice, its log, the log's index and the lock.
        const FILES: usize = 5;
        let problem = match problem {
            Problem::Open(_) | Problem::Storage(_)
                if arena_portable::is_out_of_descriptors::<FILES>() =>
            {
                Problem::Storage("not opened: the arena has too many open files (ulimit -n)".into())
            }
            other => other,
        };
        Self { path: path.to_owned(), problem }
    }
}

/// What is wrong with a league database.
#[derive(Debug, thiserror::Error)]
pub enum Problem {
    /// The file cannot be opened.
    #[error("{0}")]
    Open(#[from] std::io::Error),
    /// It is some other kind of file.
    #[error("this is not a league database")]
    NotALeague,
    /// It was written in a later format.
    #[error("this league is in format {0}, which needs a newer arena")]
    Newer(i32),
    /// It claims a format that no release has written.
    #[error("this league is in format {0}, which no arena has written")]
    UnknownFormat(i32),
    /// Another process is writing it.
    #[error("another arena is playing this league; `arena show` can read it meanwhile")]
    InUse,
    /// Its contents make no sense.
    #[error("this league database is damaged ({0})")]
    Damaged(String),
    /// Another score was asked of a league whose own score has decided who met whom.
    #[error("its ties were decided by --score {0}, so no other score can rank this league")]
    FixedScore(&'static str),
    /// A score was asked of a league whose matches have no luck for it.
    #[error(
        "its luck was not weighed for that score; only a league begun with --score {0} can be ranked by that score"
    )]
    NoLuck(&'static str),
    /// Reading or writing failed through no fault of the file, as on a full disk.
    #[error("{0}")]
    Storage(String),
}

impl From<rusqlite::Error> for Problem {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => Self::NotALeague,
            // `Unknown` is SQLite's code for a missing table or column.
            None | Some(ErrorCode::DatabaseCorrupt | ErrorCode::Unknown) => {
                Self::Damaged(error.to_string())
            }
            Some(_) => Self::Storage(error.to_string()),
        }
    }
}
