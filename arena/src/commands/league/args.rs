//! The command line of `arena league`, and how it is laid over a league file.

use arena_engine::flags::Switch;
use arena_engine::{Error, LeagueSpec, LimitsSpec, Result};
use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command, FromArgMatches};

use crate::args::{LimitArgs, PluginArgs, reason};
use crate::commands::show::ViewArgs;

/// Play all against all, or in rounds, and print the ranking
#[derive(Debug, Default, Args)]
#[command(after_help = "\
Examples:
  arena league ipd
  arena league ipd:rounds=50,noise=0.01 tft gtft pavlov --cycles 100
  arena league rps random:copies=2 biased:weights=1/1/4,name=snip --seed 7
  arena league ipd --entries entries --out contest.db
  arena league contest.db --cycles 50      resume it, or add cycles or bots
  arena league ipd --pairing knockout --seeding contest.db --top 8
  arena league league.toml")]
pub(super) struct Flags {
    #[command(flatten)]
    pub(super) spec: LeagueSpec,

    /// Only time a sample of the matches, and predict how long the league takes
    #[arg(long, switch())]
    estimate: Option<bool>,

    #[command(flatten)]
    pub(super) limits: LimitArgs,

    #[command(flatten)]
    folders: PluginArgs,

    #[command(flatten)]
    view: ViewArgs,
}

impl Flags {
    /// Takes the flags that were given, in the place of its own.
    pub(super) fn update(&mut self, mut given: ArgMatches) -> Result<()> {
        for id in Vec::from_iter(given.ids().cloned()) {
            if given.value_source(id.as_str()) == Some(ValueSource::DefaultValue) {
                given.try_clear_id(id.as_str()).ok();
            }
        }
        self.update_from_arg_matches_mut(&mut given).map_err(|error| Error::input(reason(&error)))
    }
}

/// All that the command is asked for.
pub(crate) struct Request {
    pub(crate) spec: LeagueSpec,
    pub(crate) view: ViewArgs,
    /// Whether the league is only to be timed.
    pub(crate) estimate: bool,
}

/// The [`Flags`] on the command line, which remember which of them were given.
#[derive(Debug)]
pub(crate) struct LeagueArgs {
    pub(super) flags: Flags,
    given: ArgMatches,
}

impl LeagueArgs {
    /// What a league `file` says, with these flags in the place of its keys. Its game stays, and
    /// bots, programs, plugins and analyses add up.
    pub(super) fn over(self, mut file: Flags) -> Result<Request> {
        let Self { flags: own, given } = self;
        let game = file.spec.game.take();
        let bots = [&file.spec.bots[..], &own.spec.bots].concat();
        let exec = [&file.folders.exec[..], &own.folders.exec].concat();
        let plugins = [&file.folders.plugins[..], &own.folders.plugins].concat();
        let analysis = [&file.view.analysis[..], &own.view.analysis].concat();
        // Two flags say who is confined, and either undoes the other's key.
        let limits = own.limits.or(file.limits.or(LimitsSpec::default()));
        file.update(given)?;

        let Flags { spec, estimate, mut folders, mut view, .. } = file;
        (folders.exec, folders.plugins, view.analysis) = (exec, plugins, analysis);
        let (sources, score) = (folders.sources(), view.score);
        let spec = LeagueSpec { game, bots, sources, limits, score, ..spec };
        Ok(Request { spec, view, estimate: estimate == Some(true) })
    }
}

impl Args for LeagueArgs {
    fn augment_args(command: Command) -> Command {
        Flags::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Flags::augment_args_for_update(command)
    }
}

impl FromArgMatches for LeagueArgs {
    fn from_arg_matches(given: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self { flags: Flags::from_arg_matches(given)?, given: given.clone() })
    }

    fn update_from_arg_matches(&mut self, given: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(given).map(|newer| *self = newer)
    }
}
