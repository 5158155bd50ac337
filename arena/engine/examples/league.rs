//! Plays a small league through the engine, and prints its ranking.

use arena_engine::{Cancel, Engine, Event, LeagueRun, LeagueSpec};
use arena_results::Summary;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Bots run in copies of this program.
    arena_engine::run_if_worker();

    let engine = Engine::new(Cancel::default(), |event| {
        if let Event::Notice(notice) = event {
            eprintln!("{notice}");
        }
    });
    let folder = tempfile::tempdir()?;
    let spec = LeagueSpec {
        game: Some("ipd:rounds=100".into()),
        bots: vec!["tft".into(), "grudger".into(), "ad".into()],
        cycles: Some(2),
        out: Some(folder.path().join("league.db")),
        ..LeagueSpec::default()
    };
    let mut league = LeagueRun::prepare(&engine, &spec)?;
    league.play()?;
    for line in Summary::read(league.store(), None)?.standings {
        println!("{} {:.3}", line.bot, line.score.unwrap_or(f64::NAN));
    }
    Ok(())
}
