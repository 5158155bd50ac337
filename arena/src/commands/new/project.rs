//! What a new bot or game needs in each language.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};

use arena_engine::starters::{self, Starter};

use super::sdk;
use crate::output::quoted;

/// A file of `plugin-api`, under its own name.
macro_rules! supply {
    ($folder:literal, $name:literal) => {
        ($name, include_str!(concat!("../../../../plugin-api/", $folder, "/", $name)))
    };
}

type Supply = (&'static str, &'static str);

const C_BOT: Supply = supply!("abi/include", "arena.h");
const C_GAME: Supply = supply!("abi/include", "arena_game.h");
const PYTHON_BOT: Supply = supply!("python", "arena_bot.py");
const PYTHON_GAME: Supply = supply!("python", "arena_game.py");
const JAVA_BOT: Supply = supply!("java", "ArenaBot.java");
const JAVASCRIPT_BOT: Supply = supply!("javascript", "arena_bot.js");

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub(crate) enum Language {
    Rust,
    C,
    Python,
    Java,
    #[value(alias = "js")]
    Javascript,
}

impl Language {
    /// Each with its name, the easiest first.
    pub(super) const NAMED: [(&str, Self); 5] = [
        ("Python", Self::Python),
        ("JavaScript", Self::Javascript),
        ("Java", Self::Java),
        ("C", Self::C),
        ("Rust", Self::Rust),
    ];
}

pub(super) struct Project {
    /// Its own files. The first is the one that its author will edit.
    templates: Vec<(&'static str, String)>,
    /// What it takes from the arena.
    supplies: Vec<(PathBuf, String)>,
    /// The shell command that builds it.
    pub(super) build: Option<String>,
    /// The shell word that names it to the arena.
    pub(super) entry: String,
}

impl Project {
    pub(super) fn bot(language: Language, folder: &Path, name: &str, starter: &Starter) -> Self {
        // A bare name would be that of a shipped bot.
        let as_folder = quoted(&Path::new(".").join(folder));
        match language {
            Language::Rust if starter.searches => Self::rust(folder, name, starter.rust)
                .with("src/alpha_beta.rs", starters::ALPHA_BETA),
            Language::Rust => Self::rust(folder, name, starter.rust),
            Language::C => Self::c(folder, name, "bot.c", &starter.c(), &[C_BOT]),
            Language::Python => {
                let entry = quoted(&folder.join(format!("bot.py:name={name}")));
                Self::python(entry, "bot.py", &starter.python(), &[PYTHON_BOT])
            }
            Language::Java => Self::new(as_folder, "Bot.java", starter.java(), &[JAVA_BOT])
                .with(".gitignore", "*.class\n"),
            // The manifest keeps it CommonJS inside a project that is not.
            Language::Javascript => {
                Self::new(as_folder, "bot.js", starter.javascript(), &[JAVASCRIPT_BOT])
                    .with("package.json", "{ \"type\": \"commonjs\" }\n")
            }
        }
    }

    /// `None` in a language that has no helper for games.
    pub(super) fn game(language: Language, folder: &Path, name: &str) -> Option<Self> {
        match language {
            Language::Rust => Some(Self::rust(folder, name, starters::RUST_GAME)),
            Language::C => {
                Some(Self::c(folder, name, "game.c", starters::C_GAME, &[C_BOT, C_GAME]))
            }
            // With a bot and both helpers, it is all that someone with no arena needs.
            Language::Python => {
                let (entry, helpers) = (quoted(&folder.join("game.py")), [PYTHON_BOT, PYTHON_GAME]);
                let project = Self::python(entry, "game.py", starters::PYTHON_GAME, &helpers);
                Some(project.with("bot.py", &Starter::SEARCH.python()))
            }
            Language::Java | Language::Javascript => None,
        }
    }

    fn new(entry: String, path: &'static str, source: &str, supplies: &[Supply]) -> Self {
        let supplies = supplies.iter().map(|&(name, text)| (name.into(), text.into())).collect();
        Self { templates: vec![(path, source.into())], supplies, build: None, entry }
    }

    fn with(mut self, path: &'static str, text: &str) -> Self {
        self.templates.push((path, text.into()));
        self
    }

    fn rust(folder: &Path, name: &str, source: &str) -> Self {
        let inside = |path: &str| quoted(&folder.join(path));
        let library =
            inside(&format!("target/release/{DLL_PREFIX}{}{DLL_SUFFIX}", name.replace('-', "_")));
        let project = Self::new(library, "src/lib.rs", source, &[])
            .with("Cargo.toml", starters::MANIFEST)
            .with(".gitignore", "/target\n");
        // With the target named, the library is where we say whatever cargo's settings.
        let (manifest, target) = (inside("Cargo.toml"), inside("target"));
        let build =
            format!("cargo build --release --manifest-path {manifest} --target-dir {target}");
        Self { supplies: sdk::files(), build: Some(build), ..project }
    }

    fn c(folder: &Path, name: &str, path: &'static str, source: &str, headers: &[Supply]) -> Self {
        let library = quoted(&folder.join(format!("{DLL_PREFIX}{name}{DLL_SUFFIX}")));
        let file = quoted(&folder.join(path));
        let build = match cfg!(windows) {
            true => format!("gcc -O2 -Wall -shared -o {library} {file}"),
            false => {
                format!("cc -O2 -Wall -shared -fPIC -fvisibility=hidden -o {library} {file} -lm")
            }
        };
        let project =
            Self::new(library, path, source, headers).with(".gitignore", "*.so\n*.dylib\n*.dll\n");
        Self { build: Some(build), ..project }
    }

    fn python(entry: String, path: &'static str, source: &str, helpers: &[Supply]) -> Self {
        Self::new(entry, path, source, helpers).with(".gitignore", "__pycache__/\n")
    }

    /// Of the file that its author will edit.
    pub(super) fn source_path(&self) -> &'static str {
        self.templates[0].0
    }

    /// Every file, with its own ones passed through `fill`.
    pub(super) fn files(&self, fill: impl Fn(&str) -> String) -> Vec<(PathBuf, String)> {
        let own = self.templates.iter().map(|(path, text)| (path.into(), fill(text)));
        own.chain(self.supplies.clone()).collect()
    }
}
