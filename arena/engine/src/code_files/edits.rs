//! Finds out whether a program that does not report its files reads one that has been edited.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::time::SystemTime;

use arena_portable::RealPath;
use arena_results::FileHashes;

use super::folders::own_files;
use super::watched_files::WatchedFiles;
use crate::sync::lock;
use crate::system;

const DEPTH: usize = 4;

/// The files near some code that have been written or replaced since a league began.
pub(crate) struct Edits {
    began: SystemTime,
    folders: BTreeSet<PathBuf>,
    /// They are looked for only once a program needs them.
    files: OnceLock<Vec<PathBuf>>,
    /// The system does not say who has opened a file, so one program is watched at a time.
    turn: Mutex<()>,
}

impl Edits {
    /// Those in the working folder, and in or beside each of `places`.
    pub(crate) fn since<'a>(league: &Path, places: impl Iterator<Item = &'a Path>) -> Self {
        let began = league.metadata().and_then(|it| it.created()).unwrap_or(SystemTime::UNIX_EPOCH);
        let places = places.chain([Path::new(".")]).flat_map(Path::real_path);
        let folders = places
            .filter_map(|it| if it.is_dir() { Some(it) } else { Some(it.parent()?.into()) })
            .collect();
        Self { began, folders, files: OnceLock::new(), turn: Mutex::new(()) }
    }

    fn files(&self) -> &[PathBuf] {
        let is_edited =
            |path: &PathBuf| arena_portable::changed_at(path).is_ok_and(|time| time > self.began);
        let near = self.folders.iter().flat_map(|folder| own_files(folder, DEPTH));
        self.files.get_or_init(|| near.filter(is_edited).collect())
    }

    /// Runs `play`, and tells whether that read one of them which the `earlier` hashes do not cover. Any such
    /// file is among the program's `own` from now on.
    pub(crate) fn watch<T>(
        &self,
        own: Option<&WatchedFiles>,
        earlier: Option<&FileHashes>,
        play: impl FnOnce() -> T,
    ) -> (T, bool) {
        let Some(own) = own.filter(|_| !self.files().is_empty()) else { return (play(), false) };
        let (_turn, mut outcome) = (lock(&self.turn), None);
        let read = system::read_during(self.files(), || outcome = Some(play()));
        let is_new = |name: &String| earlier.is_none_or(|known| !known.contains_key(name));
        (outcome.expect("it has played"), own.note_read(read).keys().any(is_new))
    }
}
