//! Finds and hashes the files that make a program what it is.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use arena_results::Store;
use walkdir::{DirEntry, WalkDir};

use super::binary::is_library_name;
use super::command::{CommandLine, is_script, is_source};
use super::watched_files::{Fingerprint, WatchedFiles, hash_file};
use crate::error::{Error, Result};
use crate::files;

/// A file that would pass the first counts by its size alone. Entries past the second do not count.
const MOST_MIB: u64 = 256;
const MOST_ENTRIES: usize = 20_000;

/// The largest source that is searched for the names of folders.
const LARGEST_SOURCE_MIB: u64 = 4;

/// How the names of caches, logs, backups and a database's companions end.
const TRANSIENT: &str = "__pycache__ node_modules .log .tmp .bak ~ -wal -shm -journal";

pub(super) struct OwnFiles {
    pub(super) fingerprint: Fingerprint,
    pub(super) watched: WatchedFiles,
    /// Why a change could go unnoticed, if it could.
    pub(super) gap: Option<String>,
    /// The files, if they were given one by one.
    pub(super) listed: Vec<PathBuf>,
}

impl OwnFiles {
    /// Exactly `files`, which lie in `folder`. The name of the first does not count.
    pub(super) fn listed(folder: &Path, files: &[PathBuf]) -> Result<Self> {
        let mut search = FileSearch::default();
        for (index, path) in files.iter().enumerate() {
            let name =
                path.strip_prefix(folder).ok().filter(|_| index > 0).unwrap_or(Path::new(""));
            search.hash.update(name.as_os_str().as_encoded_bytes()).update(&[0]);
            search.add_contents(
                path,
                path.metadata().map_err(|why| Error::input(why).at(path.display()))?.len(),
            );
        }
        Ok(Self {
            fingerprint: Fingerprint { named: search.hash.finalize(), others: None },
            watched: search.watched,
            gap: search.has_passed_limit.then(|| format!("its files are more than {MOST_MIB} MiB")),
            listed: files.to_vec(),
        })
    }

    /// Paths count only as far as they lie within a folder, and an interpreter from `PATH` only by
    /// its name, so that the hashes are the same on other machines.
    pub(super) fn of(command: &CommandLine) -> Result<Self> {
        let mut named_hash = blake3::Hasher::new_derive_key("arena program v1");
        let mut search = FileSearch::default();
        for (word, path) in command.words.iter().zip(command.named_by_word()) {
            named_hash.update(
                match path.filter(|path| path.is_file()) {
                    Some(path) => {
                        hash_file(&path).map_err(|why| Error::input(why).at(path.display()))?
                    }
                    None => blake3::hash(word.as_bytes()),
                }
                .as_bytes(),
            );
        }
        command.terms().iter().for_each(|term| search.note_words(term.as_bytes()));
        let script = command.script();
        search.extension = script.as_deref().and_then(Path::extension).map(Into::into);
        let mut roots = Vec::from_iter(script.as_deref().and_then(Path::parent).map(PathBuf::from));
        let real_folder = command.folder.canonicalize().unwrap_or_default();
        if script.is_none() && names_a_module(command) {
            roots.push(real_folder.clone());
        }
        search.watched.require(&command.folder);
        let mut named_roots = Vec::new();
        for path in command.named() {
            search.watched.require(&path);
            let real = path.canonicalize().unwrap_or_default();
            if real == command.executable.canonicalize().unwrap_or_default() || is_script(&path) {
                search.watched.pin(&path).map_err(|why| Error::input(why).at(path.display()))?;
            }
            if real_folder.starts_with(&real) {
                // Not all that is in the working folder can count: results are saved there.
                named_roots.push(real);
            } else if !command.named_by_word().flatten().any(|it| it == path && it.is_file()) {
                search.add_all(&path, usize::MAX, |_, _| true);
            }
        }
        roots.extend(named_roots.iter().cloned());
        roots.dedup();
        roots.iter().for_each(|root| search.add_sources(root));
        for root in named_roots {
            search.add_all(&root, 1, |search, path| search.mentions(path.file_name()));
        }
        let gap = if search.has_passed_limit {
            Some(format!("its files are more than {MOST_MIB} MiB or {MOST_ENTRIES} in number"))
        } else {
            let is_unknown = roots.is_empty() && command.named().is_empty();
            is_unknown.then(|| "its command names none of its files".to_owned())
        };
        Ok(Self {
            fingerprint: Fingerprint {
                named: named_hash.finalize(),
                others: Some(search.hash.finalize()),
            },
            watched: search.watched,
            gap,
            listed: Vec::new(),
        })
    }
}

