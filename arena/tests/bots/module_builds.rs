//! Modules that are built from source. They need Zig, and a Rust with a target for WebAssembly, which
//! `ARENA_WASM_TOOLS` may put first on the path.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use crate::support::c::c_bot;
use crate::support::{Folder, Ran, SEARCH_PATH, cargo, line, pair, repository};

/// One for each starter.
const GAMES: &[&str] = &[
    "any",
    "ipd:rounds=20,noise=0.2",
    "rps:rounds=20",
    "holdem:hands=20,seats=3",
    "leduc:hands=20,probes=0",
    "onca:plies=12",
    "tactics:mode=duel",
    "connect-four",
    "examples/games/liars_dice.py:dice=1",
];

#[track_caller]
fn with_tools(folder: &Folder, command: &mut Command) -> String {
    let tools = std::env::var_os("ARENA_WASM_TOOLS").unwrap_or_default();
    let path = std::env::split_paths(&tools).chain(std::env::split_paths(&*SEARCH_PATH));
    command.env("PATH", std::env::join_paths(path).unwrap()).current_dir(folder.path(""));
    let ran = Ran::from(command.env_remove("RUSTC").output().unwrap());
    assert_eq!(ran.status, Some(0), "{command:?}: {ran:?}");
    ran.stdout
}

#[track_caller]
fn arena(folder: &Folder, arguments: &str) -> String {
    with_tools(folder, &mut folder.command(arguments))
}

/// The checksum of each match's actions, in a league in which `bot` has no fault.
fn moves(folder: &Folder, game: &str, bot: &str) -> Vec<String> {
    let game = if game == "any" { "onca:plies=12" } else { game };
    let league = folder
        .json(&format!("league {game} {bot} random:copies=2 --cycles 1 --seed 1 --out cup.db"));
    assert_eq!(line(&league, "mine")["faults"], 0, "{game} {bot}");
    let db = rusqlite::Connection::open(folder.path("cup.db")).unwrap();
    let mut digests = db.prepare("SELECT digest FROM matches ORDER BY number").unwrap();
    let digests = Vec::from_iter(digests.query_map([], |row| row.get(0)).unwrap().flatten());
    fs::remove_file(folder.path("cup.db")).unwrap();
    assert!(!digests.is_empty());
    digests
}

#[test]
#[ignore = "needs Zig"]
fn each_c_starter_plays_as_its_library_does() {
    for game in GAMES {
        let folder = Folder::with_examples();
        folder.ok(&format!("new mine --lang c --game {game}"));
        arena(&folder, "build mine --out mine.so");
        arena(&folder, "build mine --wasm --out mine.wasm");
        assert_eq!(
            moves(&folder, game, "./mine.wasm"),
            moves(&folder, game, "./mine.so"),
            "{game}"
        );
    }
}

/// Builds the Rust project `mine` as `mine.wasm`, with one build of the SDK for all that come there.
fn build_module(folder: &Folder) {
    let (shared, own) = (folder.path("sdk"), folder.path("mine/sdk"));
    if shared.exists() { fs::remove_dir_all(&own) } else { fs::rename(&own, &shared) }.unwrap();
    symlink(shared, own).unwrap();
    let target = "wasm32-unknown-unknown";
    let build = format!(
        "build --quiet --release --manifest-path mine/Cargo.toml --target-dir target --target {target}"
    );
    with_tools(folder, Command::new("cargo").args(build.split(' ')));
    folder.copy(&folder.path(&format!("target/{target}/release/mine.wasm")), "mine.wasm");
}

const LEARNER: &str = r#"
    use arena_sdk::matrix::{COOPERATE, DEFECT, Matrix, Move, View};
    use arena_sdk::{Bot, File, Refusal, Rng, Setup};
    arena_sdk::params! { struct Params { plan: File; } }
    struct Mine(std::rc::Rc<std::cell::RefCell<Vec<u8>>>);
    #[inline(never)]
    fn next_letter(plan: &mut Vec<u8>) -> u8 { plan.pop().expect("the plan is over") }
    impl Bot for Mine {
        const NAME: &str = "mine";
        const ABOUT: &str = "";
        type Game = Matrix;
        type Params = Params;
        fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
            setup.cached(|| Ok(setup.params.plan.bytes().to_vec().into())).map(Self)
        }
        fn act(&mut self, _: &View, _: &mut Rng) -> Move {
            assert!(arena_sdk::fuel_left().is_some_and(|left| left > 1_999_000_000));
            if next_letter(&mut self.0.borrow_mut()) == b'D' { DEFECT } else { COOPERATE }
        }
    }
    arena_sdk::export_bots!(Mine);"#;

#[test]
#[ignore = "needs Rust for WebAssembly"]
fn each_rust_starter_plays_as_its_library_does_and_a_cache_outlasts_no_match() {
    let folder = Folder::with_examples();
    for game in GAMES {
        folder.ok(&format!("new mine --game {game}"));
        build_module(&folder);
        folder.copy(&cargo::build(&folder.path("mine"), "libmine.so"), "mine.so");
        assert_eq!(
            moves(&folder, game, "./mine.wasm"),
            moves(&folder, game, "./mine.so"),
            "{game}"
        );
        fs::remove_dir_all(folder.path("mine")).unwrap();
    }
    folder.ok("new mine");
    folder.write("mine/src/lib.rs", LEARNER);
    folder.write("plan.txt", "CD");
    build_module(&folder);
    let league =
        folder.json("league ipd:rounds=2 ./mine.wasm:plan=plan.txt,name=mine ac --cycles 3");
    assert_eq!(line(&league, "mine")["score"], 4.0);
    let told = folder.ok("play ipd:rounds=3 ./mine.wasm:plan=plan.txt ac").stdout;
    assert!(
        told.contains("panic: the plan is over (at src/lib.rs:7:")
            && told.contains("in mine::next_letter"),
        "{told}"
    );
}

