//! A bad bot costs a forfeit, never the league.

mod support;

use serde_json::{Value, json};
use support::{Folder, line, pair};

const LIMITS: &str = "--seed 1 --move-time 50ms --startup-time 500ms";

/// The league as it would be printed if `bots` had never been entered.
fn without(mut league: Value, bots: &[&str]) -> Value {
    let standings = league["standings"].as_array_mut().unwrap();
    standings.retain(|line| bots.iter().all(|bot| line["bot"] != *bot));
    league
}

#[test]
fn every_misdeed_is_blamed_on_the_right_bot() {
    let folder = Folder::with_rogue();
    let league = format!("league ipd:rounds=5 tft random --cycles 2 --max-faults 1 {LIMITS}");
    let clean = folder.json(&league);
    for (misdeed, reason) in [
        ("panic", "panic: on purpose \\u{1b}[31m (at "),
        ("panic,when=new", "panic: on purpose"),
        ("panic,when=observe", "panic: on purpose"),
        ("panic,when=drop", "panic: on purpose"),
        ("abort", "crash: it was ended by SIGABRT"),
        ("abort,when=new", "crash: it was ended by SIGABRT"),
        ("overflow", "crash: it was ended by SIG"),
        ("exit", "crash: it exited with status 0"),
        ("spin", "timeout: a move took longer than 50ms"),
        ("spin,when=drop", "timeout: a move took longer than 50ms"),
        ("sleep", "timeout: a move took longer than 50ms"),
        ("sleep,when=new", "timeout: starting up took longer than 500ms"),
        ("illegal", "illegal: played move"),
    ] {
        let ran = folder.ok(&format!("{league} rogue.so:does={misdeed},name=bad --format json"));
        assert!(ran.stderr.contains(reason), "{misdeed}: {}", ran.stderr);
        let found: Value = serde_json::from_str(&ran.stdout).unwrap();
        let last = &found["standings"][2];
        assert_eq!(
            [&last["bot"], &last["disqualified"], &last["faults"], &last["score"]],
            [&json!("bad"), &json!(true), &json!(2), &Value::Null],
        );
        assert_eq!(without(found, &["bad"]), clean, "{misdeed}");
    }
}

#[test]
fn a_forfeit_pays_by_the_kind_of_game() {
    let folder = Folder::with_rogue();
    let bad = "rogue.so:does=abort,name=bad --cycles 1";
    let zero_sum = folder.json(&format!("league rps rock {bad}"));
    assert_eq!([&line(&zero_sum, "rock")["score"], &line(&zero_sum, "bad")["score"]], [1.0, -1.0]);

    let dilemma = folder.json(&format!("league ipd:payoffs=thesis ac ad {bad}"));
    assert_eq!([&line(&dilemma, "ad")["score"], &line(&dilemma, "bad")["score"]], [2.0, -2.0]);
    assert_eq!([&line(&dilemma, "ad")["faults"], &line(&dilemma, "bad")["faults"]], [0, 4]);
    assert_eq!(pair(&dilemma, "ad", "bad")["score"], Value::Null);
}

#[test]
fn occasional_faults_give_the_same_league_for_any_jobs() {
    let folder = Folder::with_rogue();
    let others = "league rps:rounds=5 random cycle rogue.so:does=abort,chance=0.03,name=rare \
                  --cycles 30 --seed 3";
    let often = "rogue.so:does=abort,chance=0.3,name=often rogue.so:does=panic,chance=0.3,name=too";
    let league = folder.json(&format!("{others} {often} --jobs 1"));
    assert_eq!(league, folder.json(&format!("{others} {often} --jobs 7")));
    assert_eq!(line(&league, "rare")["disqualified"], false);
    assert!(line(&league, "rare")["faults"].as_u64() > Some(0));
    assert_eq!(without(league, &["often", "too"]), folder.json(others));
}

#[test]
fn what_a_bot_prints_goes_nowhere() {
    let ran = Folder::with_rogue().ok("league ipd tft rogue.so:does=print --cycles 2");
    assert!(!(ran.stdout + &ran.stderr).contains("chatter"));
}

#[test]
fn a_fault_ends_a_shown_match() {
    let ran = Folder::with_rogue().ok("play rps rock rogue.so:does=abort,name=bad");
    assert!(ran.stdout.starts_with("bad forfeits (crash: it was ended by SIGABRT)"), "{ran:?}");
}
