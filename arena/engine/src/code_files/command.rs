//! A program's command, and the files that its words name. No shell reads it.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use arena_core::text;
use arena_portable::{RealPath, command_line, is_runnable, paths};

use super::watched_files::is_ordinary;
use crate::error::{Error, Result};
use crate::files;

/// Of the files that an interpreter loads.
const SOURCE_EXTENSIONS: &str = "py pyw js mjs cjs ts rb lua pl pm php sh bash r jl tcl awk m java \
    class jar kts groovy scala clj scm rkt lisp hs ml ex exs erl beam go dart swift fsx csx dll raku";

/// Programs whose first argument, if it looks like a source file, is one. Their names may go on with
/// a version.
const INTERPRETERS: &str =
    "py python pypy node ruby lua luajit perl php sh bash Rscript julia java";

/// What parts the paths of a list, such as Java's class path.
const LIST_SEPARATOR: char = if cfg!(windows) { ';' } else { ':' };

/// What may be left off the name of a program.
const ENDINGS: &[&str] = if cfg!(windows) { &["", ".exe", ".cmd", ".bat"] } else { &[""] };

const SHELLS: [&str; 4] = ["sh", "bash", "dash", "zsh"];

pub(super) struct CommandLine {
    /// Where it runs, as an absolute path.
    pub(super) folder: PathBuf,
    pub(super) executable: PathBuf,
    pub(super) words: Vec<String>,
}

impl CommandLine {
    pub(super) fn find(line: &str, folder: &Path) -> Result<Self> {
        Self::of_words(
            command_line::split(line).ok_or_else(|| Error::input("a quote is not closed"))?,
            folder,
        )
    }

    pub(super) fn of_words(words: Vec<String>, folder: &Path) -> Result<Self> {
        let folder = PathBuf::from(files::absolute(&folder.join("."))?);
        let first = words.first().ok_or_else(|| Error::input("the command is empty"))?;
        if !folder.is_dir() {
            return Err(Error::input("the folder in which it runs is gone").at(folder.display()));
        }
        let executable = locate(first, &folder).ok_or_else(|| {
            let local = folder.join(first);
            Error::input(match (local.is_file(), paths::has_folder(first)) {
                (true, _) if !is_runnable(&local) => {
                    let other_way = if cfg!(windows) { "" } else { ", or chmod it" };
                    format!("`{first}` is not executable; name its interpreter first{other_way}")
                }
                (true, _) => format!("the command `{first}` is not found; write ./{first}"),
                (false, true) => format!("there is no program `{first}`"),
                (false, false) => format!("the command `{first}` is not found"),
            })
        })?;
        let is_interpreted = INTERPRETERS.split(' ').any(|name| name == unversioned(&executable));
        if let Some(script) = words.get(1).filter(|word| is_interpreted && !word.starts_with('-'))
            && is_source(Path::new(script))
            && !folder.join(script).exists()
        {
            return Err(Error::input(format!("there is no file `{script}`")));
        }
        Ok(Self { folder, executable, words })
    }

    /// For each word, the file or folder that it names, alone or as in `--book=FILE`.
    pub(super) fn named_by_word(&self) -> impl Iterator<Item = Option<PathBuf>> {
        self.words.iter().enumerate().map(|(index, word)| {
            if index == 0 && paths::has_folder(word) {
                return self.path(&self.executable.to_string_lossy());
            }
            let value = word.split_once('=').map(|(_, value)| value);
            let mut texts = [Some(word.as_str()), value].into_iter().flatten();
            texts.find_map(|text| self.path(text).filter(|_| index > 0))
        })
    }

    /// Those, and whatever else its [`terms`](Self::terms) name.
    pub(super) fn named(&self) -> Vec<PathBuf> {
        let (terms, mut named) = (self.terms(), Vec::new());
        let others = terms.iter().filter_map(|term| self.path(term));
        for path in self.named_by_word().flatten().chain(others) {
            named.extend((!named.contains(&path)).then_some(path));
        }
        named
    }

