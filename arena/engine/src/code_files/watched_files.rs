//! Notices that the files from which a bot or game runs have gone or changed while it plays.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::error::{Error, Result};

/// Hashes of a bot's or a game's code. Leagues store them, so what each covers must never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fingerprint {
    /// Of the files that the user named.
    pub(crate) named: blake3::Hash,
    /// Of its other files, which leagues of release 0.1 have no hash of.
    pub(crate) others: Option<blake3::Hash>,
}

#[derive(Default)]
pub(super) struct WatchedFiles(Vec<(PathBuf, Option<Pinned>)>);

struct Pinned {
    stamp: Stamp,
    hash: blake3::Hash,
}

/// A file's length, and when it was last written.
type Stamp = (u64, SystemTime);

impl WatchedFiles {
    /// Watches only that it is there. The bot may write to it.
    pub(super) fn require(&mut self, path: &Path) {
        self.0.push((path.to_owned(), None));
    }

    /// Watches its contents, and returns their hash.
    pub(super) fn pin(&mut self, path: &Path) -> io::Result<blake3::Hash> {
        let (stamp, hash) = (stamp(path)?, hash_file(path)?);
        self.0.push((path.to_owned(), Some(Pinned { stamp, hash })));
        Ok(hash)
    }

    pub(super) fn verify(&self) -> Result<()> {
        for (path, contents) in &self.0 {
            let check = || match (stamp(path)?, contents) {
                (now, Some(then)) if now != then.stamp && hash_file(path)? != then.hash => {
                    Err(io::Error::other("it has changed since the run began"))
                }
                _ => Ok(()),
            };
            check()
                .map_err(|why| Error::failure(&format!("go on with {}", path.display()), why))?;
        }
        Ok(())
    }
}

fn stamp(path: &Path) -> io::Result<Stamp> {
    let metadata = path.metadata()?;
    Ok((metadata.len(), metadata.modified()?))
}

pub(super) fn hash_file(path: &Path) -> io::Result<blake3::Hash> {
    Ok(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize())
}
