//! Reads a contest's `contest.toml`.

use arena_engine::{ContestSpec, Error, LimitsSpec, Result};
use arena_results::contest::{Folder, Registry};
use clap::Args;

use crate::args::{LimitArgs, PluginArgs};
use crate::flag_file;

#[derive(Debug, Default, Args)]
struct Keys {
    #[command(flatten)]
    spec: ContestSpec,

    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    folders: PluginArgs,
}

/// The registry and the settings of a contest that exists.
pub(super) fn open(folder: &Folder) -> Result<(Registry, ContestSpec)> {
    Ok((Registry::open(folder)?, read(folder)?))
}

pub(super) fn read(folder: &Folder) -> Result<ContestSpec> {
    let (mut keys, mut final_league) = (Keys::default(), None);
    for setting in flag_file::read(&folder.settings(), "contest's settings file")? {
        match &*setting.key {
            "final" => final_league = setting.tables()?.pop().map(|(own, _)| own),
            "deadline" => {
                let reason = "the deadline can move while the contest runs, so it is set with `arena contest deadline`";
                return Err(Error::input(reason).at(setting.place));
            }
            _ => {
                setting.set(&mut keys, "the manual")?;
                keys.limits.require_consistent(&setting.place)?;
            }
        }
    }
    let Keys { mut spec, limits, folders } = keys;
    (spec.limits, spec.sources) = (limits.or(LimitsSpec::default()), folders.sources());
    spec.final_league = final_league.unwrap_or_default();
    Ok(spec)
}
