//! The first source of each bot and game, which `arena new` writes, and whom a bot meets first.
//!
//! Each has blanks for [`fill`].

mod untouched;

use arena_games::generic::Generic;
use arena_games::{Family, Info, PERFECT_INFORMATION};

pub(crate) use untouched::Skeletons;

macro_rules! source {
    ($($part:literal),+) => {
        include_str!(concat!("sources/", $($part),+))
    };
}

/// A first game in Rust.
pub const RUST_GAME: &str = source!("game.rs");
/// The same in C.
pub const C_GAME: &str = source!("game.c");
/// The same in Python.
pub const PYTHON_GAME: &str = source!("game.py");

/// The `Cargo.toml` of a bot or game.
pub const MANIFEST: &str = source!("manifest.toml");

/// The module that a searching bot in Rust has beside its own source.
pub const ALPHA_BETA: &str = source!("alpha_beta.rs");

const BLANKS: [&str; 2] = ["{{name}}", "{{game}}"];

/// One bot's source in each language.
pub struct Starter {
    /// In Rust.
    pub rust: &'static str,
    c: &'static str,
    python: &'static str,
    /// Whether it looks ahead. If so, `c` and `python` give only the function `evaluate`.
    pub searches: bool,
}

macro_rules! starter {
    ($file:literal) => {
        starter!($file, $file, false)
    };
    ($rust:literal, $others:literal, $searches:literal) => {
        Starter {
            rust: source!($rust, ".rs"),
            c: source!($others, ".c"),
            python: source!($others, ".py"),
            searches: $searches,
        }
    };
}

/// By the names that a game must answer to. The first that fits is taken.
const STARTERS: &[(&[&str], Starter)] = &[
    (&[Generic::NAME, PERFECT_INFORMATION], starter!("outside", "search", true)),
    (&[Generic::NAME], starter!("hidden")),
    (&["onca"], starter!("onca", "onca", true)),
    (&["tactics"], starter!("tactics", "tactics", true)),
    (&[PERFECT_INFORMATION], Starter::SEARCH),
    (&["ipd"], starter!("dilemma")),
    (&["matrix"], starter!("matrix")),
    (&["holdem"], starter!("holdem")),
    (&["tree"], starter!("tree")),
];

/// Quick shipped bots that accept every setting of their game, listed as [`STARTERS`] are.
const RIVALS: &[(&[&str], &[&str])] = &[
    (&["ipd"], &["tft", "grudger", "always-defect"]),
    (&["matrix"], &["cycle", "fictitious-play"]),
    (&["holdem"], &["call", "smart"]),
    (&["kuhn"], &["always-call", "cfr"]),
    (&["kuhn-raise"], &["always-call", "cfr"]),
    (&["leduc"], &["always-call", "always-bet"]),
    (&["onca"], &["minimax:depth=2"]),
    (&["tactics"], &["chaser"]),
    (&[Generic::NAME, PERFECT_INFORMATION], &["mcts"]),
];

impl Starter {
    /// It also serves a game that has none of its own.
    pub const ANY: Self = starter!("any");

    /// For any game of perfect information.
    pub const SEARCH: Self = starter!("search", "search", true);

    /// The one for `game`.
    pub fn of(game: &Info) -> &'static Self {
        fitting(STARTERS, game).unwrap_or(&Self::ANY)
    }

    /// In C.
    pub fn c(&self) -> String {
        self.whole(self.c, source!("search.c"), "/* Guesses", "\n}")
    }

    /// In Python.
    pub fn python(&self) -> String {
        self.whole(self.python, source!("search.py"), "def evaluate", "\n\n\n")
    }

    /// In Java.
    pub fn java(&self) -> &'static str {
        if self.searches { source!("search.java") } else { source!("any.java") }
    }

    /// In JavaScript.
    pub fn javascript(&self) -> &'static str {
        if self.searches { source!("search.js") } else { source!("any.js") }
    }

    /// Each of its sources, after the name of its file.
    pub(crate) fn sources(&self) -> [(&'static str, String); 5] {
        [
            ("bot.py", self.python()),
            ("bot.c", self.c()),
            ("Bot.java", self.java().into()),
            ("bot.js", self.javascript().into()),
            ("lib.rs", self.rust.into()),
        ]
    }

    /// Gives `search` the evaluation of `own`, which in both goes from `start` up to `end`.
    fn whole(&self, own: &str, search: &str, start: &str, end: &str) -> String {
        if !self.searches {
            return own.to_owned();
        }
        let evaluation = |source: &str| {
            let rest = &source[source.find(start).expect("it has an evaluation")..];
            rest.split_once(end).map_or(rest.trim_end(), |(function, _)| function).to_owned()
        };
        search.replace(&evaluation(search), &evaluation(own))
    }
}

/// `source` for the bot or game `name`. A bot says that it plays `game`.
pub fn fill(source: &str, name: &str, game: &str) -> String {
    source.replace(BLANKS[0], name).replace(BLANKS[1], game)
}

/// Enough opponents to fill the game's seats, as arguments of `arena league`.
pub fn rivals(game: &Info) -> String {
    let named = fitting(RIVALS, game).copied().unwrap_or_default();
    let random = match game.seats().saturating_sub(1 + named.len()) {
        0 | 1 => "random".to_owned(),
        copies => format!("random:copies={copies}"),
    };
    [named, &[&random]].concat().join(" ")
}

fn fitting<T>(table: &'static [(&[&str], T)], game: &Info) -> Option<&'static T> {
    let fits = |names: &[&str]| names.iter().all(|name| game.answers_to(name));
    table.iter().find(|(names, _)| fits(names)).map(|(_, fitting)| fitting)
}
