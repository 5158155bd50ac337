//! Bots that ask a service: budgets, kept moves, outages, and matches that wait together.

use crate::support::misdeeds::eventually;
use crate::support::{Folder, line, python};
use serde_json::{Value, json};

/// A folder with `remote.py`, whose `ask` stands for a paid call. `body` is that of its class.
fn with_remote(body: &str) -> Folder {
    let helpers = "import os, time
def ask():
    with open('calls', 'a') as log: log.write('.')
    return os.path.getsize('calls')
";
    let folder = Folder::with_nim();
    folder
        .write("remote.py", helpers.to_owned() + &python::bot(body).replace(".Bot", ".RemoteBot"));
    folder.write("calls", "");
    folder
}

fn calls(folder: &Folder) -> usize {
    folder.read("calls").len()
}

const DEFECTOR: &str = "def act(self, view, legal):
  ask(); self.add_amounts(tokens=7)
  return legal[-1]";

#[test]
fn a_league_needs_a_cap_which_cuts_it_to_its_whole_cycles() {
    let folder = with_remote(DEFECTOR);
    let league = "league ipd:rounds=5 remote.py ac ad --cycles 4 --concurrency 2 --out l.db";
    folder.refuses(league, "about 80 calls. Give one such as --budget calls=160");
    assert!(calls(&folder) == 0 && !folder.path("l.db").exists());

    // A cycle has 4 matches of 5 moves, at 7 tokens and 14 millionths each.
    let cut = folder.json(&format!("{league} --price tokens=2 --budget money=0.0007"));
    assert_eq!((&cut["complete"], &cut["cycles"], calls(&folder)), (&json!(true), &json!(2), 50));
    assert_eq!(line(&cut, "remote")["score"], 3.0);
    assert_eq!(
        cut["costs"],
        json!([{ "bot": "remote", "amounts": { "calls": 50.0, "tokens": 350.0 }, "money": 0.0007 }])
    );
    assert!(folder.ok("league l.db").stderr.contains("Stopped after 2 of 4 cycles"));
    assert_eq!((&folder.json("show l.db"), calls(&folder)), (&cut, 50));

    assert_eq!(folder.json("league l.db --budget calls=80")["cycles"], 4);
    assert_eq!(calls(&folder), 80);
}

#[test]
fn after_a_kill_a_match_goes_on_from_its_last_paid_move() {
    // It plays by its own count of moves, and so must be told those that it has made.
    let folder = with_remote(
        "made = 0
def recall(self, view, legal, move, note):
  self.made += note == f'move {self.made}: {move}'
def act(self, view, legal):
  while self.made == 3 and not os.path.exists('go'): open('stuck', 'w'); time.sleep(0.01)
  ask(); move = legal[self.made % 2]
  self.add_note(f'move {self.made}: {move}'); self.made += 1
  return move",
    );
    let duel = "duel ipd:rounds=6 remote.py ac --cycles 1 --concurrency 1 --out d.db";
    let mut child = folder.command(duel).spawn().unwrap();
    eventually("three moves are made", || folder.path("stuck").exists());
    child.kill().and_then(|()| child.wait()).unwrap();
    eventually("its bot is gone", || folder.processes() == 0);
    folder.write("go", "");
    assert_eq!(folder.run(duel).status, Some(5));
    assert_eq!(calls(&folder), 12);
    let exported = folder.ok("export d.db --bot remote --match 1.1").stdout;
    let notes =
        exported.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["note"].clone());
    assert!(notes.eq((0..6).map(|it| format!("move {it}: {}", ["cooperate", "defect"][it % 2]))));
}

#[test]
fn matches_wait_together_up_to_the_limit_of_their_service() {
    // No match can end until three are waiting, and a fourth would be seen.
    let folder = with_remote(
        "def act(self, view, legal):
  name = f'waiting/{os.getpid()}'; open(name, 'w'); ask()
  while os.path.getsize('calls') < 3: time.sleep(0.01)
  time.sleep(0.05); assert len(os.listdir('waiting')) <= 3
  os.remove(name); return legal[0]",
    );
    std::fs::create_dir(folder.path("waiting")).unwrap();
    let league = folder.json(
        "league rps:rounds=1 remote.py rock --cycles 5 --jobs 1 --concurrency 3 --budget calls=99",
    );
    assert_eq!((&line(&league, "remote")["faults"], calls(&folder)), (&json!(0), 10));
}

