//! Every match that a page lists as somebody's worst can be watched.

use rusqlite::Connection;
use serde_json::Value;

use super::{page, site};
use crate::support::Folder;
use crate::support::html::{assert_says, between, data, film, links, section, words};
use crate::support::python::{bot, nim};

/// Checks that each bot's page on the league's site leads to a film of each of its ten worst matches.
#[track_caller]
fn assert_worst_are_shown(folder: &Folder, league: &str) {
    let read = site(folder, league, "");
    for line in folder.json(&format!("show {league}.db"))["standings"].as_array().unwrap() {
        let name = line["bot"].as_str().unwrap();
        let own = read(&format!("bots/{name}.html"));
        let (worst, listed) = (section(&own, "worst"), links(section(&own, "worst")));
        assert!(!worst.contains("leaves out") && !listed.is_empty(), "{name}: {}", words(worst));
        let shown = listed.iter().map(|link| data(&read(&link[3..]), "viewer")[0]["id"].clone());
        let all = folder.json(&format!("show {league}.db --matches {name} --limit 9999"));
        let all = all["matches"].as_array().unwrap();
        let is_played_out = |it: &&Value| it["fault"].is_null();
        let shown = shown.map(|id| all.iter().find(|it| it["id"] == id).unwrap());
        assert_eq!(
            Vec::from_iter(shown.filter(is_played_out).map(|it| &it["score"])),
            Vec::from_iter(all.iter().filter(is_played_out).take(10).map(|it| &it["score"])),
        );
    }
}

fn stored_tracks(folder: &Folder, league: &str) -> u32 {
    let query = "SELECT count(*) FROM traces WHERE seat = 0 AND track NOT NULL";
    Connection::open(folder.path(league)).unwrap().query_row(query, [], |row| row.get(0)).unwrap()
}

#[test]
fn shipped_bots_play_again_what_was_not_recorded() {
    let folder = Folder::new();
    folder.ok("league ipd:rounds=9,noise=0.2 tft gtft random --cycles 9 --seed 1 --out it.db");
    assert_eq!(stored_tracks(&folder, "it.db"), 6);
    let before = folder.read("it.db");
    assert_worst_are_shown(&folder, "it");
    assert!(folder.read("it.db") == before);

    folder.ok(
        "league ipd:rounds=9,noise=0.2 tft gtft random --cycles 9 --seed 1 --record --out all.db",
    );
    let [again, recorded] = ["it", "all"].map(|it| page(&folder, &format!("{it}.db --match 9.4")));
    assert_eq!(film(&again), film(&recorded));
}

#[test]
fn a_shipped_game_is_played_again_without_the_users_bot() {
    let folder = Folder::new();
    folder.write("mine.py", bot("def act(self, view, legal): return legal[0]"));
    let bots = "mine.py random mcts:playouts=5,name=weak";
    folder.ok(&format!("league connect-four {bots} --cycles 3 --seed 1 --out it.db"));
    folder.write("mine.py", "open(__file__ + '.ran', 'w')");
    assert_worst_are_shown(&folder, "it");
    assert!(!folder.path("mine.py.ran").exists());
}

#[test]
fn a_shipped_bot_needs_none_of_the_files_that_it_was_given() {
    let folder = Folder::new();
    folder.write("kind.toml", "bot = 'gtft'");
    folder.ok("league ipd:rounds=9,noise=0.2 kind.toml random --cycles 8 --seed 1 --out it.db");
    std::fs::remove_file(folder.path("kind.toml")).unwrap();
    assert_worst_are_shown(&folder, "it");
}

/// Each match pays another amount, so the worst are seldom among the first.
fn lottery() -> String {
    nim("payoffs = (-100, 100)
def __init__(self, setup):
    self.stones, self.mover, self.taken = 12, 0, 0
def play(self, actions):
    self.taken = (7 * self.taken + int(actions[self.mover])) % 201
    self.stones -= int(actions[self.mover])
    self.mover = 1 - self.mover
def result(self):
    return [self.taken - 100, 100 - self.taken]")
}

const TWO: &str = "random:name=ann random:name=bob";

#[test]
fn a_users_game_is_taped_for_the_worst_matches_also_after_a_resume() {
    let folder = Folder::new();
    folder.write("game.py", lottery());
    folder.ok(&format!("league game.py {TWO} --score payoff --cycles 3 --seed 1 --out it.db"));
    folder.ok("league it.db --cycles 40");
    folder.write("game.py", "open(__file__ + '.ran', 'w')");
    assert_worst_are_shown(&folder, "it");
    assert!(!folder.path("game.py.ran").exists());

    // Without its tapes, no page runs the game, and none lists what it cannot show.
    let forget = "UPDATE traces SET tape = NULL WHERE cycle > 1";
    Connection::open(folder.path("it.db")).unwrap().execute(forget, []).unwrap();
    let own = site(&folder, "it", "")("bots/ann.html");
    assert_says(section(&own, "worst"), "of its worst, which cannot be watched here");
    assert_eq!(
        links(section(&own, "worst")),
        links(section(&own, "worst"))
            .into_iter()
            .filter(|it| it.contains("/1."))
            .collect::<Vec<_>>()
    );
    folder.refuses("report it.db --match 2.1", "match 2.1 was not recorded");
    assert!(!folder.path("game.py.ran").exists());
}

#[test]
fn the_tapes_outlast_a_merge_that_disqualifies() {
    let folder = Folder::with_rogue();
    folder.write("game.py", lottery());
    let flaky = "rogue.so:does=illegal,chance=0.05,name=flaky --max-faults 5";
    for shard in [1, 2] {
        let flags = format!("--score payoff --cycles 40 --seed 1 --shard {shard}/2");
        let shown = folder.json(&format!("league game.py {TWO} {flaky} {flags} --out {shard}.db"));
        assert_eq!(crate::support::line(&shown, "flaky")["disqualified"], false);
    }
    std::fs::remove_file(folder.path("game.py")).unwrap();
    let merged = folder.json("merge it.db 1.db 2.db");
    assert_eq!(crate::support::line(&merged, "flaky")["disqualified"], true);
    assert_worst_are_shown(&folder, "it");
}

#[test]
fn a_full_site_lists_only_the_worst_that_it_holds() {
    let folder = Folder::new();
    folder.ok("league rps:rounds=9 random biased --cycles 20 --seed 1 --out it.db");
    let own = site(&folder, "it", "--max-matches 8")("bots/random.html");
    let worst = section(&own, "worst");
    let shown = links(worst).len();
    assert_eq!(worst.matches("<li>").count(), shown);
    assert!(between(worst, "leaves out ", " of its worst").parse::<usize>().unwrap() >= 10 - shown);
}
