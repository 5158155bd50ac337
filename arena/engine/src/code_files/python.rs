//! Python files: the interpreter that runs them, and the helpers that they get.

use std::path::Path;

use arena_core::text;
use arena_portable::paths;

use super::command::{CommandLine, locate};
use crate::error::{Error, Result};
use crate::files;

const VARIABLE: &str = "ARENA_PYTHON";

const LARGEST_SOURCE_MIB: u64 = 64;

const BOT_HELPER: &str = "arena_bot";
const GAME_HELPER: &str = "arena_game";

/// A program of ours that runs one of the user's packages.
#[derive(Clone, Copy)]
pub(crate) enum Bridge {
    OpenSpiel,
    Axelrod,
    Llm,
    Acpc,
}

impl Bridge {
    /// What the launcher takes in place of a file.
    pub(super) fn module(self) -> &'static str {
        match self {
            Self::OpenSpiel => "arena_openspiel",
            Self::Axelrod => "arena_axelrod",
            Self::Llm => "arena_llm",
            Self::Acpc => "arena_acpc",
        }
    }
}

/// The arguments that come before the file.
pub(super) const LAUNCH: [&str; 2] = ["-c", "import os;exec(os.environ['ARENA_LAUNCH'])"];

/// The variables in which the launcher and the helpers reach the process that runs `target`. So no
/// file need be written, or made readable in the sandbox.
pub(super) fn sources(target: &str) -> Vec<(String, &'static str)> {
    /// Windows allows a variable 32,767 characters.
    const LONGEST_PIECE: usize = 32_000;
    macro_rules! source {
        ($name:literal) => {
            include_str!(concat!("../../../../plugin-api/python/", $name, ".py"))
        };
    }
    let bridges = [
        ("arena_openspiel", source!("arena_openspiel")),
        ("arena_axelrod", source!("arena_axelrod")),
        ("arena_llm", source!("arena_llm")),
        ("arena_acpc", source!("arena_acpc")),
    ];
    let helpers = [(BOT_HELPER, source!("arena_bot")), (GAME_HELPER, source!("arena_game"))];
    let mut variables = vec![("ARENA_LAUNCH".to_owned(), source!("launch"))];
    for (name, mut rest) in
        helpers.into_iter().chain(bridges.into_iter().filter(|it| it.0 == target))
    {
        while !rest.is_empty() {
            let piece;
            (piece, rest) = rest.split_at(rest.floor_char_boundary(LONGEST_PIECE));
            variables.push((format!("ARENA_SOURCE_{:02}_{name}", variables.len()), piece));
        }
    }
    variables
}

pub(crate) fn interpreter() -> Result<String> {
    let python =
        std::env::var(VARIABLE).ok().filter(|it| !it.is_empty()).unwrap_or_else(|| usual().into());
    if paths::has_folder(&python) { files::absolute(Path::new(&python)) } else { Ok(python) }
}

/// Python's installer for Windows puts only `py` on the path, unless it is told otherwise. Windows itself puts
/// a `python` there, in `WindowsApps`, which offers to install one.
fn usual() -> &'static str {
    if !cfg!(windows) {
        return "python3";
    }
    let [python, py] = ["python", "py"].map(|name| locate(name, Path::new("/")));
    let is_real = python.is_some_and(|path| path.iter().all(|part| part != "WindowsApps"));
    if is_real || py.is_none() { "python" } else { "py" }
}

pub(super) fn command(target: &str, folder: &Path) -> Result<CommandLine> {
    CommandLine::of_words(vec![interpreter()?, target.to_owned()], folder)
        .map_err(|why| Error::input(format!("{why}; {VARIABLE} names the Python to use")))
}

pub(crate) fn is_python(path: &Path) -> bool {
    files::has_extension(path, "py")
}

/// Whether the file is written on the helper for games. A bot may import a game, for its rules.
pub(crate) fn is_game(script: &Path) -> bool {
    let source = text::decode(&read(script).unwrap_or_default());
    let imports = |helper| {
        let mut statements = source
            .lines()
            .flat_map(|line| line.split('#').next())
            .flat_map(|it| it.split([';', ':']));
        statements.any(|statement| {
            let mut words = statement
                .split(|it: char| !it.is_alphanumeric() && it != '_')
                .filter(|it| !it.is_empty());
            matches!(words.next(), Some("import" | "from")) && words.any(|word| word == helper)
        })
    };
    imports(GAME_HELPER) && !imports(BOT_HELPER)
}

pub(super) fn read(script: &Path) -> Result<Vec<u8>> {
    files::read(script, LARGEST_SOURCE_MIB)
}
