//! The league database: nothing stored is lost, and only what is missing is played.

use std::process::{Child, Command};

use crate::support::misdeeds::eventually;
use crate::support::{Folder, Ran, line};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::Value;

/// Its matches take at least a second in all.
const SLOW_LEAGUE: &str =
    "league rps:rounds=1 random cycle rogue.so:does=dawdle --cycles 170 --seed 5 --jobs 2";

/// Starts a league into `out.db`, and returns once it has stored `matches`.
fn start(folder: &Folder, league: &str, matches: u64) -> Child {
    let child = folder.command(&format!("{league} --out out.db")).spawn().unwrap();
    eventually("matches are stored", || {
        let shown = serde_json::from_str::<Value>(&folder.run("show out.db --format json").stdout);
        shown.is_ok_and(|league| league["stored"].as_u64() >= Some(matches))
    });
    child
}

fn stop(child: Child, signal: Signal) -> Ran {
    kill(Pid::from_raw(child.id().cast_signed()), signal).unwrap();
    child.wait_with_output().unwrap().into()
}

fn assert_plays(folder: &Folder, arguments: &str, matches: usize) {
    let stderr = folder.ok(arguments).stderr;
    assert!(stderr.contains(&format!("Played {matches} matches")), "{arguments}: {stderr}");
}

#[test]
#[ignore = "takes many seconds"]
fn an_interrupted_league_resumes_to_the_unbroken_result() {
    let folder = Folder::with_rogue();
    let interrupted = stop(start(&folder, SLOW_LEAGUE, 30), Signal::SIGINT);
    assert_eq!(interrupted.status, Some(130));
    assert!(interrupted.stdout.contains("Unfinished") && interrupted.stdout.contains("cycle"));
    assert!(interrupted.stderr.contains("To resume: arena league out.db"), "{interrupted:?}");

    let stored = folder.json("show out.db")["stored"].as_u64().unwrap();
    stop(start(&folder, SLOW_LEAGUE, stored + 30), Signal::SIGKILL);
    let killed = folder.json("show out.db");
    assert_eq!(killed["complete"], false);
    assert_eq!(killed["matches"].as_u64().unwrap() % 6, 0, "only whole cycles are ranked");

    assert_plays(&folder, "league out.db", 1020 - killed["stored"].as_u64().unwrap() as usize);
    assert_eq!(folder.json("show out.db"), folder.json(SLOW_LEAGUE));
    assert!(!folder.path("out.db-wal").exists());
}

