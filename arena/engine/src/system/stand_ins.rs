//! What macOS and Windows have in place of Linux's extras. `docs/reference/platforms.md` lists the guarantees
//! that are weaker for it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tempfile::TempPath;

use super::Pipe;
use super::confinement::Confinement;
use super::keeper::Exit;

/// Runs `work`. It cannot be told which files that reads.
pub(crate) fn read_during(_: &[PathBuf], work: impl FnOnce()) -> Vec<PathBuf> {
    work();
    Vec::new()
}

/// A file that this process and its children can open for as long as this lives.
pub(crate) struct SharedFile {
    path: PathBuf,
    /// It removes the file, in the process that made it.
    _owned: Option<TempPath>,
}

impl SharedFile {
    /// One that starts with `contents`.
    pub(crate) fn writable(contents: &[u8]) -> io::Result<Self> {
        // Windows would add `.dll` to the name of a library that has no extension.
        let mut file = tempfile::Builder::new().prefix("arena-").suffix(".tmp").tempfile()?;
        file.write_all(contents)?;
        Ok(Self { path: file.path().to_owned(), _owned: Some(file.into_temp_path()) })
    }

    /// One that holds `contents`, and that nobody is to change.
    pub(crate) fn frozen(contents: &[u8]) -> io::Result<Self> {
        Self::writable(contents)
    }

    /// Another process's file.
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        Ok(Self { path: path.to_owned(), _owned: None })
    }

    pub(crate) fn path(&self) -> PathBuf {
        self.path.clone()
    }
}

/// The system is left to choose the cores.
pub(crate) struct SameCore;

impl SameCore {
    pub(crate) fn with(_: u32) -> Self {
        Self
    }

    pub(crate) fn resume(_: u32, _: bool) -> Self {
        Self
    }

    pub(crate) fn was_always_quick(&self) -> bool {
        false
    }

    pub(crate) fn begin_call(&mut self, _: Instant, _: bool) -> bool {
        false
    }

    pub(crate) fn note(&mut self, _: Duration) {}

    pub(crate) fn release_thread() {}
}

/// It is of use only on one core.
pub(crate) enum Mailbox {}

impl Mailbox {
    pub(crate) fn create() -> io::Result<Option<Self>> {
        Ok(None)
    }

    pub(crate) fn open(_: &Path) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(crate) fn bequeath(_: &Path) -> io::Result<i32> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(crate) fn path(&self) -> Option<PathBuf> {
        match *self {}
    }

    pub(crate) fn is_used(&self) -> bool {
        match *self {}
    }

    pub(crate) fn set_open(&self, _: bool) {
        match *self {}
    }

    pub(crate) fn await_reply(&self) {
        match *self {}
    }

    pub(crate) fn has_reply(&self) -> bool {
        match *self {}
    }

    pub(crate) fn take(&self) -> std::iter::Empty<u8> {
        match *self {}
    }

    pub(crate) fn wipe(&self) -> io::Result<()> {
        match *self {}
    }

    pub(crate) fn post(&self, _: &[u8]) -> bool {
        match *self {}
    }
}

/// Windows has no forks, and macOS cannot tell what one shares with its parent.
pub(crate) enum Template {}

impl Template {
    pub(crate) const IS_POSSIBLE: bool = false;

    pub(crate) fn new(_: u32, _: u32, _: &[&Pipe], _: Option<&Mailbox>) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(crate) fn resume(&self) {
        match *self {}
    }

    pub(crate) fn part_from_fork(&mut self) -> Option<u32> {
        match *self {}
    }

    pub(crate) fn exit_of_fork(&self) -> Option<Exit> {
        match *self {}
    }

    pub(crate) fn end_fork(&mut self) -> bool {
        match *self {}
    }
}

pub(crate) fn can_confine() -> io::Result<()> {
    Err(io::Error::other("it needs Linux"))
}

pub(crate) fn confine(_: &Confinement) -> io::Result<()> {
    can_confine()
}

pub(crate) fn readable_when_confined(_: &Confinement) -> Vec<PathBuf> {
    Vec::new()
}
