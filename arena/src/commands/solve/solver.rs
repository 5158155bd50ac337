//! What a family of games offers to `arena solve`.

use arena_engine::{Engine, Error, Result};
use arena_games::catalog::Listing;
use arena_games::{Family, Word};

use super::args::{Flag, SolveArgs};
use super::render;
use super::report::Report;
use crate::output;

pub(super) struct Solver {
    /// What its games are called, as in "a game tree".
    pub(super) kind: &'static str,
    /// Whether it knows the family with this name.
    pub(super) reads: fn(&str) -> bool,
    /// Beside `--save` and `--format`. Any other flag is refused before it runs.
    pub(super) takes: &'static [Flag],
    pub(super) run: fn(&mut Task<'_>) -> Result<()>,
}

/// One game to solve.
pub(super) struct Task<'a> {
    pub(super) engine: &'a Engine,
    pub(super) args: &'a SolveArgs,
    pub(super) name: String,
    /// The name with the settings.
    pub(super) title: String,
    /// The names of the seats, if the game has any.
    pub(super) sides: Vec<String>,
    pub(super) family: &'static str,
    pub(super) rules: Vec<Word>,
}

impl Task<'_> {
    /// It can be called once, since a large tree is not to be held twice.
    pub(super) fn take_rules<F: Family>(&mut self) -> Result<F> {
        let rules = std::mem::take(&mut self.rules);
        F::decode(self.family, &rules).map_err(|error| Error::failure("read the game", error))
    }

    pub(super) fn print(&self, report: &Report<'_>) -> Result<()> {
        // The names of our own games' sets tell their history; those in a file need not.
        let with_history = Listing::find(&self.name).is_ok_and(|listing| listing.is_file_type);
        output::print(&render::report(report, self.args.output.format(), with_history))
    }
}
