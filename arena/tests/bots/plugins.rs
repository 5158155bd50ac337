//! Libraries from files: the shipped ones, an outside author's, and files that are none.

use std::path::{Path, PathBuf};

use crate::support::{Folder, built, cargo, line, pair, repository};
use serde_json::Value;

/// The library file of each crate in `plugins/` that has bots.
fn shipped_libraries() -> Vec<PathBuf> {
    let crates = repository().join("plugins").read_dir().unwrap();
    let names = crates.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let plugins = names.filter(|name| name != "algorithms" && name != "connect-four");
    plugins.map(|name| built(&format!("deps/libarena_{}.so", name.replace('-', "_")))).collect()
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
#[ignore = "takes many seconds"]
fn each_shipped_plugin_plays_the_same_from_its_file() {
    let folder = Folder::new();
    // Some poker bots play only heads-up, and their library has more than one.
    let games = include_str!("../fixtures/short-games.txt").replace("holdem:", "holdem:seats=2,");
    let games = Vec::from_iter(games.lines());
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
#[ignore = "takes many seconds"]
fn a_crate_outside_the_workspace_joins_by_path_or_folder() {
    let example = cargo::build(&repository().join("examples/first-bot"), "libfirst_bot.so");
    let folder = Folder::new();
    folder.copy(&example, "my: bots@home/libfirst_bot.so");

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

/// `bytes`, with each `old` replaced by a `new` of the same length.
fn patched(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let places = bytes.windows(old.len()).enumerate().filter(|(_, window)| *window == old);
    let mut patched = bytes.to_vec();
    places.for_each(|(start, _)| patched[start..][..old.len()].copy_from_slice(new));
    assert_ne!(patched, bytes);
    patched
}

/// A C library whose one bot, `mine`, runs `body` for each move.
fn c_bot(body: &str) -> String {
    format!(
        r#"#include <stdio.h>
        #include <unistd.h>
        #include "arena.h"
        int helper(void);
        static arena_action act(arena_player *me, arena_words view, arena_legal legal) {{ {body} }}
        static const arena_bot bots[] = {{{{.name = "mine", .games = "ipd", .act = act}}}};
        ARENA_EXPORT("1", bots)"#
    )
}

/// Files that are no plugin of ours, and why.
fn unusable_files(folder: &Folder) -> Vec<(&'static str, Vec<u8>, &'static str)> {
    let compiled = |source: &str, options: &[&str]| {
        folder.compile("built.so", source, options);
        folder.read("built.so")
    };
    let (rust, c) = (folder.read("rogue.so"), compiled(&c_bot("return 0;"), &[]));
    let mut other_processor = c.clone();
    // The ELF header's machine, set to PowerPC.
    other_processor[18..20].copy_from_slice(&[21, 0]);
    folder.compile("libgone.so", "int helper(void) { return 0; }", &[]);
    let needy = compiled(&c_bot("return helper();"), &["-L.", "-lgone"]);
    std::fs::remove_file(folder.path("libgone.so")).unwrap();
    let later_c = "const void *arena_c_library(void) { static int version = 2; return &version; }";
    let (different, truncated) =
        ("it was built for a different plugin interface", "this library is truncated");
    vec![
        ("empty", Vec::new(), "this file is empty"),
        ("text", b"hello".into(), "this is not a shared library"),
        ("object", compiled(&c_bot("return 0;"), &["-c"]), "this is not a shared library"),
        ("cut-header", c[..30].into(), truncated),
        ("cut-half", rust[..rust.len() / 2].into(), truncated),
        ("cut-end", c[..c.len() - 1].into(), truncated),
        ("windows", b"MZ\x90\0".into(), "this was built for Windows"),
        ("macos", b"\xCF\xFA\xED\xFE\x0C\0\0\x01".into(), "this was built for macOS"),
        ("processor", other_processor, "this was built for PowerPc64"),
        ("foreign", compiled("int answer(void) { return 42; }", &[]), "this library has no bots"),
        ("impostor", compiled("char arena_plugin_v1_x[999] = {1};", &[]), different),
        ("layout", patched(&rust, b"manifest", b"manifold"), different),
        ("later-rust", patched(&rust, b"plugin_v1_", b"plugin_v2_"), "this was built for another"),
        ("later-c", compiled(later_c, &[]), "it was built for version 2 of the C interface"),
        ("dependency", needy, "it cannot be loaded: libgone.so: cannot open shared object file"),
        (
            "symbol",
            compiled(&c_bot("return helper();"), &[]),
            "it cannot be loaded: undefined symbol: helper",
        ),
    ]
}

#[test]
fn a_file_that_is_no_plugin_gets_one_line() {
    let folder = Folder::with_rogue();
    let files = unusable_files(&folder);
    for (name, contents, reason) in &files {
        let path = format!("bad/{name}.so");
        folder.write(&path, contents);
        let ran = folder.run(&format!("league ipd tft {path}"));
        assert_eq!((ran.status, ran.stderr.lines().count()), (Some(2), 1), "{ran:?}");
        assert!(ran.stderr.starts_with(&format!("error: {path}: {reason}")), "{ran:?}");
    }
    folder.compile("bad/good.so", &c_bot("return 1;"), &[]);
    let ran = folder.ok("league ipd tft mine --plugins bad");
    assert_eq!(ran.stderr.matches("bad/").count(), files.len(), "{ran:?}");
    for (name, _, reason) in files {
        assert!(
            ran.stderr.contains(&format!("warning: skipped bad/{name}.so: {reason}")),
            "{ran:?}"
        );
    }
}

#[test]
fn two_builds_with_one_file_name_can_meet() {
    let folder = Folder::new();
    for (build, action) in [("old", 0), ("new", 1)] {
        let source = c_bot(&format!("return {action};"));
        folder.compile(&format!("{build}/libmine.so"), &source, &["-Wl,-soname,libmine.so"]);
    }
    let league = folder.json("league ipd old/libmine.so new/libmine.so --cycles 1");
    assert_eq!(pair(&league, "mine", "mine#2")["score"], 0.0);
    assert_eq!(pair(&league, "mine#2", "mine")["score"], 5.0);

    // The same in Rust, where the two also export one symbol.
    let classic = std::fs::read(built("deps/libarena_classic.so")).unwrap();
    folder.write("old/classic.so", &classic);
    folder.write("new/classic.so", patched(&classic, b"C00", b"D00"));
    let league = folder.json("league ipd old/classic.so@ac new/classic.so@ac --cycles 1");
    assert_eq!(pair(&league, "ac#2", "ac")["score"], 5.0);
}

#[test]
fn rebuilding_a_library_does_not_disturb_its_league() {
    let folder = Folder::new();
    // Its first move waits for the rebuild and is then killed, so that all are played by
    // workers that started afterwards.
    let waiting = r#"if (access("rebuilt", F_OK) == 0) return ARENA_DEFECT;
                     fclose(fopen("playing", "w"));
                     while (access("rebuilt", F_OK) != 0) usleep(1000);
                     int raise(int); return raise(9);"#;
    folder.compile("libmine.so", &c_bot(waiting), &[]);
    folder.compile("next.so", &c_bot("return ARENA_COOPERATE;"), &[]);
    let arguments = "league ipd ac libmine.so --cycles 3 --move-time 1m --out l.db";
    let mut league = folder.command(&format!("{arguments} --format json")).spawn().unwrap();
    while !folder.path("playing").exists() {
        assert_eq!(league.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    // In place, which would change the pages of a library that was loaded from this file.
    folder.copy(&folder.path("next.so"), "libmine.so");
    folder.write("rebuilt", "");
    let league = serde_json::from_slice(&league.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(line(&league, "mine")["score"], 5.0);
    assert_eq!(line(&folder.json(arguments), "mine")["score"], 3.0);
}