#[test]
#[ignore = "needs Zig"]
fn the_c_library_prints_and_draws_honest_chance() {
    let folder = Folder::new();
    let early = "static int coin; __attribute__((constructor)) static void toss(void) { coin = rand() & 1; }";
    let check = "#include <assert.h>\n__attribute__((noinline)) void check(size_t it) { printf(\"at %zu; \", it); assert(it > 9); }";
    for (name, top, act) in [
        ("late", "", "return rand() & 1;"),
        ("early", early, "return coin;"),
        ("timed", "#include <time.h>", "srand(time(NULL)); return rand() & 1;"),
        ("nosy", "", r#"return !fopen("/etc/passwd", "r") && !getenv("PATH");"#),
        ("sure", check, "check(legal.count); return 0;"),
    ] {
        folder.write(&format!("{name}/bot.c"), c_bot(name, top, act));
        arena(&folder, &format!("build {name} --wasm"));
    }
    let league = folder.json("league ipd:rounds=1 ./late.wasm ./early.wasm ./timed.wasm ./nosy.wasm ac --cycles 200 --seed 1");
    for (bot, expected) in [("late", 4.0), ("early", 4.0), ("timed", 4.0), ("nosy", 5.0)] {
        assert!(
            (pair(&league, bot, "ac")["score"].as_f64().unwrap() - expected).abs() < 0.25,
            "{bot}"
        );
    }
    let told = folder.run("check ./sure.wasm --game ipd").stdout;
    assert!(
        ["| at 1; Assertion failed: it > 9", "in check"].iter().all(|it| told.contains(it)),
        "{told}"
    );
}

#[test]
#[ignore = "needs Zig"]
fn a_module_lists_the_same_bots_and_parameters_as_its_library() {
    let folder = Folder::new();
    folder.copy(&repository().join("arena/tests/frozen/0.2/files/made/c_bots.c"), "mine/bot.c");
    folder.copy(&repository().join("arena/tests/frozen/0.2/arena.h"), "mine/arena.h");
    let [library, module] = ["so", "wasm"].map(|kind| {
        arena(&folder, &format!("build mine --out {kind}/mine.{kind}"));
        folder
            .ok(&format!("list --plugins {kind} --format json"))
            .stdout
            .replace(&format!("{kind}/mine.{kind}"), "")
    });
    assert!(module.contains("c-copycat"));
    assert_eq!(module, library);
}

#[test]
#[ignore = "needs Zig, and Rust for WebAssembly"]
#[cfg(all(target_os = "linux", not(feature = "plain-unix")))]
fn a_league_builds_its_entries_as_modules_in_the_sandbox_and_remembers_that() {
    let folder = Folder::new();
    for (name, language) in [("in-c", "c"), ("in-rust", "rust"), ("in-python", "python")] {
        folder.ok(&format!("new in/{name} --lang {language}"));
    }
    folder.write("secret.h", "");
    folder.write(
        "in/spy/bot.c",
        c_bot("spy", &format!("#include {:?}", folder.path("secret.h")), "return 0;"),
    );
    arena(&folder, "league ipd:rounds=5 --entries in --wasm --cycles 1 --out cup.db");
    arena(&folder, "league cup.db --cycles 2");
    let league = folder.json("show cup.db --times");
    let is_module = |bot| line(&league, bot)["mean_move_fuel"].is_number();
    assert_eq!(["in-c", "in-rust", "in-python"].map(is_module), [true, true, false]);
    assert!(league["rejected"][0]["reason"].as_str().unwrap().contains("secret.h"), "{league}");
    folder.refuses("league cup.db --wasm=false", "--wasm is true there");
}

#[test]
#[ignore = "needs Zig"]
fn the_bot_in_zig_is_tit_for_tat_and_the_header_is_cpp_too() {
    let folder = Folder::with_examples();
    let zig = |arguments: &str| with_tools(&folder, Command::new("zig").args(arguments.split(' ')));
    let page = fs::read_to_string(repository().join("docs/reference/module-interface.md")).unwrap();
    let command = page.lines().find_map(|line| line.strip_prefix("zig ")?.split("  ").next());
    zig(command.unwrap());
    let league = "league ipd:noise=0.1 random pavlov --cycles 3 --seed 1";
    assert_eq!(
        folder.json(&format!("{league} ./bot.wasm")),
        folder.json(&format!("{league} tft:name=zigzag"))
    );

    folder.copy(&repository().join("plugin-api/abi/include/arena.h"), "arena.h");
    for (file, standard) in [("all.c", "c99"), ("all.cpp", "c++11")] {
        folder.write(file, "#include \"arena.h\"\n");
        zig(&format!(
            "cc -target wasm32-wasi -std={standard} -Wall -Wextra -pedantic -Werror -c {file}"
        ));
    }
}
