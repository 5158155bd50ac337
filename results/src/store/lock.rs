//! Keeps a league to one writer, by a lock on a file beside it.
//!
//! The database itself cannot carry the lock: on NFS and macOS `flock` collides with SQLite's own
//! locks, and SQLite releases any `fcntl` lock that its process holds on the file.

use std::fs::TryLockError;
use std::path::{Path, PathBuf};

use arena_portable::FileLock;

use super::error::Problem;
use super::wal::beside;

pub(super) fn path(database: &Path) -> PathBuf {
    beside(database, "-lock")
}

pub(super) fn take(database: &Path) -> Result<FileLock, Problem> {
    FileLock::take(path(database)).map_err(|error| match error {
        TryLockError::WouldBlock => Problem::InUse,
        TryLockError::Error(error) => error.into(),
    })
}
