//! Files, paths and command lines that behave alike on Linux, macOS and Windows.
//!
//! This is the lower half of the seam to the operating system. The upper half, which is about processes,
//! is the engine's module `system`. `os` is one of two back ends with the same items.

pub mod command_line;
mod lock;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;
pub mod paths;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

pub use lock::FileLock;
pub use os::{
    changed_at, create_private_folder, is_marked_runnable, is_out_of_descriptors, is_runnable,
    mark_runnable, read_exact_at, rename, set_times, symlink, sync_folder, take_over_owner,
    try_lock, write_all_at,
};

/// Tells a file from all others, whatever it is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileId {
    disk: u64,
    number: u64,
}

impl FileId {
    /// That of an open file.
    pub fn of(file: &File) -> io::Result<Self> {
        os::id_of(file)
    }

    /// That of the file or folder to which `path` leads. Asking disturbs no lock on it.
    pub fn at(path: &Path) -> io::Result<Self> {
        os::id_at(path)
    }

    /// Whether `path` still leads to this file.
    pub fn is_at(self, path: &Path) -> bool {
        Self::at(path).is_ok_and(|now| now == self)
    }
}

/// Takes the place of [`Path::canonicalize`], which on Windows gives a form that many programs cannot read.
pub trait RealPath {
    /// The absolute path, with all links followed.
    fn real_path(&self) -> io::Result<PathBuf>;
}

impl RealPath for Path {
    fn real_path(&self) -> io::Result<PathBuf> {
        dunce::canonicalize(self)
    }
}
