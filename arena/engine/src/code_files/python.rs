//! Python files: the interpreter that runs them, the helpers that they get, and what they import.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use arena_core::text;
use arena_results::Store;

use super::command::CommandLine;
use super::own_files::walk;
use crate::error::{Error, Result};
use crate::files;

const VARIABLE: &str = "ARENA_PYTHON";

const LARGEST_SOURCE_MIB: u64 = 64;
const MOST_ENTRIES: usize = 20_000;

const BOT_HELPER: &str = "arena_bot";
const GAME_HELPER: &str = "arena_game";

/// A program of ours that runs one of the user's packages.
#[derive(Clone, Copy)]
pub(crate) enum Bridge {
    OpenSpiel,
    Axelrod,
}

impl Bridge {
    /// What the launcher takes in place of a file.
    pub(super) fn module(self) -> &'static str {
        match self {
            Self::OpenSpiel => "arena_openspiel",
            Self::Axelrod => "arena_axelrod",
        }
    }
}

/// The arguments that come before the file.
pub(super) const LAUNCH: [&str; 2] = ["-c", "import os;exec(os.environ['ARENA_LAUNCH'])"];

/// The variables in which the launcher and the helpers reach the process that runs `target`. So no
/// file need be written, or made readable in the sandbox.
pub(super) fn sources(target: &str) -> Vec<(&'static str, &'static str)> {
    macro_rules! source {
        ($name:literal) => {
            include_str!(concat!("../../../../plugin-api/python/", $name, ".py"))
        };
    }
    let mut sources = vec![
        ("ARENA_LAUNCH", source!("launch")),
        ("ARENA_SOURCE_arena_bot", source!("arena_bot")),
        ("ARENA_SOURCE_arena_game", source!("arena_game")),
    ];
    let bridges = [
        ("ARENA_SOURCE_arena_openspiel", source!("arena_openspiel")),
        ("ARENA_SOURCE_arena_axelrod", source!("arena_axelrod")),
    ];
    sources.extend(
        bridges.into_iter().filter(|it| it.0.strip_prefix("ARENA_SOURCE_") == Some(target)),
    );
    sources
}

pub(super) fn interpreter() -> Result<String> {
    let python =
        std::env::var(VARIABLE).ok().filter(|it| !it.is_empty()).unwrap_or("python3".into());
    if python.contains('/') { files::absolute(Path::new(&python)) } else { Ok(python) }
}

pub(super) fn command(target: &str, folder: &Path) -> Result<CommandLine> {
    CommandLine::of_words(vec![interpreter()?, target.to_owned()], folder)
        .map_err(|why| Error::input(format!("{why}; {VARIABLE} names the Python to use")))
}

pub(crate) fn is_python(path: &Path) -> bool {
    files::has_extension(path, "py")
}

/// Whether it is a copy of a helper, by its name.
pub(crate) fn is_helper(path: &Path) -> bool {
    is_python(path)
        && path.file_stem().is_some_and(|stem| stem == BOT_HELPER || stem == GAME_HELPER)
}

/// Whether the file is written on the helper for games. A bot may import a game, for its rules.
pub(crate) fn is_game(script: &Path) -> bool {
    let source = read(script).unwrap_or_default();
    let imports = |helper| imported(&source).any(|name| name == helper);
    imports(GAME_HELPER) && !imports(BOT_HELPER)
}

/// A script and the files beside it that it depends on, as far as its text tells.
pub(super) struct Imports {
    /// As an absolute path, with any links followed.
    pub(super) script: PathBuf,
    /// The script, the modules and packages that it imports, and the data files that any of those name.
    /// Other bots and games in the same folder are not among them.
    pub(super) files: Vec<PathBuf>,
    pub(super) has_helper: bool,
}

impl Imports {
    pub(super) fn of(script: &Path) -> Result<Self> {
        let mut unread = vec![read(script)?];
        let script = script.canonicalize().map_err(|why| Error::input(why).at(script.display()))?;
        let entries = walk(script.parent().unwrap_or(&script), 1).skip(1).take(MOST_ENTRIES);
        let mut others =
            Vec::from_iter(entries.map(|entry| entry.into_path()).filter(|it| *it != script));
        let (mut files, mut has_helper) = (Vec::new(), false);
        while let Some(source) = unread.pop() {
            let mut modules = BTreeSet::from_iter(imported(&source));
            // Ours go before any copies of them.
            has_helper |= modules.remove(BOT_HELPER) | modules.remove(GAME_HELPER);
            let quoted =
                BTreeSet::from_iter(source.split(['"', '\'', '/']).filter(|it| it.len() < 256));
            let is_used = |path: &mut PathBuf| {
                let [name, stem] = [path.file_name(), path.file_prefix()].map(|it| it?.to_str());
                let is_module =
                    is_python(path) || path.is_dir() || files::has_extension(path, "so");
                is_module && stem.is_some_and(|stem| modules.contains(stem))
                    || name.is_some_and(|name| quoted.contains(name))
                        && (path.is_file()
                            || source.contains(&format!("{}/", name.unwrap_or_default())))
            };
            for used in Vec::from_iter(others.extract_if(.., is_used)) {
                for file in walk(&used, usize::MAX).take(MOST_ENTRIES) {
                    let is_empty =
                        file.metadata().map_or(true, |it| !it.is_file() || it.len() == 0);
                    if !is_empty && !Store::is_league(file.path()) {
                        unread.extend(
                            is_python(file.path()).then(|| read(file.path()).unwrap_or_default()),
                        );
                        files.push(file.into_path());
                    }
                }
            }
        }
        files.sort();
        files.insert(0, script.clone());
        Ok(Self { script, files, has_helper })
    }
}

fn read(path: &Path) -> Result<String> {
    files::read(path, LARGEST_SOURCE_MIB).map(|bytes| text::decode(&bytes))
}

/// The words of each statement that imports, less the names that it takes out of a module.
fn imported(source: &str) -> impl Iterator<Item = &str> {
    let statements =
        source.lines().flat_map(|line| line.split('#').next()).flat_map(|it| it.split([';', ':']));
    let modules =
        statements.map(str::trim).filter_map(|statement| match statement.strip_prefix("from ") {
            Some(rest) => rest.split_once(" import").map(|(module, _)| module),
            None if statement.contains("import_module(") || statement.contains("__import__(") => {
                Some(statement)
            }
            None => statement.strip_prefix("import "),
        });
    modules.flat_map(|names| names.split(|c: char| !c.is_alphanumeric() && c != '_'))
}
