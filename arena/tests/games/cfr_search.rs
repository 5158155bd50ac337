//! `cfr-search`. The re-solver's own tests are beside it.

use crate::support::{Folder, line};

const QUICK: &str = "cfr-search:iterations=2,name=search";

#[test]
fn it_plays_legally_at_any_depth_against_any_sizes() {
    let folder = Folder::new();
    for settings in [
        "mode=cash,stack=23,ante=3",
        "mode=cash,stack=100000,blinds=0/1",
        "mode=cash,stack=333,blinds=10/10,ante=10,big-blind-ante=true",
        "stack=400,blinds=5/10/40/80,level-hands=3,rebuys=2",
    ] {
        let bots = format!("{QUICK} poker-random raise call --gauntlet search");
        let league = folder
            .json(&format!("league holdem:seats=2,hands=5,{settings} {bots} --cycles 1 --seed 1"));
        let own = line(&league, "search");
        assert!(own["faults"] == 0 && own["repairs"] == 0, "{settings}: {own}");
    }
}

#[test]
fn being_asked_about_other_hands_changes_none_of_its_play() {
    let folder = Folder::new();
    let league = format!("league holdem:mode=cash,hands=6 {QUICK} call --cycles 1 --seed 1");
    let plain = folder.json(&format!("{league} --jobs 1 --out plain.db"));
    folder.ok(&format!("{league} --score aivat --out asked.db"));
    assert_eq!(folder.json("show asked.db --score payoff"), plain);
    assert_eq!(folder.ok("export asked.db").stdout, folder.ok("export plain.db").stdout);
}

#[test]
fn a_league_of_everybody_leaves_it_out() {
    let ran = Folder::new().ok("league holdem:seats=2,hands=1 --cycles 1");
    assert!(ran.stdout.contains("cfr-holdem") && !ran.stdout.contains("cfr-search"));
}

#[test]
fn it_refuses_a_match_that_it_would_forfeit_on_time() {
    Folder::new()
        .refuses("league holdem:mode=cash,hands=10000 cfr-search call", "raise --match-time");
}
