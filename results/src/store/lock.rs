//! Keeps a league to one writer, by `flock` on a file beside it that names the writer's machine.
//!
//! The database itself cannot carry the lock: on NFS and macOS `flock` collides with SQLite's own
//! locks, and SQLite releases any `fcntl` lock that its process holds on the file.

use std::fs::{self, File, Metadata, TryLockError};
use std::io::{Read, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::error::Problem;
use super::wal::beside;

pub(super) const SUFFIX: &str = "-lock";

/// Holds a file that exists only for this. The kernel releases it when we die, so a file that a kill
/// leaves behind is in nobody's way.
pub struct FileLock {
    file: File,
    path: PathBuf,
}

impl FileLock {
    /// Creates the file if need be, and never waits for another writer.
    pub fn take(path: PathBuf) -> Result<Self, TryLockError> {
        const MOST_WAITS: u32 = 1000;
        let mut waits = 0;
        loop {
            let file = File::options().create(true).append(true).open(&path);
            let mut file = file.map_err(TryLockError::Error)?;
            match file.try_lock() {
                // A server holds it shared for an instant, to see whether anybody writes.
                Err(TryLockError::WouldBlock)
                    if waits < MOST_WAITS && file.try_lock_shared().is_ok() =>
                {
                    waits += 1;
                    drop(file);
                    std::thread::sleep(std::time::Duration::from_millis(1));
                    continue;
                }
                locked => locked?,
            }
            // The last holder may have removed it since we opened it.
            if is_at(&file.metadata().map_err(TryLockError::Error)?, &path) {
                file.set_len(0).and_then(|()| file.write_all(this_machine().as_bytes())).ok();
                return Ok(Self { file, path });
            }
        }
    }

    pub(super) fn of_league(database: &Path) -> Result<Self, Problem> {
        Self::take(beside(database, SUFFIX)).map_err(|error| match error {
            TryLockError::WouldBlock => Problem::InUse,
            TryLockError::Error(error) => error.into(),
        })
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        if self.file.metadata().is_ok_and(|file| is_at(&file, &self.path)) {
            fs::remove_file(&self.path).ok();
        }
    }
}

/// The machine that is writing `database`, or was until it was killed, unless that is this one.
pub(super) fn other_machine(database: &Path) -> Option<String> {
    const LONGEST_NAME: u64 = 255;
    let path = Some(beside(database, SUFFIX)).filter(|path| path.is_file())?;
    let mut name = String::new();
    File::open(path).ok()?.take(LONGEST_NAME).read_to_string(&mut name).ok()?;
    (!name.is_empty() && name != this_machine()).then_some(name)
}

fn this_machine() -> String {
    nix::unistd::gethostname().unwrap_or_default().to_string_lossy().into_owned()
}

/// Whether `path` still leads to `file`.
pub(super) fn is_at(file: &Metadata, path: &Path) -> bool {
    path.metadata().is_ok_and(|now| (now.dev(), now.ino()) == (file.dev(), file.ino()))
}
