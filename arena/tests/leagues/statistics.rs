//! What `show` makes of a stored league: ratings, marks, analyses and lists of matches.

use crate::support::{Folder, line, pair};
use serde_json::{Value, json};

fn column(lines: &Value, key: &str) -> Vec<Value> {
    lines.as_array().unwrap().iter().map(|line| line[key].clone()).collect()
}

fn near(found: &Value, expected: f64) -> bool {
    (found.as_f64().unwrap() - expected).abs() < 1e-6
}

#[test]
fn the_table_marks_exact_results_and_open_leads() {
    let folder = Folder::new();
    let exact = folder.json("league ipd tft grudger ad --cycles 2");
    assert_eq!(column(&exact["standings"], "exact"), [true; 3]);
    assert!(folder.ok("show").stdout.contains("exact |   tie"));

    let league = folder.json("league rps:rounds=20 random:copies=2 --seed 1 --out luck.db");
    let first = &league["standings"][0];
    assert_eq!([&first["exact"], &first["lead"]["separated"]], [false; 2]);
    assert!(folder.ok("show luck.db").stdout.contains("open: not yet separated"));
}

#[test]
fn games_of_win_and_loss_are_rated() {
    let folder = Folder::new();
    assert_eq!(folder.json("league onca:plies=4 random:copies=2 --cycles 1")["score"], "elo");
    let league = folder.json("league rps:rounds=200 paper biased:weights=9/1/1,name=b --score elo");
    assert_eq!(column(&league["standings"], "bound"), ["floor", "ceiling"]);
    assert_eq!(pair(&league, "paper", "b")["score"], 1.0);
    assert!(line(&league, "paper")["low"].as_f64().unwrap() > 0.0, "{league:#}");
}

#[test]
fn a_cycle_is_named_in_every_format() {
    let folder = Folder::new();
    let league = folder.json("league rps rock paper scissors --cycles 2 --analysis cycles");
    let cycle = json!({"bots": ["paper", "rock", "scissors"], "leads": [2.0, 2.0, 2.0]});
    assert_eq!(league["analysis"], json!({"cycles": {"tested": true, "found": [cycle]}}));
    for format in ["table", "csv", "markdown"] {
        let all = "--analysis cycles,nash,replicator,moran";
        let shown = folder.ok(&format!("show {all} --format {format}")).stdout.to_lowercase();
        for expected in
            ["paper beats rock beats scissors beats paper", "nash", "replicator", "moran"]
        {
            assert!(shown.contains(expected), "{expected}: {shown}");
        }
    }
}

#[test]
fn ten_copies_move_the_means_but_not_the_nash_averages() {
    let bots = "rock paper scissors biased:weights=1/0/0,name=stone,copies=10";
    let league =
        Folder::new().json(&format!("league rps:rounds=5 {bots} --cycles 2 --analysis nash"));
    assert!(line(&league, "paper")["score"].as_f64().unwrap() > 0.8);
    let nash = &league["analysis"]["nash"];
    assert!(column(nash, "score").iter().all(|score| score == 0.0), "{nash:#}");
    assert!(nash[0]["bot"] == "paper" && near(&nash[0]["weight"], 1.0 / 3.0), "{nash:#}");
    assert!(near(&nash[12]["weight"], 1.0 / 33.0));
}

