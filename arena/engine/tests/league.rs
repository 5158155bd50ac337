//! A league through the engine, as a server or a notebook would run one.

use std::path::Path;
use std::sync::{Arc, Mutex};

use arena_engine::{Cancel, Engine, Error, Event, LeagueRun, LeagueSpec, Task};
use arena_results::Summary;

fn main() {
    arena_engine::run_if_worker();
    let folder = tempfile::tempdir().unwrap();
    a_specification_is_played_and_told(&folder.path().join("told.db"));
    a_cancelled_league_goes_on_under_another_engine(&folder.path().join("cancelled.db"));
}

fn spec(out: &Path, cycles: u32) -> LeagueSpec {
    LeagueSpec {
        game: Some("ipd:rounds=10".into()),
        bots: vec!["tft".into(), "ad".into()],
        cycles: Some(cycles),
        seed: Some(1),
        out: Some(out.to_owned()),
        ..LeagueSpec::default()
    }
}

fn a_specification_is_played_and_told(out: &Path) {
    let events = Arc::new(Mutex::new(Vec::new()));
    let heard = events.clone();
    let engine = Engine::new(Cancel::default(), move |event| heard.lock().unwrap().push(event));
    let mut league = LeagueRun::prepare(&engine, &spec(out, 3)).unwrap();
    league.play().unwrap();

    // Tit-for-tat is cheated once, for 0 against 5, and then both get 1.
    let standings = Summary::read(league.store(), None).unwrap().standings;
    let scores = Vec::from_iter(standings.iter().map(|line| (&*line.bot, line.score.unwrap())));
    assert_eq!(scores, [("ad", 1.4), ("tft", 0.9)]);
    let events = events.lock().unwrap();
    assert_eq!(events[0], Event::TaskStarted { task: Task::Matches, done: 0, total: 6 });
    let advances = events[1..].iter().map_while(|event| match event {
        Event::TaskAdvanced(count) => Some(count),
        _ => None,
    });
    assert_eq!((advances.sum::<u64>(), league.played()), (6, 6));
    assert_eq!(events.last(), Some(&Event::TaskEnded));
}

fn a_cancelled_league_goes_on_under_another_engine(out: &Path) {
    let cancel = Cancel::default();
    let engine = Engine::new(cancel.clone(), move |event| {
        if matches!(event, Event::TaskAdvanced(_)) {
            cancel.cancel();
        }
    });
    let mut league = LeagueRun::prepare(&engine, &spec(out, 5000)).unwrap();
    assert!(matches!(league.play(), Err(Error::Cancelled)));
    let before = league.played();
    drop(league);

    let rest = LeagueSpec { out: Some(out.to_owned()), ..LeagueSpec::default() };
    let mut league = LeagueRun::prepare(&Engine::new(Cancel::default(), drop), &rest).unwrap();
    league.play().unwrap();
    assert!(before > 0 && league.played() > 0);
    assert_eq!(before + league.played(), 10_000);
}
