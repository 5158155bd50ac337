//! One league in one SQLite file.

mod aliases;
mod columns;
mod connection;
mod database_file;
mod error;
mod files;
mod ladder;
mod league;
mod lock;
mod log_mark;
mod matches;
mod notes;
mod places;
mod schema;
mod thinking;
mod ties;
mod tracks;
mod wal;

pub use aliases::alias;
pub use connection::Store;
pub use error::{Error, Problem};
pub use ladder::{OwnMatch, PastScores, Setback};
