//! What follows a league's standings, on stderr.

use std::path::Path;

use arena_results::render::count;
use arena_results::{Store, Summary};

use crate::error::Result;
use crate::output;

/// Tells of the faults, and how to finish an unfinished league.
pub(super) fn print(store: &Store, summary: &Summary) -> Result<()> {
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