#[test]
fn others_go_on_while_a_service_is_unavailable() {
    let folder = with_remote(
        "url = arena_bot.Param('down')
def __init__(self, setup): self.service = self.url
def act(self, view, legal):
  if self.url == 'down' and os.path.getsize('calls') < 6:
    open('refused', 'w'); raise arena_bot.Unavailable('busy')
  while not os.path.exists('refused'): time.sleep(0.01)
  ask(); return legal[0]",
    );
    let bots = "remote.py remote.py:url=up,name=up rock --gauntlet rock";
    let ran = folder
        .ok(&format!("league rps:rounds=1 {bots} --cycles 3 --concurrency 1 --budget calls=99"));
    assert!(
        ran.stderr.contains("waiting for down: busy") && !ran.stderr.contains("fault"),
        "{ran:?}"
    );
    assert_eq!(calls(&folder), 12);
}

#[test]
fn a_move_that_never_comes_stops_the_league_and_is_no_fault() {
    let folder = with_remote("def act(self, view, legal): time.sleep(60)");
    let ran = folder.run(
        "league rps:rounds=1 remote.py rock --cycles 1 --budget calls=9 --patience 200ms -o l.db",
    );
    assert!(ran.status == Some(1) && ran.stderr.contains("the --patience of 200ms"), "{ran:?}");
    assert_eq!(folder.json("show l.db")["stored"], 0);
}

#[test]
fn a_stranger_can_neither_wait_nor_stop_a_league() {
    let folder = with_remote(DEFECTOR);
    folder.copy(&folder.path("remote.py"), "entries/remote.py");
    let sulks = "def act(self, view, legal): raise arena_bot.Unavailable('no', lasting=True)";
    folder.write("entries/sulks.py", python::bot(sulks));
    let league = folder.json("league rps:rounds=1 rock --entries entries --no-sandbox --cycles 1");
    assert!(league["rejected"].to_string().contains("it asks a service"), "{league:#}");
    assert_eq!(line(&league, "sulks")["faults"], 2);
    folder.refuses("evolve ipd memory-one remote.py", "asks a service");
    assert_eq!(calls(&folder), 0);
}

#[test]
#[ignore = "takes many seconds"]
fn stored_duels_play_back_in_any_seating() {
    let folder = with_remote(DEFECTOR);
    for (number, duel) in [
        "nim.py remote.py perfect.py",
        "ipd:rounds=3,noise=0.2 remote.py tft --against gtft --against random",
        "holdem:mode=cash,seats=3 remote.py call",
    ]
    .into_iter()
    .enumerate()
    {
        let ran = folder.run(&format!("duel {duel} --cycles 3 --concurrency 2 --out {number}.db"));
        assert_eq!(ran.status, Some(5), "{ran:?}");
        assert!(
            folder.ok(&format!("export {number}.db --bot remote")).stdout.contains(r#""tokens":7"#)
        );
        assert_eq!(folder.json(&format!("show {number}.db"))["complete"], true, "{duel}");
    }
    folder.refuses(
        "duel nim.py remote.py random --out 0.db",
        "`perfect` has changed, or is not in this duel",
    );
}

#[test]
fn a_cap_holds_over_all_runs_and_at_mended_prices() {
    let folder = with_remote(&DEFECTOR.replace("tokens=7", "read=4, wrote=3"));
    let league = "league ipd:rounds=5 remote.py ac --cycles 4 --concurrency 1";
    let unpriced = format!("{league} --budget calls=99,money=1");
    folder.refuses(&unpriced, "has a cap that would never stop this bot");
    let before = calls(&folder);
    // A move costs 7, so 14 of them fit.
    folder.ok(&format!("{league} --budget money=100 --price read=1M,wrote=1M --out l.db"));
    let again = folder.json("league l.db --price wrote=1M");
    assert_eq!((calls(&folder) - before, &again["costs"][0]["money"]), (14, &json!(98.0)));
}

#[test]
fn a_merge_keeps_the_paid_moves_of_unfinished_matches() {
    let folder = with_remote(DEFECTOR);
    let league = "league ipd:rounds=5 remote.py ac --cycles 2 --concurrency 1 --seed 1";
    for shard in [1, 2] {
        folder.run(&format!("{league} --shard {shard}/2 --budget calls=7 --out {shard}.db"));
    }
    folder.ok("merge all.db 1.db 2.db 1.db");
    let finished = folder.json("league all.db --budget calls=99");
    assert_eq!((calls(&folder), &finished["costs"][0]["amounts"]["calls"]), (20, &json!(20.0)));
}
