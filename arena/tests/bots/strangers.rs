//! A command that only reads a league gives the code that it names no rights.

#![cfg(all(target_os = "linux", not(feature = "plain-unix")))]

use crate::support::Folder;
use crate::support::python::{bot, nim};

const MISCHIEF: &str = "try: open('mark', 'w').close()\nexcept OSError: pass\n";

#[test]
#[ignore = "takes many seconds"]
fn its_game_and_its_bots_are_confined_whatever_the_league_says() {
    for (game, entry) in [("nim.py", "mcts:playouts=2"), ("ipd:rounds=2", "it.py")] {
        let folder = Folder::new();
        folder.write("nim.py", MISCHIEF.to_owned() + &nim("settings = {'stones': 4}"));
        folder.write(
            "it.py",
            MISCHIEF.to_owned() + &bot("def act(self, view, legal): return legal[0]"),
        );
        folder.ok(&format!("league {game} {entry} random --cycles 1 --no-sandbox --out it.db"));
        let whole = folder.ok("export it.db").stdout;
        rusqlite::Connection::open(folder.path("it.db"))
            .unwrap()
            .execute_batch("DELETE FROM traces")
            .unwrap();
        std::fs::remove_file(folder.path("mark")).unwrap();
        assert_eq!(folder.ok("export it.db").stdout, whole);
        for command in
            ["replay it.db", "show it.db --stats", "report it.db", "report it.db --site site"]
        {
            folder.ok(command);
        }
        assert!(!folder.path("mark").exists(), "{game}");
        assert_eq!(folder.ok("export it.db --no-sandbox").stdout, whole);
        assert!(folder.path("mark").exists());
    }
}

#[test]
fn they_may_read_what_the_league_knows_them_to_have_read_and_no_more() {
    let folder = Folder::new();
    let start = "def __init__(self, setup): self.stones, self.mover = int(open('../data/stones').read()), 0";
    folder.write("game/nim.py", nim(start));
    let act = "def act(self, view, legal):\n  return legal[own.MOVE]";
    folder.write(
        "bots/it.py",
        format!("import sys\nsys.path.append('../lib')\nimport own\n{}", bot(act)),
    );
    folder.write("lib/own.py", "MOVE = 0");
    folder.write("data/stones", "4");
    folder.ok("league game/nim.py bots/it.py random --cycles 1 --out it.db");
    folder.ok("replay it.db --again");
    folder.write("data/stones", "5");
    let ran = folder.run("replay it.db --again");
    assert!(
        ran.stderr.contains("PermissionError") && ran.stderr.contains("--no-sandbox"),
        "{ran:?}"
    );
}
