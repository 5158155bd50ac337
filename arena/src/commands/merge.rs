//! `arena merge`

use std::path::PathBuf;

use arena_games::text;
use arena_results::merge::Source;
use arena_results::render::count;
use arena_results::{Shard, Store};
use clap::Args;

use super::epilogue;
use super::show::{self, ViewArgs};
use crate::error::{Error, Result};
use crate::league::merge::{self, Merged};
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

pub(super) fn run(args: &MergeArgs) -> Result<()> {
    // Nothing is created or changed until all the input has been checked.
    let mut sources = Vec::new();
    for path in args.files.iter().filter(|path| !is_same_file(path, &args.out)) {
        show::warn_if_played_elsewhere(path);
        // A task that was killed as it began leaves a file with nothing in it.
        match Store::open_or_blank(path)? {
            Some(store) => sources.push(Source::new(&store)?),
            None => output::warn(format_args!("{} holds no league yet", path.display())),
        }
    }
    sources.sort_by_key(|source| (source.league.shard, source.path.clone()));
    let [model, others @ ..] = &mut sources[..] else {
        return Err(Error::input("there is nothing to merge; name the new file, then the shards"));
    };
    for source in others {
        merge::require_same(source, model)?;
        model.widen(source);
    }
    output::make_room(&args.out)?;
    let out = Store::claim(&args.out)?;
    if let Some(league) = out.league()? {
        if let Some(shard) = league.shard {
            let reason = format!("this is shard {shard}; name the new file first, then the shards");
            return Err(Error::Input(reason).at(args.out.display()));
        }
        merge::require_same(model, &Source::new(&out)?)?;
    }

    let merged = interrupt::deferred(|| merge::merge(&out, &sources))?;
    out.require_in_place()?;
    let repeats = count(merged.copied.repeats, "repeat", "repeats");
    let (added, files) = (count(merged.copied.added, "match", "matches"), sources.len() as u64);
    output::note(format_args!(
        "Added {added} from {}; ignored {repeats}.",
        count(files, "file", "files")
    ));
    warn_of_gaps(&merged, &sources);
    if !merged.unprobed.is_empty() {
        let (bots, hint) = (text::join(&merged.unprobed), epilogue::resume_hint(&args.out));
        output::warn(format_args!("no shard has the exploitability of {bots}. {hint}"));
    }
    show::print(&out, &args.view)
}

fn is_same_file(one: &std::path::Path, other: &std::path::Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

fn warn_of_gaps(merged: &Merged, sources: &[Source]) {
    const MOST_NAMED: usize = 20;
    if merged.copied.conflicts > 0 {
        let conflicts = count(merged.copied.conflicts, "repeat", "repeats");
        output::warn(format_args!("{conflicts} went otherwise, so a bot is not deterministic"));
    }
    let is_given = |shard: Shard| sources.iter().any(|source| source.league.shard == Some(shard));
    for (&shard, &missing) in merged.missing.iter().take(MOST_NAMED) {
        let matches = count(missing, "match", "matches");
        output::warn(match shard {
            Some(shard) if is_given(shard) => format!("shard {shard} is missing {matches}"),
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
