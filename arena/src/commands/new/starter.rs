//! The first source of each bot and game, and whom a bot meets first.
//!
//! Each has `{{name}}` and `{{game}}` to be filled in.

use arena_games::generic::Generic;
use arena_games::{Family, Info, PERFECT_INFORMATION};

macro_rules! source {
    ($($part:literal),+) => {
        include_str!(concat!("starters/", $($part),+))
    };
}

pub(super) const RUST_GAME: &str = source!("game.rs");
pub(super) const C_GAME: &str = source!("game.c");
pub(super) const PYTHON_GAME: &str = source!("game.py");

/// The module that a searching bot in Rust has beside its own source.
pub(super) const ALPHA_BETA: &str = source!("alpha_beta.rs");

/// One bot's source in each language.
pub(super) struct Starter {
    pub(super) rust: &'static str,
    c: &'static str,
    python: &'static str,
    /// Whether it looks ahead. If so, `c` and `python` give only the function `evaluate`.
    pub(super) searches: bool,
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
    pub(super) const ANY: Self = starter!("any");

    /// For any game of perfect information.
    pub(super) const SEARCH: Self = starter!("search", "search", true);

    pub(super) fn of(game: &Info) -> &'static Self {
        fitting(STARTERS, game).unwrap_or(&Self::ANY)
    }

    pub(super) fn c(&self) -> String {
        self.whole(self.c, source!("search.c"), "/* Guesses", "\n}")
    }

    pub(super) fn python(&self) -> String {
        self.whole(self.python, source!("search.py"), "def evaluate", "\n\n\n")
    }

    pub(super) fn java(&self) -> &'static str {
        if self.searches { source!("search.java") } else { source!("any.java") }
    }

    pub(super) fn javascript(&self) -> &'static str {
        if self.searches { source!("search.js") } else { source!("any.js") }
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

/// Enough opponents to fill the game's seats, as arguments of `arena league`.
pub(super) fn rivals(game: &Info) -> String {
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
