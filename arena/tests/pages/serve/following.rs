//! The server while leagues are played, killed, restored and replaced.

use std::fs::{self, File};

use arena_results::Store;
use rusqlite::Connection;
use serde_json::{Value, json};

use super::{assert_as_shown, served};
use crate::support::html::assert_says;
use crate::support::server::{Running, Server, eventually};
use crate::support::{Folder, line};

/// A change that no arena makes shows which matches are read again.
#[test]
fn only_new_matches_are_read_while_one_writer_has_the_file() {
    let folder = Folder::new();
    folder.ok("league ipd:rounds=5 tft ad --cycles 4 --out league.db");
    let change =
        |sql| Connection::open(folder.path("league.db")).unwrap().execute_batch(sql).unwrap();
    change("UPDATE seats SET counted = cycle <= 2");
    let writer = Store::claim(&folder.path("league.db")).unwrap();
    let server = Server::start(&folder, "league.db");
    let standings = || server.get("/api/standings").json();
    assert_eq!(line(&standings(), "ad")["score"], 1.8);

    change("UPDATE seats SET payoff = iif(counted, 0, payoff), counted = 1");
    let later = eventually(|| Some(standings()).filter(|it| it["matches"] == 8));
    assert_eq!(line(&later, "ad")["score"], 1.8);
    drop(writer);
    assert_eq!(line(&standings(), "ad")["score"], 0.9);
}

#[test]
fn a_running_league_is_followed_and_ends_as_one_file() {
    let folder = Folder::new();
    let league = "league ipd:noise=0.1 tft ad gtft edks --for 3s --jobs 1 --out league.db";
    let mut league = Running(folder.command(league).spawn().unwrap());
    eventually(|| folder.path("league.db").exists().then_some(()));
    let server = Server::start(&folder, "league.db");
    let matches = || {
        Some(server.get("/api/standings")).filter(|it| it.status == 200)?.json()["matches"].as_u64()
    };
    let first = eventually(matches);
    eventually(|| matches().filter(|&later| later > first));
    assert!(league.0.wait().unwrap().success());
    assert_eq!(assert_as_shown(&folder, &server)["complete"], true);
    let names = std::fs::read_dir(folder.path("")).unwrap().map(|it| it.unwrap().file_name());
    assert_eq!(Vec::from_iter(names.filter(|name| name != ".cache")), ["league.db"]);
}

#[test]
fn a_backup_or_another_league_is_shown_as_soon_as_it_has_the_name() {
    let folder = Folder::new();
    let (league, spare) = (folder.path("league.db"), folder.path("spare.db"));
    let server = served(&folder, "ipd:rounds=5,noise=0.1 tft ad gtft --cycles 2", "");
    let backup = folder.read("league.db");
    folder.ok("league ipd:rounds=5,noise=0.2 tft ad gtft --cycles 9 --seed 1 --out other.db");
    let other = folder.read("other.db");
    for is_moved in [false, true] {
        let put = |contents: &[u8]| {
            fs::write(if is_moved { &spare } else { &league }, contents).unwrap();
            is_moved.then(|| fs::rename(&spare, &league).unwrap());
            assert_as_shown(&folder, &server)["matches"].clone()
        };
        assert_eq!(put(&backup), 12);
        folder.ok("league league.db --cycles 9");
        assert_eq!(assert_as_shown(&folder, &server)["matches"], 54);
        assert_eq!(put(&backup), 12);
        assert_eq!(server.get("/matches/9.1.html").status, 404);
        assert_eq!(put(&other), 54);
    }
}

