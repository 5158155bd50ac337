//! A league goes on after its folder has been moved or copied.

use std::fs;
use std::process::Command;

use crate::support::c::c_bot;
use crate::support::python::bot;
use crate::support::wasm::wasm_bot_with;
use crate::support::{Folder, line, repository};

const NICE: &str = "def act(self, view, legal): return 'cooperate'";
const NASTY: &str = "def act(self, view, legal): return 'defect'";

/// A league in `old/leagues`, of bots that all defect but for `ac`.
fn with_league() -> Folder {
    let folder = Folder::new();
    folder.write("old/bots/file.py", bot(NASTY));
    folder.write("old/in/entry.py", bot(NASTY));
    folder.python_bot("old/run.py", NASTY);
    folder.compile("old/own.so", &c_bot("own", "", "return 1;"), &[]);
    let by_path = format!("'whole=python3 \"{}\"'", folder.path("old/run.py").display());
    let league = format!(
        "league ipd:rounds=2 ac bots/file.py ./own.so --exec 'run=python3 run.py' --exec {by_path} \
         --entries in --cycles 1 --out leagues/cup.db"
    );
    let ran = folder.command(&league).current_dir(folder.path("old")).output().unwrap();
    assert!(ran.status.success(), "{ran:?}");
    folder
}

fn copy_folder(folder: &Folder, from: &str, to: &str) {
    let copied = Command::new("cp").arg("-R").args([from, to].map(|it| folder.path(it))).status();
    assert!(copied.unwrap().success());
}

/// Takes away what release 0.2 did not store.
fn forget_home(folder: &Folder, league: &str) {
    let db = rusqlite::Connection::open(folder.path(league)).unwrap();
    db.execute_batch("UPDATE league SET home = NULL; UPDATE bots SET home = NULL").unwrap();
}

#[track_caller]
fn plays(folder: &Folder, league: &str, matches: u32) {
    let told = folder.ok(&format!("league {league}")).stderr;
    assert!(told.contains(&format!("Played {matches} matches")), "{told}");
}

#[test]
#[ignore = "takes many seconds"]
fn a_moved_league_is_replayed_and_resumed_with_nothing_played_again() {
    let folder = with_league();
    fs::create_dir(folder.path("far")).unwrap();
    fs::rename(folder.path("old"), folder.path("far/new")).unwrap();
    fs::remove_dir_all(folder.path(".cache")).unwrap();
    folder.ok("replay far/new/leagues/cup.db 1.1 --again");
    plays(&folder, "far/new/leagues/cup.db", 0);

    forget_home(&folder, "far/new/leagues/cup.db");
    fs::rename(folder.path("far/new"), folder.path("newer")).unwrap();
    plays(&folder, "newer/leagues/cup.db", 0);

    // The database alone.
    fs::rename(folder.path("newer/leagues/cup.db"), folder.path("far/cup.db")).unwrap();
    plays(&folder, "far/cup.db", 0);
}

#[test]
#[ignore = "takes many seconds"]
fn a_copied_folder_uses_its_own_files() {
    let folder = with_league();
    copy_folder(&folder, "old", "known");
    copy_folder(&folder, "old", "inferred");
    forget_home(&folder, "inferred/leagues/cup.db");
    folder.write("old/bots/file.py", bot(NICE));
    folder.write("old/in/entry.py", bot(NICE));
    folder.python_bot("old/run.py", NICE);
    folder.write("old/own.so", "");
    plays(&folder, "known/leagues/cup.db", 0);
    plays(&folder, "inferred/leagues/cup.db", 0);
}

#[test]
fn a_league_that_has_not_moved_takes_no_namesake_of_its_bot() {
    let folder = Folder::new();
    folder.write("theirs/bot.py", bot(NASTY));
    folder.write("mine/bot.py", bot(NICE));
    folder.ok("league ipd:rounds=2 ac theirs/bot.py --cycles 1 --out mine/cup.db");
    folder.ok("league ipd:rounds=2 ad theirs/bot.py --cycles 1 --out theirs/cup.db");
    forget_home(&folder, "mine/cup.db");
    assert_eq!(line(&folder.json("league mine/cup.db --cycles 2"), "bot")["score"], 5.0);
}

#[test]
fn a_game_and_the_file_of_a_parameter_move_with_their_league() {
    let folder = Folder::new();
    folder.copy(&repository().join("examples/games/goofspiel.py"), "old/game.py");
    folder.ok("league old/game.py:cards=3 random:copies=2 --cycles 1 --out old/game.db");
    folder.ok("solve kuhn --save old/policy.toml");
    folder
        .ok("league kuhn:hands=2 random policy:file=old/policy.toml --cycles 1 --out old/kuhn.db");
    fs::rename(folder.path("old"), folder.path("new")).unwrap();
    plays(&folder, "new/game.db --cycles 2", 2);
    plays(&folder, "new/kuhn.db --cycles 2", 2);
}

#[test]
fn an_evolved_bot_moves_with_its_library() {
    let folder = Folder::new();
    let gene = r#"{"name":"gene","type":"integer","min":0,"max":9,"default":"0"}"#;
    folder.assemble("old/own.wasm", &wasm_bot_with("own", gene, "", "(i64.const 1)"));
    folder.ok(
        "evolve ipd:rounds=1 old/own.wasm --population 4 --elite 2 --cycles 1 --out old/best.toml",
    );
    fs::rename(folder.path("old"), folder.path("new")).unwrap();
    let league = folder.json("league ipd:rounds=1 new/best.toml ac --cycles 1");
    assert_eq!(line(&league, "best")["score"], 5.0);
}
