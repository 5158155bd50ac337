//! Bots that are programs: what `--exec` names.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use nix::unistd::{AccessFlags, access};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::input;
use crate::linux::Grant;

/// A command that was found. No shell reads it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Program {
    /// As it was given.
    pub(crate) line: String,
    /// Where it runs, as an absolute path.
    pub(crate) folder: String,
    executable: PathBuf,
    words: Vec<String>,
}

impl Program {
    pub(crate) fn find(line: &str, folder: &Path) -> Result<Self> {
        let folder = input::absolute(&folder.join("."))?;
        let words = shlex::split(line).ok_or_else(|| Error::input("a quote is not closed"))?;
        let first = words.first().ok_or_else(|| Error::input("the command is empty"))?;
        let executable = locate(first, Path::new(&folder)).ok_or_else(|| {
            let local = Path::new(&folder).join(first);
            Error::input(match (local.is_file(), first.contains('/')) {
                (true, _) if !is_runnable(&local) => {
                    format!("`{first}` is not executable; name its interpreter first, or chmod it")
                }
                (true, _) => format!("the command `{first}` is not found; write ./{first}"),
                (false, true) => format!("there is no program `{first}`"),
                (false, false) => format!("the command `{first}` is not found"),
            })
        })?;
        Ok(Self { line: line.to_owned(), folder, executable, words })
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        command.args(&self.words[1..]).current_dir(&self.folder);
        // Python would otherwise hold back answers, and order its sets differently in each run.
        command.env("PYTHONUNBUFFERED", "1").env("PYTHONHASHSEED", "0");
        command
    }

    /// A hash of its words, with each file that they name standing as its contents. An interpreter
    /// from `PATH` stands as its name, so that the hash is the same on other machines.
    pub(crate) fn fingerprint(&self) -> Result<blake3::Hash> {
        let mut whole = blake3::Hasher::new_derive_key("arena program v1");
        for (word, path) in self.words.iter().zip(self.named()) {
            let mut part = blake3::Hasher::new();
            match path.filter(|path| path.is_file()) {
                Some(path) => File::open(&path)
                    .and_then(|file| part.update_reader(file))
                    .map_err(|error| Error::input(error).at(path.display()))?,
                None => part.update(word.as_bytes()),
            };
            whole.update(part.finalize().as_bytes());
        }
        Ok(whole.finalize())
    }

    /// What it may read when confined: its interpreter's installation, the files and folders that
    /// it names, and the modules beside its script.
    pub(crate) fn grants(&self) -> Vec<Grant> {
        let named: Vec<_> = self.named().flatten().collect();
        let script = named.iter().find(|path| path.is_file() && path.extension().is_some());
        let script = script.and_then(|script| script.canonicalize().ok());
        let folder = script.as_deref().and_then(Path::parent);
        let beside = folder.and_then(|folder| folder.read_dir().ok()).into_iter().flatten();
        let modules = beside.flatten().filter_map(|entry| {
            let is_module = entry.file_type().is_ok_and(|kind| kind.is_file())
                && entry.path().extension() == script.as_deref().and_then(Path::extension);
            is_module.then(|| entry.path())
        });
        let programs = self.interpreters().into_iter().chain([self.executable.clone()]);
        let programs = programs.flat_map(|path| [path.canonicalize().ok(), Some(path)]).flatten();
        let installations = programs.map(|program| self.installation(program));
        let readable = installations.chain(modules).chain(named.clone()).map(Grant::Read);
        readable.chain(folder.map(|folder| Grant::List(folder.into()))).collect()
    }

    /// For each word, the file or folder that it names, alone or as in `--book=FILE`.
    fn named(&self) -> impl Iterator<Item = Option<PathBuf>> {
        self.words.iter().enumerate().map(|(index, word)| {
            let value = word.split_once('=').map(|(_, value)| value);
            let paths = [Some(word.as_str()), value].into_iter().flatten();
            paths
                .filter(|path| !path.is_empty() && (index > 0 || path.contains('/')))
                .map(|path| Path::new(&self.folder).join(path))
                .find(|path| path.exists())
        })
    }

    /// The programs that the executable's `#!` line names.
    fn interpreters(&self) -> Vec<PathBuf> {
        const LONGEST_LINE: u64 = 256;
        let file = File::open(&self.executable).ok();
        let line =
            file.and_then(|file| BufReader::new(file.take(LONGEST_LINE)).lines().next()?.ok());
        let words = line.as_deref().and_then(|line| line.strip_prefix("#!")).unwrap_or_default();
        words.split_whitespace().filter_map(|word| locate(word, Path::new(&self.folder))).collect()
    }

    /// The prefix of a program in `PREFIX/bin`, unless that is somebody's working or home folder.
    fn installation(&self, program: PathBuf) -> PathBuf {
        let is_installed = |folder: &&Path| folder.ends_with("bin") || folder.ends_with("shims");
        let own = [Some(PathBuf::from(&self.folder)), std::env::home_dir()];
        let is_private = |prefix: &Path| own.iter().flatten().any(|own| own.starts_with(prefix));
        let prefix = program.parent().filter(is_installed).and_then(Path::parent);
        prefix.filter(|prefix| !is_private(prefix)).map_or_else(|| program.clone(), Into::into)
    }
}

fn locate(name: &str, folder: &Path) -> Option<PathBuf> {
    if name.contains('/') {
        return Some(folder.join(name)).filter(|path| is_runnable(path));
    }
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let mut candidates =
        std::env::split_paths(&search_path).map(|path| folder.join(path).join(name));
    candidates.find(|path| is_runnable(path))
}

fn is_runnable(path: &Path) -> bool {
    path.is_file() && access(path, AccessFlags::X_OK).is_ok()
}
