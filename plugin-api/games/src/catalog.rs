//! The list of games.

use arena_core::params::{Refusal, Spec, Values};
use arena_core::{AnyGame, Family, Game, PERFECT_INFORMATION, text};

pub use crate::listing::Listing;
use crate::{gambit, generic, holdem, matrix, onca, tactics, tree};

/// Each module's games. A new module adds its line here.
const MODULES: &[&[Listing]] = &[
    matrix::GAMES,
    &[gambit::NFG],
    holdem::GAMES,
    onca::GAMES,
    tree::GAMES,
    &[gambit::EFG],
    tactics::GAMES,
];

/// The setting that holds the contents of a game file.
pub const FILE_SETTING: &str = "file";

/// Every game, in the order in which they are listed.
pub fn games() -> impl Iterator<Item = &'static Listing> {
    MODULES.iter().copied().flatten()
}

impl Listing {
    /// Finds a game by its name, in any letter case.
    pub fn find(name: &str) -> Result<&'static Self, Refusal> {
        let wanted = text::normalise(name);
        games().find(|game| game.name == wanted).ok_or_else(|| {
            let names: Vec<_> = games().map(|game| game.name).collect();
            Refusal::new(text::unknown("game", name, &names))
        })
    }
}

/// Builds a game from `name[:key=value,...]`. Where a setting takes a file, its value stands for
/// the file's contents.
pub fn build(spec: &str, entrants: usize) -> Result<Box<dyn Game>, Refusal> {
    build_from(&Spec::parse(spec)?, entrants)
}

/// As [`build`], for settings whose values may hold commas.
pub fn build_from(spec: &Spec, entrants: usize) -> Result<Box<dyn Game>, Refusal> {
    let listing = Listing::find(&spec.name)?;
    let values = Values::resolve(&listing.params(), &spec.settings, |_, text| Ok(text.into()))?;
    listing.build(&values, entrants)
}

/// Whether a bot that lists `name` among its games means a built-in game, family or tag by it.
pub fn is_reserved(name: &str) -> bool {
    Listing::find(name).is_ok() || describe_tag(name) != name
}

/// What a name in a bot's list of games stands for, in words.
pub fn describe_tag(tag: &str) -> &str {
    match tag {
        AnyGame::NAME => "any game",
        matrix::Matrix::NAME => "any matrix game",
        matrix::TWO_BY_TWO => "ipd and other 2x2 games",
        PERFECT_INFORMATION => "any game of perfect information",
        generic::Generic::NAME => "any outside game",
        tree::Tree::NAME => "any game tree",
        game => game,
    }
}
