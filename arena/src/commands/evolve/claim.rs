//! Keeps two evolutions from writing one bot file.

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::output;

/// The right to write a bot file. Each save replaces that file, so the lock is on one beside it.
/// The kernel lets go when we die, and a lock file that a kill leaves behind holds up nobody.
pub(super) struct Claim {
    pub(super) path: PathBuf,
    _lock: File,
}

impl Claim {
    pub(super) fn new(path: PathBuf) -> Result<Self> {
        output::make_room(&path)?;
        match lock(&lock_path(&path)) {
            Ok(lock) => Ok(Self { path, _lock: lock }),
            Err(TryLockError::WouldBlock) => {
                Err(Error::input("another arena is evolving into this file").at(path.display()))
            }
            Err(TryLockError::Error(error)) => Err(Error::input(error).at(path.display())),
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        fs::remove_file(lock_path(&self.path)).ok();
    }
}

fn lock_path(bot_file: &Path) -> PathBuf {
    bot_file.with_added_extension("lock")
}

fn lock(path: &Path) -> Result<File, TryLockError> {
    loop {
        let file = File::options().append(true).create(true).open(path);
        let file = file.map_err(TryLockError::Error)?;
        file.try_lock()?;
        // Its last holder may have removed it since it was opened here.
        if is_at(&file, path).map_err(TryLockError::Error)? {
            return Ok(file);
        }
    }
}

fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    match path.metadata() {
        Ok(found) => Ok(found.ino() == file.metadata()?.ino()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(error),
    }
}
