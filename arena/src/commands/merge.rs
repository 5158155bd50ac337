//! `arena merge`

use std::path::PathBuf;

use arena_engine::{Engine, Merged, Result};
use arena_games::text;
use arena_results::render::count;
use clap::Args;

use super::epilogue;
use super::show::{self, ViewArgs};
use crate::{interrupt, output};

/// Join the shards of a league, and print its ranking
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  arena league ipd --seed 7 --shard 1/2 --out one.db
  arena league ipd --seed 7 --shard 2/2 --out two.db
  arena merge whole.db one.db two.db")]
pub(crate) struct MergeArgs {
    /// The league to write, or to add to
    out: PathBuf,

    /// The shards, in any order; they are not changed
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    view: ViewArgs,
}

pub(crate) fn run(engine: &Engine, args: &MergeArgs) -> Result<()> {
    args.files.iter().for_each(|path| show::warn_if_played_elsewhere(path));
    let merged = interrupt::deferred(|| arena_engine::merge(engine, &args.out, &args.files))?;
    let repeats = count(merged.copied.repeats, "repeat", "repeats");
    let (added, files) =
        (count(merged.copied.added, "match", "matches"), merged.shards.len() as u64);
    output::note(format_args!(
        "Added {added} from {}; ignored {repeats}.",
        count(files, "file", "files")
    ));
    warn_of_gaps(&merged);
    if !merged.unprobed.is_empty() {
        let (bots, hint) = (text::join(&merged.unprobed), epilogue::resume_hint(&args.out));
        output::warn(format_args!("no shard has the exploitability of {bots}. {hint}"));
    }
    show::print(engine, &merged.store, &args.view)
}

fn warn_of_gaps(merged: &Merged) {
    const MOST_NAMED: usize = 20;
    if merged.copied.conflicts > 0 {
        let conflicts = count(merged.copied.conflicts, "repeat", "repeats");
        output::warn(format_args!(
            "{conflicts} had other moves than the match that was kept, so a bot is not deterministic"
        ));
    }
    for (&shard, &missing) in merged.missing.iter().take(MOST_NAMED) {
        let matches = count(missing, "match", "matches");
        output::warn(match shard {
            Some(shard) if merged.shards.contains(&Some(shard)) => {
                format!("shard {shard} is missing {matches}")
            }
            Some(shard) => format!("shard {shard} is missing, with {matches}"),
            None if merged.is_redrawn => {
                format!("no file has {matches}; a disqualification changes the tables")
            }
            None => format!("no file has {matches}; the league is unfinished"),
        });
    }
    if let Some(more @ 1..) = merged.missing.len().checked_sub(MOST_NAMED) {
        output::warn(format_args!("{more} more shards are missing or unfinished"));
    }
}
