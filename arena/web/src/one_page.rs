//! The matches of a report that is one page.

use arena_core::Measure;
use arena_engine::{Error, Result};
use arena_results::report::{Extras, LeagueReport, Replay, RunningTotals};
use arena_results::{MatchRecord, Store};

use crate::playback::{LeagueGame, Playback};

/// Over all the charted matches: a line for each seat, and the decisions played back. The first
/// match is charted whatever its length.
const MOST_LINES: usize = 600;
const MOST_DECISIONS: u64 = 10_000_000;
/// No further highlight is added once the films have so many bytes.
const ENOUGH_BYTES: usize = 6 << 20;

/// Adds the courses, and the films of the `chosen` matches or else of the league's highlights.
pub fn add_matches<'a>(
    store: &Store,
    report: &'a LeagueReport,
    chosen: &[MatchRecord],
    extras: &mut Extras<'a>,
) -> Result<()> {
    let shown = match chosen {
        [] => report.highlights(),
        _ => chosen.iter().map(|played| ("", played)).collect(),
    };
    if shown.is_empty() {
        return Ok(());
    }
    let game = LeagueGame::of(report)?;
    // A game that is ranked by places pays once, for the whole match.
    extras.pays_by_round = game.built.info().measure != Measure::Places;
    let mut decisions = 0_u64;
    let pairings = report.pairings().into_iter().filter(|played| played.length > 1);
    for played in pairings.take(MOST_LINES / report.seats()) {
        let totals = playback(store, report, played)?.totals(&game, extras.pays_by_round)?;
        extras.courses.push(RunningTotals { played, totals });
        decisions = decisions.saturating_add(played.decisions);
        if decisions >= MOST_DECISIONS {
            break;
        }
    }
    let mut bytes = 0;
    for (reason, played) in shown {
        let film = playback(store, report, played)?.film(&game)?;
        bytes += film.len();
        extras.replays.push(Replay { played: played.clone(), reason, film });
        if chosen.is_empty() && bytes >= ENOUGH_BYTES {
            break;
        }
    }
    Ok(())
}

fn playback<'a>(
    store: &Store,
    report: &'a LeagueReport,
    played: &'a MatchRecord,
) -> Result<Playback<'a>> {
    let lacking = || Error::input(format!("match {} lacks a seat's record", played.id));
    Playback::read(store, report, played)?.ok_or_else(lacking)
}
