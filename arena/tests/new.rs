//! `arena new`, with the commands that it prints typed into a shell.

mod support;

use std::fs;
use std::process::Command;

use support::{Folder, Ran, cargo, line};

/// One game for each starter, and then files and tables of other sizes.
const GAMES: &[&str] = &[
    "any",
    "ipd:rounds=20",
    "rps:rounds=20",
    "holdem:hands=5,seats=6",
    "kuhn:hands=20,probes=100",
    "onca:plies=20",
    "tactics:mode=duel",
    "examples/games/no-saddle.nfg:rounds=20",
    "examples/games/auction.efg:hands=20,probes=100",
];

/// Goes round version managers, whose `python3` can take longer to start than a match does to play.
const DIRECT_TOOLS: &str =
    r#"PATH=${CARGO%/*}:$(python3 -c 'import sys; print(sys.base_prefix)')/bin:$PATH"#;

/// Runs the commands that `printed` holds, and checks that the last is a league with `bot` in it.
fn follow(folder: &Folder, printed: &str, bot: &str) {
    let commands: Vec<_> = printed.lines().filter_map(|line| line.strip_prefix("  ")).collect();
    let mut shell = Command::new("sh");
    let script = [&[DIRECT_TOOLS], &commands[..]].concat().join("\n");
    shell.current_dir(folder.path("")).env("CARGO", env!("CARGO")).args(["-ec", &script]);
    let ran = Ran::from(cargo::hurry(&mut shell).output().unwrap());
    assert!(ran.status == Some(0) && !ran.stderr.contains("warning"), "{printed}{}", ran.stderr);
    let league = folder.json("show");
    assert_eq!((&league["complete"], &line(&league, bot)["faults"]), (&true.into(), &0.into()));
    assert_ne!(line(&league, bot)["matches"], 0);
    fs::remove_dir_all(folder.path("leagues")).unwrap();
}

fn follow_in_every_game(language: &str) {
    for game in GAMES {
        let folder = Folder::with_examples();
        let ran = folder.ok(&format!("new \"Zoë's bots/my-bot\" --game {game} --lang {language}"));
        follow(&folder, &ran.stdout, "my-bot");
    }
}

#[test]
fn a_new_c_bot_reaches_a_league() {
    follow_in_every_game("c");
}

#[test]
fn a_new_python_bot_reaches_a_league() {
    follow_in_every_game("python");
}

#[test]
fn a_new_rust_bot_reaches_a_league() {
    let folder = Folder::with_examples();
    // As when it is made inside some other project.
    folder.write("Cargo.toml", "[workspace]\n");
    for (index, game) in GAMES.iter().enumerate() {
        let ran = folder.ok(&format!("new 'a b/my-bot' --game {game}"));
        let project = folder.path("a b/my-bot");
        if index > 0 {
            // The first copy of the SDK is the same, and has been built.
            fs::remove_dir_all(project.join("sdk")).unwrap();
            fs::rename(folder.path("sdk"), project.join("sdk")).unwrap();
        }
        std::os::unix::fs::symlink(cargo::target(), project.join("target")).unwrap();
        follow(&folder, &ran.stdout, "my-bot");

        let ours = include_str!("../../Cargo.lock");
        let lock = fs::read_to_string(project.join("Cargo.lock")).unwrap();
        let checksums: Vec<_> = lock.lines().filter(|line| line.starts_with("checksum")).collect();
        assert!(!checksums.is_empty() && checksums.iter().all(|line| ours.contains(line)));
        fs::rename(project.join("sdk"), folder.path("sdk")).unwrap();
        fs::remove_dir_all(project).unwrap();
    }
}

#[test]
fn nothing_is_written_for_a_bad_request() {
    let folder = Folder::new();
    folder.write("taken/notes.txt", "mine");
    folder.refuses("new taken", "taken: it exists already");
    folder.refuses("new taken/notes.txt/bot", "Not a directory");
    for name in ["9lives", "'a b'", "é", ".", "a:b", &"x".repeat(65)] {
        folder.refuses(&format!("new {name}"), "must start with a letter");
    }
    folder.refuses("new Human", "the arena keeps this name");
    folder.refuses("new mine --game holdme", "did you mean `holdem`");
    folder.refuses("new mine --game lost.efg", "lost.efg: no such file");
    assert_eq!(folder.path("").read_dir().unwrap().count(), 1);
    assert_eq!(folder.path("taken").read_dir().unwrap().count(), 1);

    fs::create_dir(folder.path("empty")).unwrap();
    assert!(folder.ok("new empty/ --lang C").stdout.starts_with("Your bot is in empty/bot.c"));
}
