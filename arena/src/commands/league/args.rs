//! The command line of `arena league`, and how it is laid over a league file.

use std::path::Path;

use arena_engine::flags::Switch;
use arena_engine::{Error, LeagueSpec, LimitsSpec, Result};
use clap::Args;

use crate::args::{LimitArgs, PluginArgs};
use crate::commands::show::ViewArgs;
use crate::flag_file::{self, Given};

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
pub(crate) struct Flags {
    #[command(flatten)]
    pub(super) spec: LeagueSpec,

    /// Only time a sample of the matches, and predict the league's time and what its remote bots spend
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
    /// Those that a league file stands for.
    pub(super) fn read(path: &Path) -> Result<Self> {
        let mut flags = Self::default();
        for setting in flag_file::read(path, "league file")? {
            setting.set(&mut flags, "arena league --help")?;
            flags.limits.require_consistent(&setting.place)?;
        }
        if flags.spec.game.is_none() {
            return Err(Error::input("it names no game; add `game = \"ipd\"`").at(path.display()));
        }
        flags.spec.file = Some(path.to_owned());
        Ok(flags)
    }
}

/// All that the command is asked for.
pub(crate) struct Request {
    pub(crate) spec: LeagueSpec,
    pub(crate) view: ViewArgs,
    /// Whether the league is only to be timed.
    pub(crate) estimate: bool,
}

pub(crate) type LeagueArgs = Given<Flags>;

impl LeagueArgs {
    /// What a league `file` says, with these flags in the place of its keys. Its game stays, and
    /// bots, programs, plugins, prices and analyses add up.
    pub(super) fn over(self, mut file: Flags) -> Result<Request> {
        let Self { flags: own, given } = self;
        let game = file.spec.game.take();
        let bots = [&file.spec.bots[..], &own.spec.bots].concat();
        let exec = [&file.folders.exec[..], &own.folders.exec].concat();
        let plugins = [&file.folders.plugins[..], &own.folders.plugins].concat();
        let prices = [&file.spec.remote.price[..], &own.spec.remote.price].concat();
        let analysis = [&file.view.analysis[..], &own.view.analysis].concat();
        // Two flags say who is confined, and either undoes the other's key.
        let limits = own.limits.or(file.limits.or(LimitsSpec::default()));
        flag_file::update(&mut file, given)?;

        file.spec.remote.price = prices;
        let Flags { spec, estimate, mut folders, mut view, .. } = file;
        (folders.exec, folders.plugins, view.analysis) = (exec, plugins, analysis);
        let (sources, score) = (folders.sources(), view.score);
        let spec = LeagueSpec { game, bots, sources, limits, score, ..spec };
        Ok(Request { spec, view, estimate: estimate == Some(true) })
    }
}
