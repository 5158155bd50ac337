//! A write-ahead log is applied to its own database, and to no other.

use std::fs;

use crate::support::misdeeds::eventually;
use crate::support::{Folder, Ran, repository};
use arena_results::{BotRecord, BotStatus, Origin, Store};
use rusqlite::Connection;
use serde_json::Value;

const ENDLESS: &str = "league rps:rounds=1 random cycle rogue.so:does=dawdle --cycles 1000000000 \
                       --seed 5 --jobs 1";
const OTHER: &str = "league ipd:rounds=3 tft ad --cycles 4 --seed 5";

fn start(folder: &Folder, out: &str) -> std::process::Child {
    let child = folder.command(&format!("{ENDLESS} --out {out}")).spawn().unwrap();
    eventually("a match is stored", || {
        let shown = folder.run(&format!("show {out} --format json")).stdout.parse::<Value>();
        shown.is_ok_and(|league| league["stored"].as_u64() > Some(0))
    });
    child
}

/// Returns what is shown of the killed league.
fn play_and_kill(folder: &Folder, out: &str) -> Value {
    let mut child = start(folder, out);
    child.kill().unwrap();
    child.wait().unwrap();
    folder.json(&format!("show {out}"))
}

fn copy(folder: &Folder, from: &str, to: &str) {
    fs::copy(folder.path(from), folder.path(to)).unwrap();
}

fn rename(folder: &Folder, from: &str, to: &str) {
    fs::rename(folder.path(from), folder.path(to)).unwrap();
}

/// Leaves a whole file that is still in write-ahead mode, as other programs do.
fn checkpoint(folder: &Folder, name: &str) {
    let db = Connection::open(folder.path(name)).unwrap();
    db.execute_batch("PRAGMA journal_mode = WAL; SELECT * FROM league").unwrap();
}

#[test]
fn another_league_in_the_place_of_a_killed_one_is_whole_and_the_log_is_kept() {
    for (is_moved, has_log_mode) in [(true, false), (false, false), (true, true)] {
        let folder = Folder::with_rogue();
        let killed = play_and_kill(&folder, "cup.db");
        copy(&folder, "cup.db", "killed.db");
        let other = folder.json(&format!("{OTHER} --out other.db"));
        has_log_mode.then(|| checkpoint(&folder, "other.db"));
        (if is_moved { rename } else { copy })(&folder, "other.db", "cup.db");

        assert_eq!(folder.json("show cup.db"), other);
        let told = folder.ok("league cup.db").stderr;
        assert!(told.contains("Played 0 matches") && told.contains("cup.db-wal.stray-1"), "{told}");
        assert_eq!(folder.json("show cup.db"), other);
        rename(&folder, "cup.db-wal.stray-1", "killed.db-wal");
        assert_eq!(folder.json("show killed.db"), killed);
    }
}

#[test]
fn a_new_league_under_the_name_of_a_killed_one_leaves_it_its_log() {
    let folder = Folder::with_rogue();
    let killed = play_and_kill(&folder, "cup.db");
    rename(&folder, "cup.db", "killed.db");
    folder.write("cup.db", "My notes.");
    folder.refuses(&format!("{OTHER} --out cup.db"), "not a league database");
    assert_eq!(folder.read("cup.db"), b"My notes.");
    fs::remove_file(folder.path("cup.db")).unwrap();
    assert_eq!(folder.json(&format!("{OTHER} --out cup.db")), folder.json(OTHER));
    rename(&folder, "cup.db-wal.stray-1", "killed.db-wal");
    assert_eq!(folder.json("show killed.db"), killed);
}

#[test]
fn a_backup_that_is_copied_over_a_running_league_stops_it_and_stays_whole() {
    let folder = Folder::with_rogue();
    let other = folder.json(&format!("{OTHER} --out other.db"));
    let league = start(&folder, "cup.db");
    copy(&folder, "other.db", "cup.db");
    let ran: Ran = league.wait_with_output().unwrap().into();
    assert!(ran.status == Some(1) && ran.stderr.contains("overwritten"), "{ran:?}");
    assert_eq!(folder.json("league cup.db"), other);
}

/// Each step stores a bot of some 1.5 MB, so the log begins anew several times. The file and its log are
/// copied after each, as a kill would leave them.
#[test]
fn a_log_fits_every_state_of_the_file_that_it_continues_and_no_other() {
    const STEPS: usize = 8;
    let folder = Folder::new();
    let store = Store::claim(&folder.path("cup.db")).unwrap();
    for step in 0..STEPS {
        let bot = BotRecord {
            privacy: Default::default(),
            label: "bot".to_owned(),
            identity: step.to_string(),
            origin: Origin::Shipped,
            name: "x".repeat(1_500_000),
            version: String::new(),
            games: Vec::new(),
            params: Vec::new(),
        };
        store.transaction(|| store.set_roster([(&bot, BotStatus::Active)].into_iter())).unwrap();
        copy(&folder, "cup.db", &format!("{step}.db"));
        copy(&folder, "cup.db-wal", &format!("{step}.log"));
    }
    let bots = |file: usize, log: Option<usize>| {
        let name = format!("{file}.db");
        fs::remove_file(folder.path(&format!("{name}-wal"))).ok();
        log.inspect(|log| copy(&folder, &format!("{log}.log"), &format!("{name}-wal")));
        let store = Store::open_or_blank(&folder.path(&name)).unwrap();
        store.map_or(0, |store| store.withdrawn().unwrap().len() + store.roster().unwrap().len())
    };
    let alone = Vec::from_iter((0..STEPS).map(|step| bots(step, None)));
    assert!(alone[STEPS - 1] > alone[STEPS / 2] && alone[STEPS / 2] > 0, "{alone:?}");
    for step in 0..STEPS {
        assert_eq!(bots(step, Some(step)), step + 1);
        let expected = if alone[step] == alone[STEPS - 1] { STEPS } else { alone[step] };
        assert_eq!(bots(step, Some(STEPS - 1)), expected, "the backup of step {step}");
    }
}

#[test]
fn a_log_of_release_0_2_is_applied_to_its_own_file_alone() {
    let folder = Folder::new();
    for name in ["league", "recorded", "swiss"] {
        let frozen = repository().join(format!("arena/tests/frozen/0.2/files/{name}.db"));
        folder.copy(&frozen, &format!("{name}.db"));
    }
    let shown = ["league", "recorded", "swiss"].map(|name| folder.json(&format!("show {name}.db")));
    copy(&folder, "league.db", "backup.db");
    // That release left its log to SQLite, and began each run by storing its settings.
    let db = Connection::open(folder.path("league.db")).unwrap();
    db.execute_batch("PRAGMA journal_mode = WAL; UPDATE league SET cycles = 77").unwrap();
    copy(&folder, "league.db", "killed.db");
    copy(&folder, "league.db-wal", "log");
    checkpoint(&folder, "swiss.db");

    for (name, expected) in ["backup", "recorded", "swiss"].iter().zip(&shown) {
        copy(&folder, "log", &format!("{name}.db-wal"));
        assert_eq!(folder.json(&format!("show {name}.db")), *expected, "{name}");
        assert_eq!(folder.json(&format!("league {name}.db"))["stored"], expected["stored"]);
    }
    copy(&folder, "log", "killed.db-wal");
    assert_eq!(folder.json("show killed.db")["cycles"], 77);
    assert_eq!(folder.json("league killed.db")["cycles"], 77);
}
