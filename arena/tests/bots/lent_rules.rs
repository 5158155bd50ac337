//! A Python bot runs a Python game's rules in its own process.

use serde_json::json;

use crate::support::python::{bot, nim};
use crate::support::{Folder, line};

/// A step of it takes 3 stones from 99, thirty times. No match and no check does so.
const RARE: &str = "settings, steps = {'stones': 99}, 0
def play(self, actions):
    Nim.play(self, actions)
    self.steps += 1
    if self.steps == 30 and self.stones == 9:
        ";

const GREEDY: &str = "def act(self, view, legal):
    position = self.position()
    while position.to_act(): position.play(position.legal()[-1])
    return legal[0]";

/// Its views tell the process in which they were made.
const TELLING: &str = "def view(self, seat): return {'stones': self.stones}
def result(self): return [-1, 1] if 'ARENA_GAME_PROTOCOL' in os.environ else [0, 0]";

fn runs_the_rules(folder: &Folder, game: &str, flags: &str) -> bool {
    let act = "def act(self, view, legal): raise Exception(self.position().play_out())";
    folder.write("bots/it.py", bot(act));
    let played = folder.json(&format!("play {game} bots/it.py random {flags}"));
    played["seats"][0]["fault"].as_str().unwrap().contains("[0.0, 0.0]")
}

#[test]
fn the_rules_are_lent_unless_that_would_give_away_a_file_or_could_not_work() {
    let folder = Folder::new();
    folder.write("game/sizes.py", "STONES = random = __import__('random').randrange(5, 9000)\n");
    // The bot's module of that name must not be taken for the game's.
    folder.write("bots/sizes.py", "raise ImportError\n");
    folder.write("key.txt", "hidden");
    for (more, settings, is_lent) in [
        ("import sizes\ndef legal(self, seat): return ['1'] * (self.sizes.STONES > 0)", "", true),
        ("import sizes\ndef view(self, seat): return self.sizes.STONES", "", true),
        ("settings = {'stones': 5, 'key': arena_game.Setting(file=True)}", ":key=key.txt", false),
        ("def __init__(self, setup): Nim.__init__(self, setup); self.it = lambda: 1", "", false),
    ] {
        folder.write("game/nim.py", nim(&format!("{TELLING}\n{more}")));
        assert_eq!(
            runs_the_rules(&folder, &format!("game/nim.py{settings}"), ""),
            is_lent,
            "{more}"
        );
    }
}

#[test]
#[ignore = "it needs the sandbox"]
fn they_are_lent_to_a_confined_bot() {
    let folder = Folder::new();
    folder.write("game/nim.py", nim(TELLING));
    assert!(runs_the_rules(&folder, "game/nim.py", "--sandbox"));
}

fn assert_the_game_fails(deed: &str, expected: &str) {
    let folder = Folder::new();
    folder.write("nim.py", nim(&format!("{RARE}{deed}")));
    folder.write("greedy.py", bot(GREEDY));
    let limits = "--move-time 500ms --startup-time 2s";
    let ran =
        folder.run(&format!("league nim.py greedy.py random --cycles 1 --out it.db {limits}"));
    assert!(ran.status == Some(1) && ran.stderr.contains(expected), "{deed}: {ran:?}");
    assert_eq!(folder.json("faults it.db")["faults"], json!([]), "{deed}");
}

#[test]
fn an_exception_of_the_game_in_a_bots_process_is_the_games() {
    assert_the_game_fails("1 / 0", "the game failed: ZeroDivisionError");
}

#[test]
#[ignore = "takes many seconds"]
fn so_is_an_exit_or_a_hang() {
    assert_the_game_fails("os._exit(7)", "exited with status 7");
    assert_the_game_fails("raise SystemExit(7)", "the game failed");
    assert_the_game_fails("while True: pass", "no answer in 2s");
}

#[test]
fn a_bot_goes_on_where_only_its_own_process_cannot_run_the_game() {
    let folder = Folder::new();
    folder.write("nim.py", nim(&format!("{RARE}os.environ['ARENA_GAME_PROTOCOL']")));
    folder.write("greedy.py", bot(GREEDY));
    let league = folder.json("league nim.py greedy.py random --cycles 1 --move-time 20s");
    assert_eq!(line(&league, "greedy")["faults"], 0);
}
