//! `arena show`

use std::path::{Path, PathBuf};

use arena_results::render::{self, Format, count};
use arena_results::{Store, Summary};

use crate::cli::{ShowArgs, ViewArgs};
use crate::error::{Error, Result};
use crate::{input, output};

/// Where leagues go unless `--out` is given.
pub(super) const FOLDER: &str = "leagues";

pub(super) fn run(args: &ShowArgs) -> Result<()> {
    let path = args.file.clone().map_or_else(newest, Ok)?;
    print(&Store::open(&path)?, &args.view)
}

fn newest() -> Result<PathBuf> {
    let entries = Path::new(FOLDER).read_dir().into_iter().flatten().flatten();
    let leagues = entries.map(|entry| entry.path()).filter(|path| input::has_extension(path, "db"));
    let dated = leagues.filter_map(|path| Some((path.metadata().ok()?.modified().ok()?, path)));
    let missing = || Error::input(format!("there is no league in {FOLDER}/; name its file"));
    dated.max().map(|(_, path)| path).ok_or_else(missing)
}

/// Prints the standings, then on stderr the faults and how to finish an unfinished league.
pub(super) fn print(store: &Store, view: &ViewArgs) -> Result<()> {
    let summary = Summary::read(store, view.score)?;
    let format = view.output.format;
    let standings = || render::standings(&summary, format);
    output::print(&match (format, view.crosstable.unwrap_or(false)) {
        (Format::Json, _) | (_, false) => standings(),
        (Format::Csv, true) => render::crosstable(&summary, format),
        (_, true) => format!("{}\n{}", standings(), render::crosstable(&summary, format)),
    })?;
    for line in &summary.standings {
        if let Some(first) = &line.first_fault {
            let (faults, fault) = (count(line.faults, "fault", "faults"), &first.fault);
            output::warn(format_args!(
                "{} has {faults}, the first in match {}: {}: {}",
                line.bot, first.id, fault.kind, fault.detail
            ));
        }
    }
    if !summary.complete {
        let missing = count(summary.scheduled.saturating_sub(summary.stored), "match", "matches");
        output::note(format_args!("{missing} to go. {}", resume_hint(store.path())));
    }
    Ok(())
}

pub(super) fn resume_hint(path: &Path) -> String {
    format!("To resume: arena league {}", output::quoted(path))
}
