//! The list of games.

use crate::params::{ParamSpec, Params, Refusal, Spec, Values};
use crate::{AnyGame, Family, Game, matrix, text};

/// Each module's games. A new module adds its line here.
const MODULES: &[&[Listing]] = &[
    matrix::GAMES,
    crate::holdem::GAMES,
    crate::onca::GAMES,
    crate::tree::GAMES,
    crate::tactics::GAMES,
];

/// The setting that holds the contents of a game file.
pub const FILE_SETTING: &str = "file";

/// Every game, in the order in which they are listed.
pub fn games() -> impl Iterator<Item = &'static Listing> {
    MODULES.iter().copied().flatten()
}

/// The parameters of a game, which know how to build it.
pub(crate) trait Settings: Params {
    const NAME: &'static str;
    const ABOUT: &'static str;
    /// Whether any file that ends in `.NAME` is such a game. Its contents go to [`FILE_SETTING`].
    const IS_FILE_TYPE: bool = false;
    /// Settings that give a playable game, if the defaults do not, as [`build`] takes them.
    const EXAMPLE: &'static str = "";

    /// Short matches that catch a bot's assumptions: the number of bots, and the settings.
    const EDGE_CASES: &'static [(usize, &'static str)] = &[];

    /// Builds the game for a league or match of `entrants` bots.
    fn build(self, entrants: usize) -> Result<Box<dyn Game>, Refusal>;
}

type Build = fn(&Values, usize) -> Result<Box<dyn Game>, Refusal>;

/// One line of the catalog.
#[derive(Debug)]
pub struct Listing {
    /// What the user types.
    pub name: &'static str,
    /// One line of help.
    pub about: &'static str,
    /// Whether the name is also the extension of the game's files.
    pub is_file_type: bool,
    /// Settings that give a playable game; empty if the defaults do.
    pub example: &'static str,
    /// Short matches that catch a bot's assumptions: the number of bots, and the settings.
    pub edge_cases: &'static [(usize, &'static str)],
    params: fn() -> Vec<ParamSpec>,
    build: Build,
}

impl Listing {
    pub(crate) const fn of<S: Settings>() -> Self {
        Self {
            name: S::NAME,
            about: S::ABOUT,
            is_file_type: S::IS_FILE_TYPE,
            example: S::EXAMPLE,
            edge_cases: S::EDGE_CASES,
            params: S::specs,
            build: |values, entrants| S::read(values)?.build(entrants),
        }
    }

    /// Finds a game by its name, in any letter case.
    pub fn find(name: &str) -> Result<&'static Self, Refusal> {
        let wanted = text::normalise(name);
        games().find(|game| game.name == wanted).ok_or_else(|| {
            let names: Vec<_> = games().map(|game| game.name).collect();
            Refusal::new(text::unknown("game", name, &names))
        })
    }

    /// The game's settings.
    pub fn params(&self) -> Vec<ParamSpec> {
        (self.params)()
    }

    /// Builds the game for `entrants` bots. Their number matters only where the seats can vary.
    pub fn build(&self, values: &Values, entrants: usize) -> Result<Box<dyn Game>, Refusal> {
        (self.build)(values, entrants)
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

/// What a name in a bot's list of games stands for, in words.
pub fn describe_tag(tag: &str) -> &str {
    match tag {
        AnyGame::NAME => "any game",
        matrix::Matrix::NAME => "any matrix game",
        matrix::TWO_BY_TWO => "ipd and other 2x2 games",
        crate::PERFECT_INFORMATION => "any game of perfect information",
        crate::tree::Tree::NAME => "any game tree",
        game => game,
    }
}
