//! A lock between processes, on a file that names the holder's machine.

use std::fs::{self, File, Metadata, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::{FileId, os};

/// Holds a file that exists only for this. The kernel releases it when we die, so a file that a kill
/// leaves behind is in nobody's way.
#[derive(Debug)]
pub struct FileLock {
    _file: File,
    id: FileId,
    path: PathBuf,
}

impl FileLock {
    /// Creates the file if need be, and never waits for another writer.
    pub fn take(path: PathBuf) -> Result<Self, TryLockError> {
        const MOST_WAITS: u32 = 1000;
        let mut waits = 0;
        loop {
            let may_wait = waits < MOST_WAITS;
            match File::options().create(true).truncate(false).read(true).write(true).open(&path) {
                // The last holder is removing it.
                Err(error) if may_wait && os::is_held_open(&error) => {}
                Err(error) => return Err(TryLockError::Error(error)),
                Ok(mut file) => match os::try_lock(&file) {
                    // A server holds it shared for an instant, to see whether anybody writes.
                    Err(TryLockError::WouldBlock) if may_wait && !os::is_locked(&file) => {}
                    Err(error) => return Err(error),
                    Ok(()) => {
                        let id = FileId::of(&file).map_err(TryLockError::Error)?;
                        // The last holder may have removed it since we opened it.
                        if id.is_at(&path) {
                            let name = os::machine_name();
                            file.set_len(0).and_then(|()| file.write_all(name.as_bytes())).ok();
                            return Ok(Self { _file: file, id, path });
                        }
                        continue;
                    }
                },
            }
            waits += 1;
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// The lock's file, while somebody holds it. Each holder writes it once, as it starts.
    pub fn held(path: &Path) -> Option<(FileId, Metadata)> {
        let file = open(path).filter(os::is_locked)?;
        FileId::of(&file).ok().zip(file.metadata().ok())
    }

    /// The machine that holds the lock, or did until it was killed, unless that is this one.
    pub fn other_machine(path: &Path) -> Option<String> {
        const LONGEST_NAME: u64 = 255;
        let mut name = String::new();
        open(path)?.take(LONGEST_NAME).read_to_string(&mut name).ok()?;
        (!name.is_empty() && name != os::machine_name()).then_some(name)
    }
}

/// Opening a pipe would wait for a writer.
fn open(path: &Path) -> Option<File> {
    File::open(Some(path).filter(|path| path.is_file())?).ok()
}

impl Drop for FileLock {
    fn drop(&mut self) {
        if self.id.is_at(&self.path) {
            fs::remove_file(&self.path).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_keeps_out_other_locks_and_no_reader() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        let lock = FileLock::take(path.clone()).unwrap();
        assert!(matches!(FileLock::take(path.clone()), Err(TryLockError::WouldBlock)));
        assert_eq!(fs::read_to_string(&path).unwrap(), os::machine_name());
        assert!(FileLock::held(&path).is_some());
        drop(lock);
        assert!(!path.exists());
        // As a kill leaves it.
        fs::write(&path, "elsewhere").unwrap();
        assert!(FileLock::held(&path).is_none());
        assert_eq!(FileLock::other_machine(&path).as_deref(), Some("elsewhere"));
        assert!(FileLock::take(path).is_ok());
    }
}