#[test]
fn a_full_disk_loses_nothing() {
    let folder = Folder::new();
    let league = "league rps:rounds=1 random:copies=4 --cycles 1000 --seed 1";
    let arena = folder.command(&format!("{league} --out out.db"));
    let mut limited = Command::new("sh");
    limited.args(["-c", r#"ulimit -f 400 && exec "$0" "$@""#]).arg(arena.get_program());
    let ran: Ran =
        limited.args(arena.get_args()).current_dir(folder.path("")).output().unwrap().into();
    assert!(ran.status == Some(1) && ran.stderr.contains("arena league out.db"), "{ran:?}");
    assert!((1..12_000).contains(&folder.json("show out.db")["stored"].as_u64().unwrap()));
    assert_eq!(folder.json("league out.db"), folder.json(league));
}

#[test]
fn a_second_arena_is_refused_and_no_worker_outlives_the_first() {
    let folder = Folder::with_rogue();
    let league = "league ipd ac ad rogue.so:does=sleep --move-time 1h --jobs 2 --trust";
    let first = start(&folder, league, 1);
    folder.refuses("league out.db", "another arena is playing this league");

    eventually("both workers run, each with its keeper", || folder.processes() == 5);
    stop(first, Signal::SIGKILL);
    eventually("the workers are gone", || folder.processes() == 0);
}

#[test]
fn only_what_is_missing_is_played() {
    let folder = Folder::new();
    let league = |rest: &str| format!("league ipd:noise=0.1 --seed 9 {rest}");
    assert_plays(&folder, &league("tft random --cycles 2 --out out.db"), 4);
    assert_plays(&folder, &league("random tft --out out.db"), 0);
    assert_plays(&folder, "league out.db --cycles 3", 2);
    assert_plays(&folder, "league out.db gtft", 12);
    assert_eq!(folder.json("show out.db"), folder.json(&league("tft random gtft --cycles 3")));

    // Leaving out a bot or cycles takes them off the table, but not out of the file.
    let fewer = league("tft gtft --cycles 2");
    assert_eq!(folder.json(&format!("{fewer} --out out.db")), folder.json(&fewer));
    assert_plays(&folder, "league out.db random --cycles 3", 0);
}

#[test]
fn a_changed_library_or_file_replays_only_that_bot() {
    let folder = Folder::with_rogue();
    folder.write("move.txt", "0");
    let league = "league ipd ac ad rogue.so:script=move.txt,name=mine --cycles 2 --seed 1";
    assert_plays(&folder, &format!("{league} --out out.db"), 12);

    folder.write("rogue.so", [folder.read("rogue.so"), vec![0]].concat());
    assert_plays(&folder, "league out.db", 8);
    folder.write("move.txt", "1");
    assert_plays(&folder, "league out.db", 8);
    assert_eq!(line(&folder.json("show out.db"), "mine")["score"], 3.0);

    std::fs::remove_file(folder.path("rogue.so")).unwrap();
    folder.refuses("league out.db", "the league's bot `mine`: ");
    assert_eq!(folder.json("show out.db")["complete"], true);
}

#[test]
fn other_settings_are_refused_by_name() {
    let folder = Folder::new();
    folder.ok("league ipd tft ad --cycles 1 --seed 1 --out out.db");
    let before = folder.read("out.db");
    for (change, reason) in [
        ("ipd --seed 2", "--seed is 1 there, not 2"),
        ("ipd:rounds=7", "rounds is 200 there, not 7"),
        ("ipd --self-play", "--self-play is false there, not true"),
        ("rps", "the game is ipd there, not rps. Use"),
    ] {
        folder.refuses(&format!("league {change} random cycle --out out.db"), reason);
    }
    assert_eq!(folder.read("out.db"), before);
}

#[test]
fn other_files_are_refused_untouched() {
    let folder = Folder::new();
    folder.ok("league ipd tft ad --cycles 1 --out newer.db");
    let sql = |name, sql| rusqlite::Connection::open(folder.path(name)).unwrap().execute_batch(sql);
    folder.write("cut.db", &folder.read("newer.db")[..5000]);
    sql("newer.db", "PRAGMA user_version = 99").unwrap();
    sql("foreign.db", "PRAGMA journal_mode = WAL; CREATE TABLE recipes (name)").unwrap();
    folder.write("notes.db", "my notes");
    folder.write("byte.db", "x");
    for (name, reason) in [
        ("newer.db", "needs a newer arena"),
        ("foreign.db", "not a league database"),
        ("notes.db", "not a league database"),
        ("byte.db", "not a league database"),
        ("cut.db", "damaged"),
    ] {
        let before = folder.read(name);
        folder.refuses(&format!("show {name}"), reason);
        folder.refuses(&format!("league ipd --out {name}"), reason);
        assert_eq!(folder.read(name), before, "{name}");
    }
}

#[test]
fn the_views_give_the_standings_to_sql() {
    let folder = Folder::new();
    folder.ok("league ipd ad ac random --cycles 2 --out out.db");
    folder.ok("league ipd ad ac --out out.db");
    let db = rusqlite::Connection::open(folder.path("out.db")).unwrap();
    for (query, expected) in [
        ("SELECT avg(payoff) FROM results WHERE bot = 'ad'", 5.0),
        ("SELECT sum(decisions) FROM matches", 1600.0),
        ("SELECT count(*) FROM entrants", 2.0),
        ("SELECT count(*) FROM faults", 0.0),
        ("SELECT value + 0 FROM settings WHERE name = 'rounds'", 200.0),
    ] {
        assert_eq!(
            db.query_row(query, [], |row| row.get::<_, f64>(0)).unwrap(),
            expected,
            "{query}"
        );
    }
}

#[test]
fn a_bot_that_first_starts_when_its_league_is_resumed_keeps_to_its_side() {
    let folder = Folder::new();
    let body = "games = ('onca/jaguar',)\ndef act(self, view, legal): return legal[0]";
    let needy = format!("import os\nos.stat('installed')\n{}", crate::support::python::bot(body));
    folder.write("jaguar.py", needy);
    let league = "league onca:plies=4 jaguar.py random --cycles 2 --seed 1";
    for name in ["retried", "cut"] {
        assert_eq!(line(&folder.json(&format!("{league} --out {name}.db")), "jaguar")["faults"], 4);
    }
    folder.write("installed", "");
    let whole = folder.json(league);
    assert_eq!(folder.json("league retried.db --retry-faults"), whole);
    let db = rusqlite::Connection::open(folder.path("cut.db")).unwrap();
    db.execute_batch("DELETE FROM seats; DELETE FROM traces").unwrap();
    drop(db);
    assert_eq!(folder.json("league cut.db"), whole);
}
