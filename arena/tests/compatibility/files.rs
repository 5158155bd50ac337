//! The files that a release stored still open, and those of a later one are refused untouched.

use std::path::Path;

use rusqlite::Connection;
use rusqlite::types::Value as Cell;
use serde_json::Value;

use crate::support::{Folder, line};
use crate::{assert_kept, releases_with, text};

#[test]
fn commands_on_old_files_give_what_they_gave() {
    for folder in releases_with("outputs.jsonl") {
        let outputs = text(&folder, "outputs.jsonl");
        assert_ne!(outputs, "");
        for output in outputs.lines().map(|line| line.parse::<Value>().unwrap()) {
            let command = output["command"].as_str().unwrap();
            assert_kept(&output["json"], &folder.json(command), command);
        }
    }
}

/// The rows of a view, in a fixed order.
fn rows(database: &Path, view: &str, columns: &str) -> Vec<String> {
    let db = Connection::open(database).unwrap();
    let mut query = db.prepare(&format!("SELECT {columns} FROM {view}")).unwrap();
    let count = query.column_count();
    let cells = |row: &rusqlite::Row<'_>| (0..count).map(|at| row.get(at)).collect();
    let rows = query.query_map([], cells).unwrap();
    let mut rows =
        Vec::from_iter(rows.map(|row: Result<Vec<Cell>, _>| format!("{:?}", row.unwrap())));
    rows.sort();
    rows
}

#[test]
fn an_old_league_is_replayed_resumed_and_queried() {
    for folder in releases_with("league.db") {
        folder.copy(&folder.path("league.db"), "untouched.db");
        assert!(folder.ok("replay league.db 1.1").stdout.contains("cooperate"));
        assert!(folder.ok("replay recorded.db 1.1").stdout.contains("Hand 1"));
        folder.ok("report league.db --out report.html");
        assert!(text(&folder, "report.html").contains("generous-tit-for-tat"));
        assert_eq!(folder.read("league.db"), folder.read("untouched.db"));

        let resumed = folder.json("league league.db --cycles 5");
        assert_eq!(resumed, folder.json("league league.toml --cycles 5 --out fresh.db"));
        assert_eq!(line(&resumed, "grudger")["matches"], 5 * 7);

        let old = Connection::open(folder.path("untouched.db")).unwrap();
        let listing = "SELECT it.name, (SELECT group_concat(name) FROM pragma_table_info(it.name))
                       FROM sqlite_schema AS it WHERE type = 'view'";
        let mut views = old.prepare(listing).unwrap();
        let views = views.query_map([], |row| <(String, String)>::try_from(row)).unwrap();
        for (view, columns) in views.map(Result::unwrap) {
            let [old, new] =
                ["untouched.db", "league.db"].map(|name| rows(&folder.path(name), &view, &columns));
            if ["matches", "results"].contains(&view.as_str()) {
                assert!(!old.is_empty() && old.iter().all(|row| new.contains(row)), "{view}");
            }
        }
    }
}

#[test]
fn an_old_evolution_goes_on_as_if_it_had_never_stopped() {
    for folder in releases_with("population.toml") {
        let evolve = |out| {
            folder.json(&format!(
                "evolve {} --cycles 3 --out {out}",
                text(&folder, "population.txt").trim()
            ))
        };
        let old = folder.read("population.toml");
        assert_eq!(evolve("population.toml"), evolve("fresh.toml"));
        assert_ne!(folder.read("population.toml"), old);
    }
}

#[test]
fn a_match_that_a_budget_cut_short_goes_on_from_its_paid_moves() {
    for folder in releases_with("paid.db") {
        // A cycle has two matches of five moves, and the first 13 moves are stored.
        let league = folder.json("league paid.db --budget calls=20");
        assert_eq!([&league["cycles"], &line(&league, "remote")["matches"]], [2, 4]);
        assert_eq!(text(&folder, "calls").len(), 7);
        assert_eq!(folder.ok("export paid.db --bot remote").stdout.matches("asked").count(), 20);
    }
}

#[test]
fn an_old_saved_match_repeats_its_forfeit() {
    for folder in releases_with("forfeit.json") {
        folder.compile("third.so", &text(&folder, "class/third.c"), &[]);
        let ran = folder.run("play connect-four ./third.so --repeat forfeit.json");
        let printed = text(&folder, "forfeit.txt");
        assert!(printed.starts_with("luck=") && ran.stdout.contains(printed.trim()), "{ran:?}");
    }
}

#[test]
fn files_of_a_newer_format_are_refused_untouched() {
    let folder = releases_with("forfeit.json").pop().unwrap();
    for name in ["league.db", "cup/contest.db"] {
        let db = Connection::open(folder.path(name)).unwrap();
        db.pragma_update(None, "user_version", 999).unwrap();
    }
    let rewrite = |name, old, new| folder.write(name, text(&folder, name).replacen(old, new, 1));
    rewrite("policy.toml", "version = 1", "novelty = true\nversion = 999");
    rewrite("population.toml", "format = 1", "novelty = true\nformat = 999");
    rewrite("forfeit.json", r#""version":1"#, r#""version":999"#);
    let league = text(&folder, "league.toml").replace("version = 1\n", "");
    folder.write("league.toml", format!("novelty = true\nversion = 999\n{league}"));
    folder.write("quoted.toml", format!("version = \"999\"\n{league}"));
    let contents = || {
        let entries = ["", "cup"].into_iter().flat_map(|it| folder.path(it).read_dir().unwrap());
        let files = entries.map(|entry| entry.unwrap().path());
        std::collections::BTreeMap::from_iter(files.map(|it| (it.clone(), std::fs::read(it).ok())))
    };
    let before = contents();
    let evolve = format!("evolve {} --out population.toml", text(&folder, "population.txt").trim());
    for command in [
        "show league.db",
        "replay league.db 1.1",
        "report league.db --out report.html",
        "league league.db --cycles 9",
        "league ipd tft ad --out league.db",
        "league league.toml",
        "league quoted.toml",
        "league kuhn random policy:file=policy.toml",
        "league ipd tft population.toml",
        &evolve,
        "contest teams cup",
        "contest run cup --port 0",
        "play connect-four random --repeat forfeit.json",
    ] {
        folder.refuses(command, "999");
        assert!(contents() == before, "{command} changed a file");
    }
}

#[test]
fn a_game_in_latin_1_is_refused_by_its_encoding_and_a_stored_one_still_opens() {
    let source = r#"NFG 1 R "Onça" { "A" "B" } { { "caça" "foge" } { "caça" "foge" } } "" 0 0 1 -1 -1 1 -9 -9"#;
    let latin_1 = Vec::from_iter(source.chars().map(|letter| letter as u8));
    let folder = Folder::new();
    folder.write("it.nfg", &latin_1);
    folder.refuses(
        "league it.nfg random:copies=2",
        "line 1, column 32: `ca\u{FFFD}a` is not in UTF-8",
    );
    folder.write("it.nfg", source);
    folder.ok("league it.nfg:rounds=9 random:copies=2 --cycles 1 --out it.db");
    let decisions = folder.ok("export it.db").stdout;
    let stored = rusqlite::Connection::open(folder.path("it.db")).unwrap();
    let changed =
        stored.execute("UPDATE game_settings SET value = ? WHERE name = 'file'", [latin_1]);
    assert_eq!(changed, Ok(1));
    drop(stored);
    assert!(decisions.contains("caça") && folder.ok("export it.db").stdout == decisions);
    assert!(folder.ok("league it.db --cycles 2").stderr.contains("Played 2 matches"));
}
