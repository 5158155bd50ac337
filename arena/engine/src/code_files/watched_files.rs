//! Knows the files that a bot or game runs from or has read, and notices when they change.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::time::SystemTime;

use arena_portable::{RealPath, paths};
use arena_results::{FileHashes, Store};
use serde::Deserialize;

use crate::error::{Error, Result};
use crate::files;
use crate::sync::lock;
use crate::system::Grant;

/// Those past this number are left to the matches that are played again on resuming.
pub(super) const MOST_FILES: usize = 20_000;

/// Hashes of a bot's or a game's code. Leagues store them, so what each covers must never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fingerprint {
    /// Of the files that the user named.
    pub(crate) named: blake3::Hash,
    /// Of the libraries that a library brings along.
    pub(crate) others: Option<blake3::Hash>,
}

/// What a program says that it has opened, by absolute paths.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct FileReport {
    pub(super) code: Vec<PathBuf>,
    pub(super) read: Vec<PathBuf>,
    pub(super) written: Vec<PathBuf>,
}

pub(crate) struct WatchedFiles {
    /// Where the program runs. It is empty if it has no folder of its own.
    folder: PathBuf,
    since: SystemTime,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    pinned: BTreeMap<PathBuf, Pinned>,
    /// Its logs and the like, which say nothing of what it is.
    ignored: HashSet<PathBuf>,
    /// Those whose contents a stored league has shown that it knows.
    proven: BTreeSet<PathBuf>,
    version: u64,
}

struct Pinned {
    stamp: Stamp,
    hash: blake3::Hash,
    role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// The fingerprint covers it.
    Named,
    Code,
    Data,
}

/// A file's length, and when it was last written.
type Stamp = (u64, SystemTime);

impl WatchedFiles {
    pub(super) fn new(folder: &Path) -> Self {
        let folder = folder.real_path().unwrap_or_else(|_| folder.into());
        Self { folder, since: SystemTime::now(), known: Mutex::default() }
    }

    /// Watches a file that the fingerprint covers, and returns its hash.
    pub(super) fn pin(&self, path: &Path) -> Result<blake3::Hash> {
        let pinned =
            Pinned::of(path, Role::Named).map_err(|why| Error::input(why).at(path.display()))?;
        let (hash, mut known) = (pinned.hash, self.lock());
        known.ignored.extend(path.real_path());
        known.pinned.insert(path.into(), pinned);
        Ok(hash)
    }

    /// Takes in what it has opened. A file that has been written since the run began is not its own.
    pub(crate) fn note(&self, report: &FileReport) {
        let mut known = self.lock();
        for path in &report.written {
            if known.pinned.get(path).is_some_and(|pinned| pinned.role != Role::Named) {
                known.pinned.remove(path);
                known.version += 1;
            }
            if known.ignored.len() < MOST_FILES {
                known.ignored.insert(path.clone());
            }
        }
        let roles = [(&report.code, Role::Code), (&report.read, Role::Data)];
        for (path, role) in
            roles.iter().flat_map(|(paths, role)| paths.iter().map(move |it| (it, *role)))
        {
            let is_new = !known.pinned.contains_key(path) && !known.ignored.contains(path);
            let is_fresh = |(_, written): Stamp| (self.since..SystemTime::now()).contains(&written);
            if is_new
                && known.pinned.len() < MOST_FILES
                && is_ordinary(path)
                && path.is_file()
                && !stamp(path).is_ok_and(is_fresh)
                && !Store::is_league(path)
                && let Ok(pinned) = Pinned::of(path, role)
            {
                known.pinned.insert(path.clone(), pinned);
                known.version += 1;
            }
        }
    }

    /// It grows whenever [`Self::hashes`] changes.
    pub(crate) fn version(&self) -> u64 {
        self.lock().version
    }

