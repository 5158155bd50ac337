//! `arena duel`: verdicts, exit statuses and repeatability.

use crate::support::{Folder, built, pair};
use serde_json::{Value, json};

/// The exit status and the JSON.
fn duel(folder: &Folder, arguments: &str) -> (i32, Value) {
    let ran = folder.run(&format!("duel {arguments} --seed 1 --format json"));
    (ran.status.unwrap(), serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}")))
}

fn figure(duel: &Value, key: &str) -> f64 {
    duel[key].as_f64().unwrap_or_else(|| panic!("no {key} in {duel:#}"))
}

#[test]
fn each_verdict_has_its_exit_status() {
    let folder = Folder::new();
    for (arguments, verdict, status) in [
        ("paper biased:weights=2/1/1", "better", 0),
        ("biased:weights=2/1/1 paper", "worse", 3),
        ("random random --margin 0.1", "equal", 4),
        ("random random --margin 0.1 --accept better,equal", "equal", 0),
        ("random random --cycles 40", "undecided", 5),
        ("paper rock --accept equal", "better", 6),
    ] {
        let (found, report) = duel(&folder, &format!("rps:rounds=50 {arguments}"));
        assert_eq!((found, report["verdict"].as_str()), (status, Some(verdict)), "{arguments}");
    }
}

#[test]
fn the_interval_holds_the_true_difference_for_any_jobs() {
    let folder = Folder::new();
    // Paper wins half of the throws and loses a quarter: 0.25 for it, and -0.25 for its rival.
    let run = |jobs| duel(&folder, &format!("rps:rounds=5 paper biased:weights=2/1/1 -j {jobs}")).1;
    let report = run(1);
    assert!((figure(&report, "low")..figure(&report, "high")).contains(&0.5), "{report:#}");
    assert_eq!([run(2), run(7)], [report.clone(), report]);
}

#[test]
fn an_undecided_duel_says_which_way_it_leans() {
    let folder = Folder::new();
    for (bots, leans, words) in [
        ("paper rock", json!("better"), "Undecided: paper leans stronger than rock."),
        ("rock paper", json!("worse"), "Undecided: rock leans weaker than paper."),
        ("rock rock", json!(null), "Undecided: rock leans neither way"),
    ] {
        let arguments = format!("rps:rounds=3 {bots} --cycles 3");
        let (status, report) = duel(&folder, &arguments);
        assert_eq!((status, &report["leans"]), (5, &leans));
        assert!(folder.run(&format!("duel {arguments}")).stdout.starts_with(words), "{bots}");
    }
    assert_eq!(duel(&folder, "rps:rounds=3 paper rock").1["leans"], json!(null));
}

/// In 1% of its matches it only cooperates, and otherwise it defects a little more often than `random`.
/// Against `ac` both have a mean of 4.
const COLLAPSING: &str = r#"#include "arena.h"
    static arena_action act(arena_player *me, arena_words words, arena_legal legal) {
        int *mood = me->state;
        if (!*mood) *mood = arena_random_unit(&me->rng) < 0.01 ? 1 : 2;
        return *mood == 2 && arena_random_unit(&me->rng) < 0.5 / 0.99 ? ARENA_DEFECT : ARENA_COOPERATE;
    }
    static const arena_bot bots[] = {{.name = "moody", .games = "ipd", .state_size = sizeof(int), .act = act}};
    ARENA_EXPORT("1", bots)"#;

#[test]
#[ignore = "takes many seconds"]
fn a_bot_that_seldom_collapses_fools_only_the_mixture_which_says_that_it_is_approximate() {
    let folder = Folder::new();
    folder.compile("libcollapse.so", COLLAPSING, &[]);
    let equals =
        "duel ipd:rounds=10000 ./libcollapse.so random --against ac --cycles 60 --trust --seed 2";
    let usual = folder.run(equals).stdout;
    assert!(usual.starts_with("Undecided") && !usual.contains("approximate"), "{usual}");
    let quick = folder.run(&format!("{equals} --method mixture")).stdout;
    assert!(quick.starts_with("Better") && quick.contains("verdict is approximate"), "{quick}");
}

#[test]
fn every_kind_of_result_is_bet_on_unless_the_mixture_is_asked_for() {
    let folder = Folder::new();
    for (arguments, method) in [
        ("ipd tft ad", "betting"),
        ("tactics random random", "betting"),
        ("holdem:mode=cash,hands=2 call raise --score adjusted", "betting"),
        ("ipd tft ad --method Bernstein", "betting"),
        ("ipd tft ad --method mixture", "mixture"),
    ] {
        let (_, report) = duel(&folder, &format!("{arguments} --cycles 2"));
        assert_eq!(report["method"], method);
        assert_eq!(report["approximate"], method == "mixture");
    }
}

