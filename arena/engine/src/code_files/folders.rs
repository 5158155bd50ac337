//! Lists the files of a folder that may be a program's own.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

/// How the names of caches, logs, backups and a database's companions end.
const TRANSIENT: &str = "__pycache__ node_modules .log .tmp .bak ~ -wal -shm -journal";

const MOST_ENTRIES: usize = 100_000;

/// The nearest first, down to `depth`, less what is hidden or transient, and virtual environments.
pub(super) fn own_files(root: &Path, depth: usize) -> impl Iterator<Item = PathBuf> + use<> {
    let is_own = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_transient = TRANSIENT.split(' ').any(|end| name.ends_with(end));
        let is_installed = entry.file_type().is_dir() && entry.path().join("pyvenv.cfg").exists();
        entry.depth() == 0 || !(name.starts_with('.') || is_transient || is_installed)
    };
    let entries = WalkDir::new(root).max_depth(depth).follow_links(true).sort_by_file_name();
    let mut entries =
        Vec::from_iter(entries.into_iter().filter_entry(is_own).flatten().take(MOST_ENTRIES));
    entries.sort_by_key(DirEntry::depth);
    entries.into_iter().filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path)
}