#[test]
fn populations_need_self_play_in_the_dilemma() {
    let folder = Folder::new();
    let ran = folder.run("league ipd tft ad --analysis replicator,nash,cycles");
    assert!(ran.status == Some(2) && ran.stdout.contains("No bots beat each other"), "{ran:?}");
    assert!(ran.stderr.contains("`ad` has none; play a league with --self-play"), "{ran:?}");
    assert!(ran.stderr.contains("--analysis nash needs a zero-sum game"));

    let options = "--self-play --analysis replicator --population 2 --selection 1";
    let league = folder.json(&format!("league ipd:rounds=10 tft ad {options}"));
    let (dynamics, moran) = (&league["analysis"]["replicator"], &league["analysis"]["moran"]);
    let tft = &dynamics["bots"][0];
    assert!(tft["bot"] == "tft" && near(&tft["shares"][0], 0.5) && near(&tft["share"], 1.0));
    assert_eq!(
        tft["shares"].as_array().unwrap().len(),
        dynamics["times"].as_array().unwrap().len()
    );
    // In a population of two they only meet each other, and get 0.9 and 1.4.
    assert!(near(&moran["bots"][0]["fixation"][1], 1.0 / (1.0 + f64::exp(0.5))), "{moran:#}");
}

#[test]
fn a_bots_matches_are_listed_worst_first() {
    let folder = Folder::new();
    folder.ok("league kuhn:hands=30 random:copies=3 --cycles 20 --out out.db");
    let query = "SELECT cycle || '.' || number FROM results WHERE bot = 'random#2'
                 ORDER BY payoff, cycle, number LIMIT 7";
    let database = rusqlite::Connection::open(folder.path("out.db")).unwrap();
    let mut query = database.prepare(query).unwrap();
    let expected: Vec<String> = query.query_map([], |row| row.get(0)).unwrap().flatten().collect();
    let worst = folder.json("show out.db --matches Random#2 --limit 7");
    assert_eq!(column(&worst["matches"], "id"), expected);
    assert_eq!(worst["total"], 80);
    folder.refuses("show out.db --matches randm", "did you mean");
}

#[test]
fn a_disqualified_bots_faults_are_listed() {
    let folder = Folder::with_rogue();
    folder.ok("league rps rock paper rogue.so:does=panic,name=bad --max-faults 0 --score elo");
    assert_eq!(folder.json("show --matches bad")["matches"][0]["fault"], "panic");
}

#[test]
fn a_league_with_a_gap_is_ranked_on_the_cycles_before_it() {
    let folder = Folder::new();
    let league = "league rps:rounds=9 random:copies=4 --seed 1 --score elo";
    folder.ok(&format!("{league} --cycles 6 --out out.db"));
    let database = rusqlite::Connection::open(folder.path("out.db")).unwrap();
    let without = |matches: &str| {
        database.execute(&format!("DELETE FROM seats WHERE {matches}"), []).unwrap();
        folder.json("show out.db")
    };
    let gapped = without("cycle = 4 AND number = 2");
    assert_eq!(gapped["standings"], folder.json(&format!("{league} --cycles 3"))["standings"]);
    assert_eq!([&gapped["matches"], &gapped["stored"]], [36, 71]);

    // The first and the last match of a cycle have no bot in common.
    let split = without("number NOT IN (1, 12)");
    assert!(column(&split["standings"], "low").iter().all(Value::is_null), "{split:#}");
    assert_eq!(column(&split["standings"], "group").iter().filter(|group| **group == 2).count(), 2);
    assert!(folder.ok("show out.db").stdout.contains("have met different opponents"));
    assert!(column(&without("true")["standings"], "score").iter().all(Value::is_null));
}

#[test]
fn a_gauntlet_is_rated_and_a_shard_claims_no_interval() {
    let folder = Folder::new();
    let league = "league rps:rounds=9 random:copies=4 --seed 1 --score elo";
    let gauntlet = folder.json(&format!("{league} --gauntlet random --out gauntlet.db"));
    assert!(column(&gauntlet["standings"], "low").iter().all(Value::is_f64), "{gauntlet:#}");
    folder.refuses("show gauntlet.db --analysis nash", "`random#2` has none against `random#3`");

    let shard = folder.json(&format!("{league} --shard 2/3 --out shard.db"));
    assert!(shard["standings"][0]["score"].is_f64() && shard["standings"][0]["low"].is_null());
    assert!(folder.ok("show shard.db").stdout.contains("Shard 2/3 alone: 80 matches of 240"));
}
