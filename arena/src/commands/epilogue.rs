//! What follows a league's standings, on stderr.

use std::collections::HashSet;
use std::env::consts::DLL_SUFFIX;
use std::path::Path;

use arena_engine::{Error, LeagueRun, Result};
use arena_results::render::count;
use arena_results::{League, MatchId, Origin, Store, Summary};

use crate::output;

/// Tells of the faults, and how to finish an unfinished league.
pub(super) fn print(store: &Store, summary: &Summary) -> Result<()> {
    let file = output::quoted(store.path());
    if summary.ladder.is_some() {
        return Ok(());
    }
    let offenders = summary.standings.iter();
    let offenders = Vec::from_iter(offenders.filter_map(|it| Some((it, it.first_fault.as_ref()?))));
    // A line that sums up a single bot would save nothing.
    let in_full = match offenders.len() {
        few if few <= output::MOST_IN_FULL + 1 => few,
        _ => output::MOST_IN_FULL,
    };
    for (line, first) in &offenders[..in_full] {
        let (faults, fault) = (count(line.faults, "fault", "faults"), &first.fault);
        output::warn(format_args!(
            "{} has {faults}, the first in match {}: {fault}",
            line.bot, first.id
        ));
        output::note(format_args!(
            "  To see the match and what the bot printed: {}",
            replay_command(store.path(), first.id)
        ));
    }
    let others = Vec::from_iter(offenders[in_full..].iter().map(|(line, _)| &*line.bot));
    if !others.is_empty() {
        output::warn(output::more_bots("have faults", &others));
    }
    if !offenders.is_empty() {
        let unscored = summary.standings.iter().filter(|it| it.score.is_none() && !it.disqualified);
        for line in unscored.filter(|_| summary.complete) {
            output::warn(format_args!("{} has no score: no opponent finished a match", line.bot));
        }
        output::note(format_args!(
            "To play the forfeits again: arena league {file} --retry-faults"
        ));
        output::note(format_args!("To list every fault: arena faults {file}"));
        let roster = store.roster()?;
        let first_fault = |is_of_kind: fn(&Origin) -> bool| {
            let of_kind = roster.iter().filter(|(_, bot, _)| is_of_kind(&bot.origin));
            let labels = HashSet::<&str>::from_iter(of_kind.map(|(_, bot, _)| &*bot.label));
            let first = offenders.iter().find(|(line, _)| labels.contains(&*line.bot));
            first.map(|(_, fault)| replay_command(store.path(), fault.id))
        };
        if let Some(replay) = first_fault(is_library) {
            output::note(format_args!("To debug a library: gdb --args {replay} --debug"));
        }
        if let Some(replay) = first_fault(Origin::is_program) {
            output::note(format_args!("To save a program's input: {replay} --transcript INPUT"));
        }
    }
    match summary.shard {
        Some(shard) => output::note(format_args!(
            "This is shard {shard} alone. To join the shards: arena merge OUT FILE..."
        )),
        _ if summary.complete => {}
        _ => {
            let missing = summary.scheduled.saturating_sub(summary.stored);
            let missing = count(missing, "match", "matches");
            output::note(format_args!("{missing} to go. {}", resume_hint(store.path())));
        }
    }
    Ok(())
}

/// Says so if its budget has stopped `run`, which is no failure.
pub(super) fn unless_over_budget(run: &LeagueRun, played: Result<()>) -> Result<()> {
    let Err(spent @ Error::OverBudget(_)) = played else { return played };
    let League { cycles, planned_cycles, .. } = run.settings();
    let extent = planned_cycles.map(|planned| format!(" after {cycles} of {planned} cycles"));
    output::note(format_args!(
        "Stopped{}, since {spent}. {} with a larger --budget",
        extent.unwrap_or_default(),
        resume_hint(run.store().path())
    ));
    Ok(())
}

fn is_library(origin: &Origin) -> bool {
    matches!(origin, Origin::File(path) | Origin::Entry { path, .. } if path.ends_with(DLL_SUFFIX))
}

pub(crate) fn replay_command(path: &Path, id: MatchId) -> String {
    format!("arena replay {} {id}", output::quoted(path))
}

pub(super) fn resume_hint(path: &Path) -> String {
    format!("To resume: arena league {}", output::quoted(path))
}
