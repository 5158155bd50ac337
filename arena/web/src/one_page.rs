//! The matches of a report that is one page.

use arena_engine::{Engine, Error, Result};
use arena_results::report::{Extras, LeagueReport, Replay};
use arena_results::{MatchRecord, Store};

use crate::league_file::LeagueFile;
use crate::playback::{LeagueGame, Playback};
use crate::study::Study;

/// No further highlight is added once the films have so many bytes.
const ENOUGH_BYTES: usize = 6 << 20;

/// Adds what the recorded matches tell, and the films of the `chosen` ones or else of the league's
/// highlights.
pub fn add_matches<'a>(
    engine: &Engine,
    store: &Store,
    report: &'a LeagueReport,
    chosen: &[MatchRecord],
    extras: &mut Extras<'a>,
) -> Result<()> {
    let shows_names = !store.hides_students();
    let study = Study::of(engine, &LeagueFile::new(store.path(), shows_names), report, false);
    study.add_to(report, extras);
    study.failure.map_or(Ok(()), Err)?;
    let shown = match chosen {
        [] => report.highlights(),
        _ => chosen.iter().map(|played| ("", played)).collect(),
    };
    if shown.is_empty() {
        return Ok(());
    }
    let (game, mut bytes) = (LeagueGame::of(report)?, 0);
    for (reason, played) in shown {
        let lacking = || Error::input(format!("match {} lacks a seat's record", played.id));
        let film = Playback::read(store, report, played)?.ok_or_else(lacking)?.film(&game)?;
        bytes += film.len();
        extras.replays.push(Replay { played: played.clone(), reason, film });
        if chosen.is_empty() && bytes >= ENOUGH_BYTES {
            break;
        }
    }
    Ok(())
}
