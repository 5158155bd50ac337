//! `arena evolve`, and the bot files that it writes.

use std::process::Stdio;
use std::time::Duration;

use crate::support::{Folder, line, pair};
use serde_json::Value;

const SMALL: &str = "--population 8 --elite 3 --trials 4 --seed 1";

fn roles(report: &Value) -> Vec<&str> {
    report["champions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|each| each["role"].as_str().unwrap())
        .collect()
}

#[test]
#[ignore = "takes many seconds"]
fn selection_beats_the_random_control() {
    let won = |fitness| {
        let report = Folder::new()
            .json(&format!("evolve tactics --fitness {fitness} --cycles 5 --trials 100 --seed 1"));
        report["strengths"][5]["won"].as_f64().unwrap()
    };
    // The prototype had 88 ± 4 and 49 ± 4 percent after ten cycles.
    let (selected, control) = (won("result"), won("random"));
    assert!(selected > 0.7 && control < 0.65, "{selected} against {control}");
}

#[test]
fn together_the_enemies_select_on_the_mean_and_not_on_the_last_of_them() {
    let folder = Folder::new();
    let evolve = "evolve ipd:rounds=20 memory-one:first=1 grudger tft always-cooperate \
                  --cycles 1 --generations 20 --trials 4 --seed 1";
    // Defecting gets 5 from the last, and about 1 from the others. Cooperating gets 3 from each.
    let cooperation = |flags| {
        folder.json(&format!("{evolve} {flags}"))["champions"][0]["params"]["cc"].as_f64().unwrap()
    };
    let (in_turn, together) = (cooperation(""), cooperation("--together --out all.toml"));
    assert!(in_turn < 0.5 && together > 0.9, "{in_turn} and {together}");
    folder.refuses(&format!("{evolve} --out all.toml"), "--together is true there");
}

#[test]
fn roles_become_species_and_sides_clusters() {
    let folder = Folder::new();
    let duel = folder.json(&format!("evolve tactics --fitness mill --cycles 1 {SMALL}"));
    assert_eq!(roles(&duel), ["Knight", "Archer", "Mage", "Rogue"]);
    let raid =
        folder.json(&format!("evolve tactics:mode=raid --fitness mill-abs --cycles 1 {SMALL}"));
    assert_eq!((roles(&raid)[0], roles(&raid)[7]), ("raider Knight", "guard Rogue"));
    let balance = raid["balance"].as_array().unwrap();
    let side = |role: &Value| role.as_str().unwrap().starts_with("raider");
    assert!(
        balance.len() == 32
            && balance.iter().all(|cell| side(&cell["role"]) != side(&cell["against"]))
    );
    assert_eq!(roles(&folder.json(&format!("evolve rps:rounds=5 wolf --cycles 1 {SMALL}"))), [""]);
}

#[test]
#[ignore = "takes many seconds"]
fn jobs_and_kills_change_nothing() {
    let folder = Folder::new();
    let evolve = format!("evolve tactics ga:v-kill=10 chaser --cycles 12 {SMALL}");
    let whole = folder.json(&format!("{evolve} --jobs 1 --out whole.toml"));
    assert_eq!(whole["champions"][0]["params"].as_object().unwrap().len(), 23);

    let mut killed =
        folder.command(&format!("{evolve} --jobs 3 --out broken.toml")).spawn().unwrap();
    while !folder.path("broken.toml").exists() && killed.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    killed.kill().unwrap();
    killed.wait().unwrap();
    assert_ne!(folder.read("broken.toml"), folder.read("whole.toml"));
    assert_eq!(folder.json(&format!("{evolve} --jobs 2 --out broken.toml")), whole);
    assert_eq!(folder.read("broken.toml"), folder.read("whole.toml"));

    folder.refuses(&format!("{evolve} --games 2 --out whole.toml"), "--games is 1 there, not 2");
    assert_eq!(
        line(&folder.json("league tactics whole.toml chaser --cycles 4"), "whole")["faults"],
        0
    );
    folder.refuses(
        "league tactics:mode=raid whole.toml chaser",
        "such as `Knight`, are not those of",
    );
}

#[test]
fn one_file_takes_one_evolution_at_a_time() {
    let folder = Folder::new();
    let evolve = |cycles| format!("evolve ipd memory-one --cycles {cycles} --out runs/busy.toml");
    let mut first = folder.command(&evolve(100_000)).stderr(Stdio::null()).spawn().unwrap();
    while !folder.path("runs/busy.toml").exists() && first.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    let second = folder.run(&evolve(1));
    first.kill().unwrap();
    first.wait().unwrap();
    assert!(second.status == Some(2) && second.stderr.contains("another arena"), "{second:?}");
    folder.ok(&evolve(1));
    assert_eq!(folder.path("runs").read_dir().unwrap().count(), 1);
}

#[test]
fn another_bot_improves_and_its_file_joins_a_league() {
    let folder = Folder::new();
    let game = "ipd:rounds=30";
    folder.ok(&format!(
        "evolve {game} memory-one:first=1 grudger tft --cycles 15 --seed 1 --out best.toml"
    ));
    let league = folder.json(&format!(
        "league {game} best.toml grudger memory-one:cc=0.5,cd=0.5,dc=0.5,dd=0.5,name=poor"
    ));
    let against_grudger = |bot| pair(&league, bot, "grudger")["score"].as_f64().unwrap();
    // Random play earns about 0.7 against the grudger, and steady cooperation 3.
    assert!(against_grudger("best") > 2.0 && against_grudger("poor") < 1.0, "{league:#}");
}

#[test]
#[ignore = "takes many seconds"]
fn an_outside_library_evolves_away_from_its_faults() {
    let folder = Folder::with_rogue();
    let ran = folder.ok("evolve rps:rounds=1 rogue.so:does=panic --games 4 --seed 1 --format json");
    assert!(ran.stderr.contains("individuals had faults in"), "{ran:?}");
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert!(report["champions"][0]["params"]["chance"].as_f64().unwrap() < 0.15, "{report:#}");
}

#[test]
fn patience_stops_a_run_that_gains_nothing() {
    let evolve = format!(
        "evolve matrix:moves=a/b,payoffs=1/1/1/1 memory-one --cycles 50 --patience 3 {SMALL}"
    );
    assert_eq!(Folder::new().json(&evolve)["cycles"], 3);
}

#[test]
fn a_bot_file_gives_each_role_its_parameters() {
    let folder = Folder::new();
    let file = |guard| {
        format!("bot = 'ga'\n[roles.'raider Mage']\nv-pass = 0\n[roles.'guard Mage']\n{guard}")
    };
    let game = "tactics:mode=raid,characters=mage/mage";
    folder.write("idle.toml", file("v-pass = 10\nd-pass = -10\nv-cost = -10\nd-cost = 10"));
    let shown =
        folder.ok(&format!("play {game} idle.toml:name=r idle.toml:name=g --seed 1")).stdout;
    assert!(
        shown.contains("r (A): step")
            && shown.contains("g (B): pass")
            && !shown.contains("g (B): step"),
        "{shown}"
    );

    folder.ok(&format!("league {game} idle.toml chaser random --cycles 1 --out out.db"));
    folder.write("idle.toml", file("v-pass = 9"));
    assert!(folder.ok("league out.db").stderr.contains("Played 4 matches"));
    for (contents, reason) in [
        (
            file("v-pass = 11"),
            "role `guard Mage`: `v-pass`: expected a whole number from -10 to 10",
        ),
        ("format = 2\nshape = 'new'".to_owned(), "needs a newer arena"),
        ("bot = 'gaa'".to_owned(), "did you mean `ga`?"),
    ] {
        folder.write("idle.toml", contents);
        folder.refuses(&format!("league {game} idle.toml chaser"), reason);
    }
}

#[test]
fn bad_requests_are_refused_and_no_file_is_harmed() {
    let folder = Folder::new();
    folder.write("league.toml", "game = 'ipd'");
    for (arguments, reason) in [
        ("ipd tft", "`tit-for-tat` has no genes"),
        ("ipd gtft --fitness mill", "the mill needs a bot's own V and D"),
        ("tactics --elite 32", "--elite must be smaller"),
        ("tactics --out x.json", "must end in .toml"),
        ("tactics --out league.toml", "league.toml: line 1"),
    ] {
        folder.refuses(&format!("evolve {arguments}"), reason);
    }
    assert_eq!(folder.read("league.toml"), b"game = 'ipd'");
    assert!(!folder.path("evolved").exists());
}
