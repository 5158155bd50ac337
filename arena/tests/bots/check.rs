//! `arena check`

use crate::support::Folder;
use serde_json::Value;

#[test]
fn a_sound_bot_passes_in_its_own_games() {
    let report = Folder::new().json("check tft");
    let checks = report["checks"].as_array().unwrap();
    assert_eq!(report["passed"], true);
    assert!(checks.iter().any(|check| check["game"] == "ipd:rounds=1" && check["moves"] != 0));
    assert!(checks.iter().all(|check| check["game"] != "onca"));
}

#[test]
fn each_flaw_is_named_and_fails_the_check() {
    let folder = Folder::with_rogue();
    for (does, result) in [
        ("illegal", "illegal"),
        ("segfault", "crash"),
        ("panic,when=drop", "panic"),
        ("sleep", "timeout"),
        ("hog", "memory"),
        ("vary", "varies"),
        ("remember", "stateful"),
        ("share", "stateful"),
        ("tire,when=new", "stateful"),
    ] {
        let limits = match does {
            "sleep" => "--move-time 50ms",
            "remember" | "share" | "tire,when=new" => "--trust",
            _ => "--memory 32MiB",
        };
        let check =
            format!("check rogue.so:does={does} --game ipd:rounds=50 {limits} --format json");
        let ran = folder.run(&check);
        let report: Value = serde_json::from_str(&ran.stdout).unwrap();
        assert_eq!(
            (ran.status, &report["checks"][0]["result"]),
            (Some(1), &result.into()),
            "{does}"
        );
        if let Some(play) = report["checks"][0]["replay"].as_str() {
            let shown = folder.ok(play.strip_prefix("arena ").unwrap()).stdout;
            assert!(shown.contains(&format!("forfeits ({result}")), "{play}: {shown}");
        }
    }
}

#[test]
fn it_reports_memory() {
    let check = "check rogue.so:does=hoard,when=new,amount=20 --game rps:rounds=1 --cycles 1";
    let report = Folder::with_rogue().json(check);
    let mebibytes = report["checks"][0]["memory_bytes"].as_u64().unwrap() >> 20;
    assert!((16..24).contains(&mebibytes), "{mebibytes}");
}

#[test]
fn an_edge_case_catches_what_the_usual_game_does_not() {
    let folder = Folder::new();
    let body = "games = ['ipd']\ndef act(self, view, legal):\n  \
                return legal[view['rounds_played'] // (self.setup.rules['rounds'] - 1) % 2]";
    folder.python_bot("bot.py", body);
    folder.ok("check --exec 'it=python3 bot.py' --game ipd:rounds=9 --cycles 1");
    let ran = folder.run("check --exec 'it=python3 bot.py' --game ipd --cycles 1");
    assert!(ran.stdout.contains("ipd:rounds=1: panic: ZeroDivisionError"), "{ran:?}");
    assert_eq!(ran.status, Some(1));
}

#[test]
fn what_cannot_be_checked_is_an_error() {
    let folder = Folder::new();
    folder.refuses("check tfy", "tft");
    folder.refuses("check tft --game onca", "does not play onca");
    folder.refuses("check gtft:no=1", "`no`");
}