/// The two files differ in one early match alone, as after a time-out, and have one size and date.
#[test]
fn a_backup_that_went_on_otherwise_is_read_afresh() {
    let folder = Folder::new();
    let server = served(&folder, "ipd:rounds=5 tft ad --cycles 4", "");
    let (league, spare) = (folder.path("league.db"), folder.path("spare.db"));
    assert_eq!(line(&assert_as_shown(&folder, &server), "ad")["score"], 1.8);
    fs::copy(&league, &spare).unwrap();
    let change = "UPDATE seats SET payoff = 0 WHERE cycle = 2";
    Connection::open(&spare).unwrap().execute(change, []).unwrap();
    let modified = league.metadata().unwrap().modified().unwrap();
    fs::copy(&spare, &league).unwrap();
    File::open(&league).unwrap().set_modified(modified).unwrap();
    assert_eq!(line(&assert_as_shown(&folder, &server), "ad")["score"], 1.35);
}

#[test]
fn a_backup_that_is_copied_over_a_writer_s_file_is_shown() {
    let folder = Folder::new();
    folder.ok("league ipd:rounds=5 tft ad --cycles 2 --out league.db");
    let backup = folder.read("league.db");
    folder.ok("league league.db --cycles 4");
    let _writer = Store::claim(&folder.path("league.db")).unwrap();
    let server = Server::start(&folder, "league.db");
    assert_eq!(server.get("/api/standings").json()["matches"], 8);
    folder.write("league.db", backup);
    eventually(|| (server.get("/api/standings").json()["matches"] == 4).then_some(()));
    assert_as_shown(&folder, &server);
}

#[test]
fn the_list_has_each_league_s_game_progress_and_state() {
    let folder = Folder::new();
    folder.ok("league rps:rounds=2 random biased --cycles 3 --out leagues/over.db");
    folder.ok("league ipd:rounds=2 tft ad --cycles 1 --out leagues/later-format.db");
    let later = Connection::open(folder.path("leagues/later-format.db")).unwrap();
    later.execute_batch("PRAGMA user_version = 999").unwrap();
    let server = Server::start(&folder, "");
    let endless = "league ipd:rounds=100000 tft ad --cycles 1000000 --jobs 1 --out leagues/cup.db";
    let league = Running(folder.command(endless).spawn().unwrap());
    let first = || server.get("/api/leagues").json()[0].clone();
    let has_results = |it: &Value| it["name"] == "cup" && it["stored"].as_u64() > Some(0);
    assert_eq!(eventually(|| Some(first()).filter(has_results))["state"], "playing");
    assert!(server.get("/leagues/cup/api/bots").head.contains("arena-state: playing"));

    drop(league);
    folder.write("leagues/notes.db", "Not a league.");
    folder.write("leagues/empty.db", "");
    Connection::open(folder.path("leagues/own.db"))
        .unwrap()
        .execute("CREATE TABLE t (x)", [])
        .unwrap();
    eventually(|| (first()["state"] == "stopped").then_some(()));
    let shown = folder.json("show leagues/cup.db");
    let mut listed = server.get("/api/leagues").json();
    listed.as_array_mut().unwrap().sort_by_key(|it| it["name"].to_string());
    let entry = |name: &str, state, game: Value, stored: Value, scheduled: Value| {
        json!({
            "name": name, "path": format!("leagues/{name}/"), "state": state,
            "game": game, "stored": stored, "scheduled": scheduled,
        })
    };
    let expected = json!([
        entry("cup", "stopped", "ipd".into(), shown["stored"].clone(), 2_000_000.into()),
        entry("later-format", "unreadable", Value::Null, Value::Null, Value::Null),
        entry("over", "finished", "rps".into(), 6.into(), 6.into()),
    ]);
    assert_eq!(listed, expected);
    assert_says(&server.page("/"), "over rps · 6 of 6 matches · finished");
    assert_eq!(server.get("/leagues/notes/").status, 404);
    assert_eq!(server.get("/api/standings").json(), shown);
    assert!(server.get("/leagues/cup/api/bots").head.contains("arena-state: stopped"));

    // Nothing of a league stays open, so no log outlives its file.
    if cfg!(target_os = "linux") {
        let open = fs::read_dir(format!("/proc/{}/fd", server.process.0.id())).unwrap();
        let mut open = open.filter_map(|it| it.ok()?.path().read_link().ok());
        assert_eq!(open.find(|path| path.to_string_lossy().contains(".db")), None);
    }
}
