//! A copy of a submission's folder in which its bot may write, with a temporary folder beside it.
//!
//! Every file of the copy is given one old time. Whatever has another time, or is another file, has been
//! touched since, and is put back. A confined bot cannot set times.

use std::collections::HashMap;
use std::fs::{self, FileTimes, Metadata};
use std::io::{self, ErrorKind};
use std::path::{MAIN_SEPARATOR as SLASH, Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use arena_core::referee::{Fault, FaultKind};
use arena_portable::{FileId, FileLock};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::sync::lock;

const MOST_FILES: u64 = 1000;

/// A day in 2001.
const UNTOUCHED: Duration = Duration::from_secs(1_000_000_000);

/// What a bot had done in its workspace.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Touched {
    Nothing,
    /// It had only made files of its own.
    Additions,
    /// It had changed or removed some of those that it was given, which a template may have mapped.
    Originals,
}

#[derive(Debug)]
pub(crate) struct Workspace {
    /// It tells that the folder is in use.
    _lock: FileLock,
    folder: TempDir,
    original: PathBuf,
    /// The identity and the length of each path, as it was copied.
    copied: Mutex<HashMap<PathBuf, (Option<FileId>, u64)>>,
}

impl Workspace {
    /// What a confined bot may add in one match.
    pub(crate) const MOST_MIB: u64 = 64;

    /// A copy of `original`, in a new folder within `parent`.
    pub(crate) fn new(original: &Path, parent: &Path) -> io::Result<Self> {
        fs::create_dir_all(parent)?;
        let folder = TempDir::with_prefix_in("", parent)?;
        let lock = FileLock::take(folder.path().join("lock"))?;
        let workspace =
            Self { folder, _lock: lock, original: original.into(), copied: Mutex::default() };
        workspace.fill().map(|_| workspace)
    }

    /// Removes those in `parent` that a killed arena has left.
    pub(crate) fn sweep(parent: &Path) {
        for folder in parent.read_dir().into_iter().flatten().flatten() {
            // One that is being made has no lock yet, and no copy.
            if folder.path().join("bot").exists()
                && FileLock::held(&folder.path().join("lock")).is_none()
            {
                fs::remove_dir_all(folder.path()).ok();
            }
        }
    }

    /// The copy, and the temporary folder.
    pub(crate) fn folders(&self) -> [PathBuf; 2] {
        ["bot", "tmp"].map(|name| self.folder.path().join(name))
    }

    /// Where `path` is in the copy, if it is in the original.
    pub(crate) fn relocate(&self, path: &Path) -> PathBuf {
        let [copy, _] = self.folders();
        path.strip_prefix(&self.original).map_or(path.into(), |inner| copy.join(inner))
    }

    /// Takes this place out of `text`, since it differs each time and means nothing to the bot's author.
    pub(crate) fn hide(&self, text: &str) -> String {
        let place = self.folder.path().to_string_lossy();
        text.replace(&format!("{place}{SLASH}bot{SLASH}"), "")
            .replace(&format!("{place}{SLASH}bot"), ".")
            .replace(&format!("{place}{SLASH}"), "")
    }

    /// Fails if the bot has added too much, or has made a folder in which that cannot be told.
    pub(crate) fn require_room(&self) -> Result<(), Fault> {
        let copied = lock(&self.copied);
        let (mut files, mut bytes) = (0, 0_u64);
        for entry in self.folders().iter().flat_map(WalkDir::new) {
            match entry.and_then(|entry| Ok((copied.get(entry.path()), entry.metadata()?))) {
                Ok((Some(&(_, length)), file)) => bytes += file.len().saturating_sub(length),
                Ok((None, file)) => (files, bytes) = (files + 1, bytes + file.len()),
                Err(why) if why.io_error().is_some_and(|it| it.kind() == ErrorKind::NotFound) => {}
                Err(_) => files += MOST_FILES + 1,
            }
            if files > MOST_FILES || bytes > Self::MOST_MIB << 20 {
                let detail =
                    format!("it wrote more than {} MiB or {MOST_FILES} files", Self::MOST_MIB);
                return Err(Fault::new(FaultKind::Memory, detail));
            }
        }
        Ok(())
    }

    /// Undoes all that the bot has done. It must not be running.
    pub(crate) fn restore(&self) -> io::Result<Touched> {
        let copied = lock(&self.copied);
        let (mut waiting, mut unwanted, mut is_touched) =
            (Vec::from(self.folders()), Vec::new(), false);
        while let Some(path) = waiting.pop() {
            let file = path.symlink_metadata()?;
            let is_ours = copied.get(&path).is_some_and(|it| it.0 == identity(&path, &file));
            let is_untouched = is_ours && self.is_as_copied(&path, &file);
            is_touched |= !is_untouched;
            if file.is_dir() {
                if !is_untouched {
                    arena_portable::mark_runnable(&path, true)?;
                }
                waiting.extend(path.read_dir()?.flatten().map(|entry| entry.path()));
            }
            if !(is_untouched || is_ours && file.is_dir() && self.original_of(&path).is_dir()) {
                unwanted.push((path, file.is_dir()));
            }
        }
        drop(copied);
        for (path, is_folder) in unwanted.into_iter().rev() {
            if is_folder { fs::remove_dir_all(path) } else { fs::remove_file(path) }?;
        }
        if is_touched { self.fill() } else { Ok(Touched::Nothing) }
    }

    fn is_as_copied(&self, path: &Path, file: &Metadata) -> bool {
        match file.is_symlink() {
            true => path.read_link().ok() == self.original_of(path).read_link().ok(),
            false => file.modified().ok() == Some(UNIX_EPOCH + UNTOUCHED),
        }
    }

    /// The temporary folder stands for the original's own, since both are kept.
    fn original_of(&self, path: &Path) -> PathBuf {
        let inner = path.strip_prefix(self.folder.path()).unwrap_or(path);
        self.original.join(PathBuf::from_iter(inner.components().skip(1)))
    }

    /// Copies what is missing, and notes how all of it is.
    fn fill(&self) -> io::Result<Touched> {
        let [_, temporary] = self.folders();
        fs::create_dir_all(&temporary)?;
        let (mut paths, mut touched) = (vec![temporary], Touched::Additions);
        for entry in WalkDir::new(&self.original) {
            let entry = entry?;
            let (kind, path) = (entry.file_type(), self.relocate(entry.path()));
            if path.symlink_metadata().is_err() {
                touched = Touched::Originals;
                match kind {
                    _ if kind.is_dir() => fs::create_dir(&path)?,
                    _ if kind.is_symlink() => {
                        arena_portable::symlink(&entry.path().read_link()?, &path)?
                    }
                    _ => _ = fs::copy(entry.path(), &path)?,
                }
            }
            paths.push(path);
        }
        // Reading a file moves its time of access only forwards, so that cannot carry a message either.
        let far_ahead = SystemTime::now() + UNTOUCHED / 10;
        let times = FileTimes::new().set_modified(UNIX_EPOCH + UNTOUCHED).set_accessed(far_ahead);
        let mut copied = lock(&self.copied);
        for path in paths {
            let file = path.symlink_metadata()?;
            if !self.is_as_copied(&path, &file) {
                arena_portable::set_times(&path, times)?;
            }
            copied.insert(path.clone(), (identity(&path, &file), file.len()));
        }
        Ok(touched)
    }
}

/// A link has none, since it is known by where it leads.
fn identity(path: &Path, file: &Metadata) -> Option<FileId> {
    (!file.is_symlink()).then(|| FileId::at(path).ok())?
}