    /// Of the files that the fingerprint does not cover, as each was when it was first read.
    pub(crate) fn hashes(&self) -> FileHashes {
        let key = |path: &Path| {
            path.strip_prefix(&self.folder).map_or(path.to_string_lossy().into(), paths::slashed)
        };
        let known = self.lock();
        let others = known.pinned.iter().filter(|(_, pinned)| pinned.role != Role::Named);
        others.map(|(path, pinned)| (key(path), pinned.hash.to_string())).collect()
    }

    /// Watches these files from now on, and returns the hashes of those that are its own.
    pub(super) fn note_read(&self, read: Vec<PathBuf>) -> FileHashes {
        let wanted = HashSet::<PathBuf>::from_iter(read.clone());
        self.note(&FileReport { read, ..FileReport::default() });
        let mut hashes = self.hashes();
        hashes.retain(|path, _| wanted.contains(&self.folder.join(path)));
        hashes
    }

    /// Whether the files of `earlier` hashes are still so. It watches them from now on. One outside its
    /// folder may be missing, as a package is that has been installed elsewhere.
    pub(crate) fn agree_with(&self, earlier: &FileHashes) -> bool {
        let now = self.note_read(earlier.keys().map(|path| self.folder.join(path)).collect());
        let same = now.iter().filter(|&(path, hash)| earlier.get(path) == Some(hash));
        self.lock().proven.extend(same.map(|(path, _)| self.folder.join(path)));
        earlier.iter().all(|(path, hash)| match now.get(path) {
            Some(own) => own == hash,
            None => paths::stored(path).has_root() || self.folder.join(path).exists(),
        })
    }

    /// For the files that [`Self::agree_with`] has found unchanged. Whoever wrote their hashes knows what is in
    /// them, so they hold nothing to keep from that league's code. Python lists the folder of a module.
    pub(crate) fn proven_grants(&self) -> Vec<Grant> {
        let proven = self.lock().proven.clone();
        let modules = proven.iter().filter(|path| files::has_extension(path, "py"));
        let folders =
            BTreeSet::from_iter(modules.filter_map(|module| module.parent()).map(PathBuf::from));
        folders.into_iter().map(Grant::List).chain(proven.into_iter().map(Grant::Read)).collect()
    }

    /// Fails if its folder or any of its code has gone or changed.
    pub(crate) fn verify_code(&self) -> Result<()> {
        self.folder.join(".").metadata().map_err(|why| cannot_go_on(&self.folder, why))?;
        self.verify_those(|role| role != Role::Data)
    }

    /// The same for what it has read. It may not yet have said that it writes such a file, so this is for
    /// the end of a run.
    pub(crate) fn verify_data(&self) -> Result<()> {
        self.verify_those(|role| role == Role::Data)
    }

    fn verify_those(&self, is_wanted: fn(Role) -> bool) -> Result<()> {
        for (path, then) in self.lock().pinned.iter().filter(|(_, pinned)| is_wanted(pinned.role)) {
            let check = || match stamp(path)? == then.stamp || hash_file(path)? == then.hash {
                true => Ok(()),
                false => Err(io::Error::other("it has changed since the run began")),
            };
            check().map_err(|why| cannot_go_on(path, why))?;
        }
        Ok(())
    }

    fn lock(&self) -> MutexGuard<'_, Known> {
        lock(&self.known)
    }
}

impl Pinned {
    fn of(path: &Path, role: Role) -> io::Result<Self> {
        Ok(Self { stamp: stamp(path)?, hash: hash_file(path)?, role })
    }
}

fn cannot_go_on(path: &Path, why: io::Error) -> Error {
    Error::failure(&format!("go on with {}", path.display()), why)
}

/// Devices, pipes and what the kernel tells of a process are no part of a program.
pub(super) fn is_ordinary(path: &Path) -> bool {
    !["/dev", "/proc", "/sys"].iter().any(|root| path.starts_with(root))
        || path.starts_with("/dev/shm")
}

fn stamp(path: &Path) -> io::Result<Stamp> {
    let metadata = path.metadata()?;
    Ok((metadata.len(), metadata.modified()?))
}

pub(super) fn hash_file(path: &Path) -> io::Result<blake3::Hash> {
    Ok(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize())
}
