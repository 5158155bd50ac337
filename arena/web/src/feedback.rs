//! What the matches add to a student's page.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use arena_core::Seat;
use arena_engine::{Engine, Rematch, Result, STUDENT, repeat_forfeit};
use arena_results::grades::{CheckGrade, Grades};
use arena_results::report::{CheckFeedback, Forfeit, LeagueReader, Purpose};
use arena_results::{MatchRecord, Store};

use crate::playback::{LeagueGame, Playback};

/// The worst match and the first forfeit in the one of `checks` with this `index`. Of several with one opponent, the
/// first has those.
pub fn check_feedback(
    engine: &Engine,
    main_file: &str,
    checks: &[CheckGrade],
    index: usize,
) -> Result<CheckFeedback> {
    let is_first =
        |file: &&PathBuf| checks[..index].iter().all(|it| it.file.as_ref() != Some(file));
    let Some(file) = checks[index].file.as_ref().filter(is_first) else {
        return Ok(CheckFeedback::default());
    };
    let has_failed = checks.iter().any(|it| it.file.as_ref() == Some(file) && !it.passed);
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
    if let Some(played) = worst.filter(|played| has_failed || is_lost(played))
        && let Some(playback) = Playback::read(store, report, &played)?
    {
        feedback.lost =
            Some(report.lost_match(index, &played, &playback.film(&LeagueGame::of(report)?)?));
    }
    if let Some(fault) = store.faults(Some(STUDENT), 1)?.pop()
        && let Some(played) = store.find_match(fault.id)?
    {
        let mut forfeit = report.forfeit(&played, &fault);
        let seat = Seat::new(fault.seat.into());
        forfeit.repeat =
            repeat_forfeit(engine, store, &played, seat, Path::new(main_file), index + 1)?;
        feedback.forfeit = Some(forfeit);
    }
    Ok(feedback)
}

/// By label, each student's first forfeit in the league for places. None comes with its match, which has a
/// classmate's moves.
pub fn league_forfeits(grades: &Grades) -> Result<HashMap<String, Forfeit>> {
    let Some(file) = &grades.league else { return Ok(HashMap::new()) };
    let store = &Store::open(file)?;
    let report = LeagueReader::new(None, Purpose::Page).read(store)?;
    let mut first = HashMap::new();
    for fault in store.faults(None, u64::MAX >> 1)? {
        if !first.contains_key(&fault.bot)
            && let Some(played) = store.find_match(fault.id)?
        {
            first.insert(fault.bot.clone(), report.forfeit(&played, &fault));
        }
    }
    Ok(first)
}