    /// All in its arguments that could be a path or a module: also what is in the line of `sh -c` or
    /// in Java's `@FILE`, the value in `-Ilib` or `--book=FILE`, and each part of `classes:lib/*`.
    fn terms(&self) -> Vec<String> {
        let mut terms = Vec::new();
        let is_shell = self.words.iter().any(|word| SHELLS.contains(&unversioned(Path::new(word))));
        for (before, word) in self.words.iter().zip(&self.words[1..]) {
            // Any other word is whole already, and may be a path with a space in it.
            let is_line = is_shell && before.starts_with('-') && before.ends_with('c');
            let listed =
                word.strip_prefix('@').and_then(|file| files::read(&self.path(file)?, 1).ok());
            let line = listed.map(|bytes| text::decode(&bytes)).or(is_line.then(|| word.clone()));
            let mut inner = line.as_deref().and_then(command_line::split).unwrap_or_default();
            // What a shell's output goes to is no part of the program.
            while let Some(index) = inner.iter().position(|word| word.ends_with('>')) {
                inner.drain(index..inner.len().min(index + 2));
            }
            for word in [word].into_iter().chain(&inner) {
                let attached =
                    word.strip_prefix('-').and_then(|flag| flag.strip_prefix(char::is_alphabetic));
                let list =
                    word.split_once('=').map(|(_, value)| value).or(attached).unwrap_or(word);
                terms.extend(
                    list.split(LIST_SEPARATOR)
                        .map(|part| part.trim_end_matches(['*', ';']).to_owned()),
                );
            }
        }
        terms
    }

    fn path(&self, text: &str) -> Option<PathBuf> {
        let path = self.folder.join(text);
        (!text.is_empty() && is_ordinary(&path) && (path.is_file() || path.is_dir()))
            .then_some(path)
    }

    /// The file that its interpreter runs, with any links followed.
    pub(super) fn script(&self) -> Option<PathBuf> {
        let scripts = self.named().into_iter().filter(|path| is_script(path));
        // A script with no extension before it is more likely a version manager's shim.
        scripts.min_by_key(|path| !is_source(path))?.real_path().ok()
    }

    /// The programs that the executable's `#!` line names.
    pub(super) fn interpreters(&self) -> Vec<PathBuf> {
        let line = interpreter_line(&self.executable).unwrap_or_default();
        line.split_whitespace().filter_map(|word| locate(word, &self.folder)).collect()
    }
}

pub(super) fn is_script(path: &Path) -> bool {
    path.is_file() && (is_source(path) || interpreter_line(path).is_some())
}

/// What follows the `#!` with which a script begins.
pub(super) fn interpreter_line(script: &Path) -> Option<String> {
    const LONGEST_LINE: u64 = 256;
    let line = BufReader::new(File::open(script).ok()?.take(LONGEST_LINE)).lines().next()?.ok()?;
    line.strip_prefix("#!").map(str::to_owned)
}

fn is_source(path: &Path) -> bool {
    SOURCE_EXTENSIONS.split(' ').any(|extension| files::has_extension(path, extension))
}

/// `python`, of `/usr/bin/python3.12`.
pub(super) fn unversioned(program: &Path) -> &str {
    let name = program.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let name = name.strip_suffix(std::env::consts::EXE_SUFFIX).unwrap_or(name);
    name.split(|c: char| c.is_ascii_digit()).next().unwrap_or(name)
}

/// Whether there is a program of this name on the `PATH`.
pub(crate) fn is_installed(name: &str) -> bool {
    locate(name, Path::new("/")).is_some()
}

pub(super) fn locate(name: &str, folder: &Path) -> Option<PathBuf> {
    let within = |folder: &Path| {
        let mut forms = ENDINGS.iter().map(|ending| folder.join(format!("{name}{ending}")));
        forms.find(|path| is_runnable(path))
    };
    if paths::has_folder(name) {
        return within(folder);
    }
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&search_path).find_map(|path| within(&folder.join(path)))
}
