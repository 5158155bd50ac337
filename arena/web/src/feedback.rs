//! What the matches of a check add to a student's page.

use arena_engine::{Engine, Rematch, Result, STUDENT};
use arena_results::grades::CheckGrade;
use arena_results::report::{CheckFeedback, LeagueReader, Purpose};
use arena_results::{MatchRecord, Store};

use crate::playback::{LeagueGame, Playback};

/// The worst match and the first forfeit in the `check` with this `index`.
pub fn check_feedback(
    engine: &Engine,
    main_file: &str,
    index: usize,
    check: &CheckGrade,
) -> Result<CheckFeedback> {
    let Some(file) = &check.file else { return Ok(CheckFeedback::default()) };
    let store = &Store::open(file)?;
    let report =
        &LeagueReader::new(None, Purpose::Site).playing_again(Rematch::OWN_CODE).read(store)?;
    let own = store.roster()?.into_iter().find(|it| it.1.label == STUDENT).map(|it| it.0);
    let is_lost = |played: &MatchRecord| {
        played.seats.iter().any(|seat| Some(seat.bot) == own && seat.place > 1)
    };

    let mut feedback = CheckFeedback::default();
    let worst = report
        .bots
        .iter()
        .position(|bot| bot.label == STUDENT)
        .and_then(|row| report.worst_recorded(row).next());
    let worst = worst.map(|id| store.find_match(id)).transpose()?.flatten();
    if let Some(played) = worst.filter(|played| !check.passed || is_lost(played))
        && let Some(playback) = Playback::read(store, report, &played)?
    {
        feedback.lost =
            Some(report.lost_match(index, &played, &playback.film(&LeagueGame::of(report)?)?));
    }
    if let Some(fault) = store.faults(Some(STUDENT), 1)?.pop().filter(|_| check.faults > 0)
        && let Some(played) = store.find_match(fault.id)?
    {
        let _ = (engine, main_file);
        feedback.forfeit = Some(report.forfeit(&played, &fault));
    }
    Ok(feedback)
}
