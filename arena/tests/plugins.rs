//! Libraries from files: the shipped ones, an outside author's, and files that are none.

mod support;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use support::{Folder, built, line, pair, repository};

/// The library file of each crate in `plugins/` that is a plugin.
fn shipped_libraries() -> Vec<PathBuf> {
    let crates = repository().join("plugins").read_dir().unwrap();
    let names = crates.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let plugins = names.filter(|name| name != "algorithms");
    plugins.map(|name| built(&format!("deps/libarena_{name}.so"))).collect()
}

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap()).collect()
}

/// The digest of every action of every match.
fn digests(database: &Path) -> String {
    let db = rusqlite::Connection::open(database).unwrap();
    let query =
        "SELECT group_concat(digest) FROM (SELECT digest FROM matches ORDER BY cycle, number)";
    db.query_row(query, [], |row| row.get(0)).unwrap()
}

#[test]
fn each_shipped_plugin_plays_the_same_from_its_file() {
    let folder = Folder::new();
    let games: Vec<&str> = include_str!("fixtures/short-games.txt").lines().collect();
    for (index, library) in shipped_libraries().iter().enumerate() {
        folder.copy(library, &format!("{index}/plugin.so"));
        let listed = folder.json(&format!("list {index}/plugin.so"));
        let mut compared = 0;
        for game in &games {
            let players = folder.json(&format!("list {game}"));
            if !names(&listed["bots"]).iter().any(|bot| names(&players["bots"]).contains(bot)) {
                continue;
            }
            let options = format!("random:name=foil --cycles 1 --seed 1 --out {index}/{compared}");
            let loaded = folder.json(&format!("league {game} {index}/plugin.so {options}-file.db"));
            let labels = loaded["standings"].as_array().unwrap().iter().map(|line| &line["bot"]);
            let labels: Vec<_> =
                labels.filter_map(Value::as_str).filter(|&bot| bot != "foil").collect();
            let linked =
                folder.json(&format!("league {game} {} {options}-in.db", labels.join(" ")));
            assert_eq!(loaded, linked, "{}", library.display());
            assert!(labels.iter().all(|bot| line(&linked, bot)["faults"] == 0), "{linked:#}");
            let digests = |kind| digests(&folder.path(&format!("{index}/{compared}-{kind}.db")));
            assert_eq!(digests("file"), digests("in"));
            compared += 1;
        }
        assert!(compared > 0, "{} plays none of the short games", library.display());
    }
}

#[test]
fn a_crate_outside_the_workspace_joins_by_path_or_folder() {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("first-bot");
    let mut build = Command::new(env!("CARGO"));
    build.current_dir(repository().join("examples/first-bot"));
    assert!(
        build.args(["build", "--quiet", "--target-dir"]).arg(&target).status().unwrap().success()
    );
    let folder = Folder::new();
    folder.copy(&target.join("debug/libfirst_bot.so"), "my: bots@home/libfirst_bot.so");

    let library = "'my: bots@home/libfirst_bot.so'";
    let league = folder.json(&format!("league ipd ad {library} {library}@patient:patience=10"));
    // It is exploited for as many of the 200 rounds as its patience lasts.
    assert_eq!(pair(&league, "patient", "ad")["score"], 0.99);
    assert_eq!(pair(&league, "patient:patience=10", "ad")["score"], 0.95);

    let dropped_in = folder.json("league ipd:rounds=4 --plugins 'my: bots@home' --cycles 1");
    assert_eq!(pair(&dropped_in, "patient", "always-defect")["score"], 0.5);
    let by_variable =
        folder.command("list patient").env("ARENA_PLUGINS", ":ours").output().unwrap();
    assert!(String::from_utf8_lossy(&by_variable.stderr).contains("ARENA_PLUGINS: ours: No such"));
    folder.refuses(&format!("league rps rock {library}"), "`patient` does not play rps");
}

#[test]
fn a_folders_bot_replaces_a_shipped_one_and_nothing_is_loaded_unasked() {
    let folder = Folder::with_rogue();
    folder.refuses("league ipd tft rogue", "unknown bot `rogue`");
    folder.copy(&built("deps/libarena_classic.so"), "bots/classic.so");
    let ran =
        folder.command("list tft --format json").env("ARENA_PLUGINS", "bots").output().unwrap();
    assert!(String::from_utf8_lossy(&ran.stderr).contains("bots/classic.so replaces the shipped"));
    let listed: Value = serde_json::from_slice(&ran.stdout).unwrap();
    assert_eq!(listed["bots"][0]["library"], "bots/classic.so");
}

#[test]
fn a_file_that_is_no_plugin_gets_one_line() {
    let folder = Folder::with_rogue();
    let library = folder.read("rogue.so");
    let mut foreign = library.clone();
    // The ELF header's machine, set to PowerPC.
    foreign[18..20].copy_from_slice(&[21, 0]);
    folder.write("plain.c", "int answer(void) { return 42; }");
    let mut compile = Command::new("cc");
    compile.current_dir(folder.path("")).args(["-shared", "-o", "plain.so", "plain.c"]);
    assert!(compile.status().unwrap().success());
    for (name, contents, reason) in [
        ("empty", &[][..], "this file is empty"),
        ("text", b"hello", "this is not a shared library"),
        ("cut", &library[..library.len() / 2], "this library is truncated"),
        ("foreign", &foreign, "this was built for PowerPc64"),
        ("plain", &folder.read("plain.so"), "this library has no bots"),
    ] {
        let path = format!("bad/{name}.so");
        folder.write(&path, contents);
        folder.refuses(&format!("league ipd tft {path}"), &format!("{path}: {reason}"));
    }
    let ran = folder.ok("league ipd tft ad --plugins bad");
    assert_eq!(ran.stderr.matches("warning: skipped bad/").count(), 5, "{ran:?}");
}
