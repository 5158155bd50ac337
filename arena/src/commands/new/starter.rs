//! The first bot for each game, and whom it meets first.

use arena_games::Info;

/// One bot's source in each language, with `{{name}}` and `{{game}}` to be filled in.
pub(super) struct Starter {
    pub(super) rust: &'static str,
    pub(super) c: &'static str,
    pub(super) python: &'static str,
}

macro_rules! starter {
    ($file:literal) => {
        Starter {
            rust: include_str!(concat!("starters/", $file, ".rs")),
            c: include_str!(concat!("starters/", $file, ".c")),
            python: include_str!(concat!("starters/", $file, ".py")),
        }
    };
}

/// By the name of a game or family. The first that fits is taken.
const STARTERS: &[(&str, Starter)] = &[
    ("ipd", starter!("dilemma")),
    ("matrix", starter!("matrix")),
    ("holdem", starter!("holdem")),
    ("tree", starter!("tree")),
    ("onca", starter!("onca")),
    ("tactics", starter!("tactics")),
];

/// Quick shipped bots that accept every setting of their game, named as [`STARTERS`] are.
const RIVALS: &[(&str, &[&str])] = &[
    ("ipd", &["tft", "grudger", "always-defect"]),
    ("matrix", &["cycle", "fictitious-play"]),
    ("holdem", &["call", "smart"]),
    ("kuhn", &["always-call", "cfr"]),
    ("kuhn-raise", &["always-call", "cfr"]),
    ("leduc", &["always-call", "always-bet"]),
    ("onca", &["minimax:depth=2"]),
    ("tactics", &["chaser"]),
];

impl Starter {
    /// It also serves a game that has none of its own.
    pub(super) const ANY: Self = starter!("any");

    pub(super) fn of(game: &Info) -> &'static Self {
        fitting(STARTERS, game).unwrap_or(&Self::ANY)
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

fn fitting<T>(table: &'static [(&str, T)], game: &Info) -> Option<&'static T> {
    table.iter().find(|(name, _)| game.answers_to(name)).map(|(_, fitting)| fitting)
}
