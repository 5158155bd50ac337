//! `--score adjusted`, and figures in mbb.

use crate::support::{Folder, line};
use arena_scoring::Interval;
use serde_json::Value;

/// For each cycle of the league in `out.db`, the mean payoff and luck of `bot`.
pub(super) fn cycles(folder: &Folder, bot: &str) -> Vec<(f64, f64)> {
    let db = rusqlite::Connection::open(folder.path("out.db")).unwrap();
    let query = "SELECT avg(payoff), avg(luck) FROM results WHERE bot = ? GROUP BY cycle";
    let mut query = db.prepare(query).unwrap();
    query.query_map([bot], |row| row.try_into()).unwrap().map(Result::unwrap).collect()
}

fn figure(league: &Value, bot: &str, key: &str) -> f64 {
    line(league, bot)[key].as_f64().unwrap()
}

fn width(league: &Value, bot: &str) -> f64 {
    figure(league, bot, "high") - figure(league, bot, "low")
}

#[test]
#[ignore = "takes many seconds"]
fn luck_has_no_mean_for_bots_that_play_by_their_cards() {
    // Pots are large and often have several players. The bots' true results are far apart.
    let (folder, game) = (Folder::new(), "holdem:mode=cash,hands=5,stack=200,ante=2");
    folder.ok(&format!(
        "league {game} fuzzy call raise --score adjusted --cycles 600 --seed 1 --out out.db"
    ));
    let mut total = 0.0;
    for bot in ["fuzzy", "call", "raise"] {
        let lucks = Vec::from_iter(cycles(&folder, bot).into_iter().map(|(_, luck)| luck));
        let Interval { low, high } = Interval::of_mean(&lucks).unwrap();
        // Within three standard errors.
        assert!((low + high).abs() < 1.53 * (high - low), "{bot}: {low} to {high}");
        total += low + high;
    }
    assert!(total.abs() < 1e-6);
}

#[test]
fn an_all_in_counts_as_its_expectation() {
    let folder = Folder::new();
    let bots = "jammer:from=0.65,name=jam call";
    let league = format!("league holdem:mode=cash,hands=50,blinds=0/1 {bots} --cycles 60 --seed 1");
    let adjusted = folder.json(&format!("{league} --score adjusted --out out.db"));
    let plain = folder.json(&league);
    assert_eq!(folder.json("show out.db --score payoff"), plain);
    assert!(width(&adjusted, "jam") < 0.8 * width(&plain, "jam"));
    let apart = figure(&adjusted, "jam", "score") - figure(&plain, "jam", "score");
    assert!(apart != 0.0 && apart.abs() < width(&plain, "jam"));
}

#[test]
fn a_league_keeps_to_how_it_began() {
    let (folder, league) = (Folder::new(), "league holdem:mode=cash,hands=5 fuzzy call --seed 1");
    folder.ok(&format!("{league} --cycles 2 --out plain.db"));
    folder.refuses("show plain.db --score adjusted", "its luck was not weighed");
    folder.refuses("show plain.db --matches call --score adjusted", "its luck was not weighed");
    folder.refuses("league plain.db --score adjusted", "is left in there, not weighed");

    folder.ok(&format!("{league} --cycles 2 --score adjusted --out out.db"));
    folder.ok("league out.db --cycles 4 --score payoff");
    let at_once = folder.json(&format!("{league} --cycles 4 --score adjusted"));
    assert_eq!(folder.json("show out.db --score adjusted"), at_once);
    folder.ok("replay out.db 3.1");

    for wrong in ["league holdem call raise", "duel holdem call raise", "league ipd tft ad"] {
        folder.refuses(&format!("{wrong} --score adjusted"), "is for cash games");
    }
}

#[test]
fn tables_and_duels_have_mbb() {
    // Folding every hand loses half a big blind and a whole one in turn.
    let (folder, game) = (Folder::new(), "holdem:mode=cash,hands=10,blinds=25/50 raise check-fold");
    let league = folder.json(&format!("league {game} --cycles 2"));
    assert_eq!([figure(&league, "raise", "score"), figure(&league, "raise", "mbb")], [37.5, 750.0]);
    assert!(folder.ok(&format!("league {game} --cycles 2")).stdout.contains("| -750 |"));
    let duel = folder.ok(&format!("duel {game} --score adjusted")).stdout;
    assert!(duel.contains("raise wins +750 mbb per hand"), "{duel}");
    assert!(
        line(&folder.json("league holdem raise call --cycles 1"), "raise").get("mbb").is_none()
    );
}
