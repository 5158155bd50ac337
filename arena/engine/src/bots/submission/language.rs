//! What a file of a submission is, by its name and its text.

use std::path::Path;

use crate::code_files::is_library_name;
use crate::files;

pub(super) const MANIFEST: &str = "bot.toml";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Python,
    C,
    Cpp,
    Rust,
    Java,
    JavaScript,
    /// A library or a module.
    Compiled,
}

/// The usual name of each language's bot, which counts in any letter case.
const USUAL_NAMES: [&str; 6] = ["bot.py", "bot.c", "bot.cpp", "Cargo.toml", "Bot.java", "bot.js"];

/// What a language's bots get beside their own files, unless they bring it.
pub(super) const HELPERS: [(Language, &str, &str); 5] = [
    (
        Language::Python,
        "arena_bot.py",
        include_str!("../../../../../plugin-api/python/arena_bot.py"),
    ),
    (Language::C, "arena.h", HEADER),
    (Language::Cpp, "arena.h", HEADER),
    (Language::Java, "ArenaBot.java", include_str!("../../../../../plugin-api/java/ArenaBot.java")),
    (
        Language::JavaScript,
        "arena_bot.js",
        include_str!("../../../../../plugin-api/javascript/arena_bot.js"),
    ),
];
const HEADER: &str = include_str!("../../../../../plugin-api/abi/include/arena.h");

impl Language {
    /// `None` for a file that cannot be a bot. Rust's is its `Cargo.toml`.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let ends_in =
            |extensions: &[&str]| extensions.iter().any(|it| files::has_extension(path, it));
        Some(match () {
            () if is_helper(path) => return None,
            () if ends_in(&["py"]) => Self::Python,
            () if ends_in(&["c"]) => Self::C,
            () if ends_in(&["cpp", "cc", "cxx"]) => Self::Cpp,
            () if ends_in(&["java"]) => Self::Java,
            () if ends_in(&["js", "mjs", "cjs"]) => Self::JavaScript,
            () if is_named(path, "Cargo.toml") => Self::Rust,
            () if is_library_name(path) => Self::Compiled,
            () => return None,
        })
    }

    /// Whether `source` hands a bot to the arena in the words that the guides use.
    pub(super) fn runs_a_bot(self, source: &str) -> bool {
        let marks: &[_] = match self {
            Self::Python => &["arena_bot.run("],
            Self::C | Self::Cpp => &["ARENA_EXPORT", "arena_c_library"],
            Self::Java => &["ArenaBot.run("],
            Self::JavaScript => &["arena.run("],
            Self::Rust | Self::Compiled => &[""],
        };
        marks.iter().any(|mark| source.contains(mark))
    }

    /// Whether it may do so in others.
    pub(super) fn may_run_a_bot(self, source: &str) -> bool {
        self.runs_a_bot(source)
            || match self {
                Self::C | Self::Cpp => source.contains("int main"),
                Self::Java => source.contains("void main"),
                _ => source.contains("arena_bot") && source.contains("run("),
            }
    }
}

pub(super) fn is_named(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

pub(super) fn has_usual_name(path: &Path) -> bool {
    USUAL_NAMES.iter().any(|name| is_named(path, name))
}

pub(super) fn is_helper(path: &Path) -> bool {
    path.file_stem()
        .is_some_and(|stem| ["arena_bot", "arena_game", "ArenaBot"].iter().any(|it| stem == *it))
}
