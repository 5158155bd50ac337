//! A league's file, which is open only while it is read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use arena_engine::Result;
use arena_results::{Problem, Store};

/// A reader that stayed connected would make a league that ends wait, and then copy its file. It would
/// also keep the log of a league that has been replaced.
pub(crate) struct LeagueFile {
    pub(crate) path: PathBuf,
    shows_names: bool,
}

impl LeagueFile {
    /// Unless it `shows_names`, students have aliases in it.
    pub(crate) fn new(path: &Path, shows_names: bool) -> Arc<Self> {
        Arc::new(Self { path: path.to_owned(), shows_names })
    }

    pub(crate) fn read<T>(&self, read: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        let store = Store::open(&self.path)?;
        read(&if self.shows_names { store } else { store.hiding_students()? })
    }

    /// Whether a league that is starting has yet to store anything in it.
    pub(crate) fn is_blank(&self) -> Result<bool> {
        Ok(Store::open_or_blank(&self.path)?.is_none())
    }

    /// One that is damaged, or of a later format, is a league too.
    pub(crate) fn is_league(&self) -> bool {
        Store::open(&self.path).err().is_none_or(|it| !matches!(it.problem, Problem::NotALeague))
    }
}
