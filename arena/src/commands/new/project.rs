//! What a new bot needs in each language.

use std::env::consts::DLL_SUFFIX;
use std::path::{Path, PathBuf};

use super::sdk;
use super::starter::Starter;
use crate::output::quoted;

const HEADER: &str = include_str!("../../../../plugin-api/abi/include/arena.h");
const HELPER: &str = include_str!("../../../../plugin-api/python/arena_bot.py");

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub(super) enum Language {
    Rust,
    C,
    Python,
}

pub(super) struct Project {
    /// Of the file that its author will edit.
    pub(super) source_path: &'static str,
    source: &'static str,
    /// The other files that are its own.
    templates: &'static [(&'static str, &'static str)],
    /// What it takes from the arena.
    supplies: Vec<(PathBuf, String)>,
    /// The shell command that builds it.
    pub(super) build: Option<String>,
    /// The shell words that enter it in a league.
    pub(super) entry: String,
}

impl Project {
    pub(super) fn new(language: Language, folder: &Path, name: &str, starter: &Starter) -> Self {
        let inside = |path: &str| quoted(&folder.join(path));
        match language {
            Language::Rust => Self {
                source_path: "src/lib.rs",
                source: starter.rust,
                templates: &[
                    ("Cargo.toml", include_str!("starters/manifest.toml")),
                    (".gitignore", "/target\n"),
                ],
                supplies: sdk::files(),
                // With the target named, the library is where we say whatever cargo's settings.
                build: Some(format!(
                    "cargo build --release --manifest-path {} --target-dir {}",
                    inside("Cargo.toml"),
                    inside("target")
                )),
                entry: inside(&format!("target/release/lib{}{DLL_SUFFIX}", name.replace('-', "_"))),
            },
            Language::C => {
                let (library, source) =
                    (inside(&format!("lib{name}{DLL_SUFFIX}")), inside("bot.c"));
                Self {
                    source_path: "bot.c",
                    source: starter.c,
                    templates: &[(".gitignore", "*.so\n*.dylib\n")],
                    supplies: vec![("arena.h".into(), HEADER.to_owned())],
                    build: Some(format!(
                        "cc -O2 -Wall -shared -fPIC -fvisibility=hidden -o {library} {source} -lm"
                    )),
                    entry: library,
                }
            }
            Language::Python => {
                let program = format!("{name}=python3 {}", inside("bot.py"));
                Self {
                    source_path: "bot.py",
                    source: starter.python,
                    templates: &[(".gitignore", "__pycache__/\n")],
                    supplies: vec![("arena_bot.py".into(), HELPER.to_owned())],
                    build: None,
                    entry: format!("--exec {}", quoted(Path::new(&program))),
                }
            }
        }
    }

    /// Every file, with its own ones passed through `fill`.
    pub(super) fn files(&self, fill: impl Fn(&str) -> String) -> Vec<(PathBuf, String)> {
        let own = self.templates.iter().copied().chain([(self.source_path, self.source)]);
        own.map(|(path, text)| (path.into(), fill(text))).chain(self.supplies.clone()).collect()
    }
}