/// Whether a word is a module or class in the working folder, as in `python3 -m bot`, `node bot/main`
/// or `java Main`.
fn names_a_module(command: &CommandLine) -> bool {
    let entries = Vec::from_iter(command.folder.read_dir().into_iter().flatten().flatten());
    command.terms().iter().any(|word| {
        let (first, is_dotted) =
            word.split_once(['.', '/']).map_or((&**word, false), |it| (it.0, true));
        entries.iter().map(|entry| entry.path()).any(|path| {
            let is_package = path.is_dir() && (is_dotted || path.join("__main__.py").exists());
            path.file_stem().is_some_and(|stem| stem == first) && (is_package || is_source(&path))
        })
    })
}

#[derive(Default)]
struct FileSearch {
    hash: blake3::Hasher,
    watched: WatchedFiles,
    /// That of the script, which may be in a language that we do not know.
    extension: Option<OsString>,
    /// Every word of the command and of the sources so far.
    words: HashSet<Vec<u8>>,
    bytes: u64,
    entries: usize,
    has_passed_limit: bool,
}

impl FileSearch {
    /// The sources in `root`, and in those of its folders whose names they mention. Its other folders
    /// may hold anything, such as the other bots of a contest.
    fn add_sources(&mut self, root: &Path) {
        self.add_all(root, 1, Self::is_source);
        let folders =
            walk(root, 1).filter(|entry| entry.depth() == 1 && entry.file_type().is_dir());
        let mut folders = Vec::from_iter(folders.take(MOST_ENTRIES));
        while let Some(index) = folders.iter().position(|it| self.mentions(Some(it.file_name()))) {
            self.add_all(folders.remove(index).path(), usize::MAX, Self::is_source);
        }
        // Compiled modules, but not the libraries of other bots.
        self.add_all(root, 1, |own, path| {
            is_library_name(path) && own.mentions(path.file_prefix())
        });
    }

    fn mentions(&self, name: Option<&OsStr>) -> bool {
        name.is_some_and(|name| {
            words(name.as_encoded_bytes()).all(|word| self.words.contains(word))
        })
    }

    fn add_all(&mut self, root: &Path, depth: usize, is_wanted: fn(&Self, &Path) -> bool) {
        for entry in walk(root, depth) {
            self.entries += 1;
            if self.entries > MOST_ENTRIES {
                self.has_passed_limit = true;
                break;
            }
            let path = entry.path();
            if entry.file_type().is_file() && is_wanted(self, path) && !Store::is_league(path) {
                let name = path.strip_prefix(root).unwrap_or(path).as_os_str();
                self.hash.update(name.as_encoded_bytes()).update(&[0]);
                self.add_contents(path, entry.metadata().map_or(0, |file| file.len()));
            }
        }
    }

    fn add_contents(&mut self, path: &Path, length: u64) {
        self.hash.update(&length.to_le_bytes());
        if self.bytes + length > MOST_MIB << 20 {
            self.has_passed_limit = true;
            return;
        }
        self.bytes += length;
        let hash = if self.is_source(path) {
            self.note_words(&files::read(path, LARGEST_SOURCE_MIB).unwrap_or_default());
            self.watched.pin(path)
        } else {
            hash_file(path)
        };
        // What we cannot read, the bot cannot either.
        self.hash.update(&hash.map_or([0; 32], Into::into));
    }

    fn is_source(&self, path: &Path) -> bool {
        is_source(path)
            || path.extension().is_some_and(|own| Some(own) == self.extension.as_deref())
    }

    fn note_words(&mut self, text: &[u8]) {
        self.words.extend(words(text).map(Vec::from));
    }
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_between = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric();
    text.split(is_between).filter(|word| !word.is_empty())
}

/// In the order of their names, less what is hidden or transient, and virtual environments.
pub(super) fn walk(root: &Path, depth: usize) -> impl Iterator<Item = DirEntry> + use<> {
    let is_own = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_transient = TRANSIENT.split(' ').any(|end| name.ends_with(end));
        let is_installed = entry.file_type().is_dir() && entry.path().join("pyvenv.cfg").exists();
        entry.depth() == 0 || !(name.starts_with('.') || is_transient || is_installed)
    };
    let entries = WalkDir::new(root).max_depth(depth).follow_links(true).sort_by_file_name();
    entries.into_iter().filter_entry(is_own).flatten()
}
