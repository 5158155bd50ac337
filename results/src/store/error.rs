//! What can go wrong with a league database.

use std::path::PathBuf;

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

/// What is wrong with a league database.
#[derive(Debug, thiserror::Error)]
pub enum Problem {
    /// The file cannot be opened.
    #[error("{0}")]
    Open(std::io::Error),
    /// It is some other kind of file.
    #[error("this is not a league database")]
    NotALeague,
    /// It was written in a later format.
    #[error("this league is in format {0}, which needs a newer arena")]
    Newer(i32),
    /// Another process is writing it.
    #[error("another arena is playing this league; `arena show` can read it meanwhile")]
    InUse,
    /// Its contents make no sense.
    #[error("this league database is damaged ({0})")]
    Damaged(String),
    /// Reading or writing failed, as on a full disk.
    #[error("{0}")]
    Storage(rusqlite::Error),
}

impl From<rusqlite::Error> for Problem {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => Self::NotALeague,
            // `Unknown` is SQLite's code for a missing table or column.
            None | Some(ErrorCode::DatabaseCorrupt | ErrorCode::Unknown) => {
                Self::Damaged(error.to_string())
            }
            Some(_) => Self::Storage(error),
        }
    }
}