#[test]
fn a_duel_plays_the_matches_of_a_league() {
    let folder = Folder::new();
    let (_, report) = duel(&folder, "kuhn:hands=20 random random --cycles 5");
    let league = folder.json("league kuhn:hands=20 random random --cycles 5 --seed 1");
    let score = figure(pair(&league, "random", "random#2"), "score");
    assert!(score != 0.0 && (figure(&report, "difference") - 2.0 * score).abs() < 1e-12);
}

#[test]
fn play_without_chance_repeats_and_common_opponents_reverse_the_dilemma() {
    let folder = Folder::new();
    // In 10 rounds tit-for-tat gets 9 and the defector 14. Against a grudger they get 30 and 14.
    let (status, report) = duel(&folder, "ipd:rounds=10 tft ad");
    assert_eq!((status, &report["exact"]), (3, &true.into()));
    assert!((figure(&report, "difference") + 0.5).abs() < 1e-12);
    let (status, report) = duel(&folder, "ipd:rounds=10 tft ad --against grudger");
    assert!(status == 0 && (figure(&report, "difference") - 1.6).abs() < 1e-12, "{report:#}");
}

#[test]
fn games_are_rated_and_tables_are_shared() {
    let folder = Folder::new();
    let (status, report) = duel(&folder, "onca:plies=80 hunter:nodes=200 random");
    assert!(status == 0 && report["score"] == "elo" && figure(&report, "low") > 0.0, "{report:#}");
    // Bots that play alike meet the same cards in the same seats, so all luck cancels.
    let (_, report) = duel(&folder, "holdem:mode=cash,hands=10,seats=3 call call --cycles 5");
    assert_eq!((figure(&report, "difference"), figure(&report, "matches")), (0.0, 10.0));
}

#[test]
fn bots_of_one_side_need_a_common_opponent() {
    let folder = Folder::new();
    let bots = "onca:plies=30 fo1:depth=3 fo1:depth=1";
    folder.refuses(&format!("duel {bots}"), "--against BOT");
    folder.refuses(&format!("duel {bots} --against fo1"), "no side on which both bots can meet");
    assert_eq!(duel(&folder, &format!("{bots} --against random --cycles 3")).1["matches"], 6);
}

#[test]
fn two_builds_of_one_bot_meet() {
    let folder = Folder::new();
    let library = std::fs::read(built("examples/librogue.so")).unwrap();
    folder.write("old/rogue.so", &library);
    folder.write("new/rogue.so", [&library[..], b"another build"].concat());
    let ran = folder.run("duel rps:rounds=3 new/rogue.so old/rogue.so --margin 0.5");
    assert!(ran.stderr.contains("rogue is new/rogue.so, and rogue#2 is old/rogue.so"), "{ran:?}");
    assert!(ran.status == Some(4) && ran.stdout.starts_with("Equal: rogue is within"), "{ran:?}");
}

#[test]
fn too_many_faults_lose_the_duel_unless_both_have_them() {
    let folder = Folder::with_rogue();
    let broken = "rogue.so:does=panic,name=broken";
    for (bots, status) in [(format!("{broken} {broken}"), 5), (format!("rock {broken}"), 0)] {
        let (found, report) = duel(&folder, &format!("rps {bots} --max-faults 3"));
        assert_eq!((found, &report["disqualified"]), (status, &"broken".into()));
        assert_eq!(report["rival_faults"], 4);
    }
}

#[test]
fn bad_input_is_named() {
    let folder = Folder::new();
    folder.refuses("duel rps rock:copies=2 paper", "is 2 bots, not one");
    folder.refuses("duel rps rock paper --margin nan", "expected a number");
    folder.refuses("duel rps rock paper --confidence 0.95", "expected 50 to");
    folder.refuses("duel rps rock paper --against rock --score elo", "compares payoffs");
}

#[test]
fn a_league_is_not_taken_for_a_duel() {
    let folder = Folder::new();
    folder.ok("league kuhn:hands=1 random always-bet --cycles 50 --out l.db");
    folder.refuses("duel kuhn:hands=1 random always-bet --cycles 2 --out l.db", "holds a league");
    assert_eq!(folder.json("show l.db")["cycles"], 50);
}
