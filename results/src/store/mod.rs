//! One league in one SQLite file.

mod connection;
mod error;
mod files;
mod league;
mod lock;
mod matches;
mod schema;
mod thinking;
mod ties;
mod wal;

pub use connection::Store;
pub use error::{Error, Problem};
pub use lock::FileLock;
