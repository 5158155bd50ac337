//! How a game presents itself to the catalog.

use arena_core::Game;
use arena_core::params::{ParamSpec, Params, Refusal, Values};

/// The parameters of a game, which know how to build it.
pub(crate) trait Settings: Params {
    const NAME: &'static str;
    const ABOUT: &'static str;
    /// See [`Listing::version`].
    const VERSION: u32 = 1;
    /// Whether any file that ends in `.NAME` is such a game. Its contents go to the setting `file`.
    const IS_FILE_TYPE: bool = false;
    /// Settings that give a playable game, if the defaults do not, as a user types them.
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
    /// The version of the rules. It rises whenever the same settings, deal and actions could give
    /// another result, so that results under different rules are never mixed.
    pub version: u32,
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
            version: S::VERSION,
            is_file_type: S::IS_FILE_TYPE,
            example: S::EXAMPLE,
            edge_cases: S::EDGE_CASES,
            params: S::specs,
            build: |values, entrants| S::read(values)?.build(entrants),
        }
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
