//! `arena solve --method logit`, and the check at each information set.

use crate::support::Folder;
use serde_json::{Value, json};

fn folder() -> Folder {
    let folder = Folder::with_examples();
    folder.write("off-path.efg", include_str!("../fixtures/games/off-path.efg"));
    folder.write("three-pennies.nfg", include_str!("../fixtures/games/three-pennies.nfg"));
    folder
}

fn column(solved: &Value, key: &str) -> Value {
    solved["strategy"].as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[track_caller]
fn assert_near(figure: &Value, expected: f64) {
    assert!((figure.as_f64().unwrap() - expected).abs() < 1e-6, "{figure} is not {expected}");
}

#[test]
fn logit_plays_well_off_the_path_and_cfr_says_that_it_does_not() {
    let folder = folder();
    let solved = folder.json("solve off-path.efg --method logit --beliefs");
    let actions =
        json!([{ "Out": 1.0, "In": 0.0 }, { "L": 1.0, "R": 0.0 }, { "l": 1.0, "r": 0.0 }]);
    assert_eq!((column(&solved, "actions"), &solved["sequential"]), (actions, &json!(true)));
    assert_eq!(column(&solved, "reached"), json!([true, false, false]));
    assert_eq!(solved["strategy"][1]["values"], json!({ "L": 3.0, "R": 0.0 }));
    assert_eq!(
        solved["strategy"][2]["beliefs"][0],
        json!({ "history": "In, L", "probability": 1.0 })
    );

    let by_cfr = folder.json("solve off-path.efg");
    assert_eq!((&by_cfr["equilibrium"], &by_cfr["sequential"]), (&json!(true), &json!(false)));
    assert_eq!(column(&by_cfr, "reached"), json!([true, false, false]));
}

#[test]
fn logit_takes_over_where_cfr_finds_nothing() {
    let folder = folder();
    let solved = folder.json("solve three-pennies.nfg");
    assert_eq!((&solved["method"], &solved["sequential"]), (&json!("logit"), &json!(true)));
    // Each player is then indifferent, and Gambit finds the same.
    for (row, first) in [1.0 / 3.0, 0.25, 2.0 / 3.0].into_iter().enumerate() {
        assert_near(&solved["strategy"][row]["actions"]["1"], first);
    }
    assert_eq!(folder.json("solve three-pennies.nfg --iterations 100")["method"], "cfr+");
}

#[test]
fn logit_finds_the_value_of_kuhn_poker_and_bayes_beliefs() {
    let solved = folder().json("solve kuhn --method logit --beliefs");
    assert_near(&solved["value"][0], -1.0 / 18.0);
    // The opener bluffs a third as often as it bets the king, so a queen that faces a bet is ahead one time in four.
    let rows = solved["strategy"].as_array().unwrap();
    let queen = rows.iter().find(|row| row["set"] == "2b").unwrap();
    assert_near(&queen["beliefs"][0]["probability"], 0.25);
    assert_near(&queen["values"]["call"], -1.0);
}

/// The game of `large-payoffs.nfg`, with each player's payoffs from 0 to 8 given to `paid`.
fn three_players(paid: impl Fn(usize, f64) -> f64) -> String {
    let (heading, rows) =
        include_str!("../fixtures/games/large-payoffs.nfg").split_once('\n').unwrap();
    let payoffs = rows.split_whitespace().map(|payoff| payoff.parse::<f64>().unwrap() / 1e5);
    let payoffs = payoffs.enumerate().map(|(index, payoff)| paid(index % 3, payoff).to_string());
    format!("{heading}\n{}", Vec::from_iter(payoffs).join(" "))
}

#[test]
fn logit_finds_the_same_equilibrium_in_any_units() {
    let folder = Folder::new();
    let solve = |paid: &dyn Fn(usize, f64) -> f64| {
        folder.write("game.nfg", three_players(paid));
        let solved = folder.json("solve game.nfg --method logit");
        assert_eq!([&solved["equilibrium"], &solved["sequential"]], [true; 2], "{solved:#}");
        solved
    };
    let plain = solve(&|_, payoff| payoff);
    for scaled in [
        solve(&|_, payoff| payoff * 1e5),
        solve(&|_, payoff| payoff * 1e8),
        solve(&|_, payoff| payoff * 1e-12),
        solve(&|_, payoff| payoff + 9e8),
        solve(&|seat, payoff| payoff - 4e8 * seat as f64),
    ] {
        for row in 0..3 {
            let share = plain["strategy"][row]["actions"]["1"].as_f64().unwrap();
            assert_near(&scaled["strategy"][row]["actions"]["1"], share);
        }
    }
    assert!(solve(&|_, payoff| payoff * 1e5)["nash_conv"].as_f64().unwrap() <= 1e-4);
    solve(&|seat, payoff| if seat == 0 { payoff * 1e8 } else { payoff });
}

#[test]
fn one_huge_penalty_does_not_hide_the_other_payoffs_from_logit() {
    let folder = Folder::new();
    // Without its first action, the first player mixes 1 to 2, and the second 1 to 3.
    let payoffs = "-1e9 0  3 0  0 1  -1e9 0  0 2  1 0";
    folder.write("game.nfg", format!("NFG 1 R \"\" {{ \"A\" \"B\" }} {{ 3 2 }} {payoffs}"));
    let solved = folder.json("solve game.nfg --method logit --tolerance 1e-7");
    assert_near(&solved["strategy"][0]["actions"]["2"], 1.0 / 3.0);
    assert_near(&solved["strategy"][1]["actions"]["1"], 0.25);
}

/// Games on which a path is easily lost: it turns back at a high precision, or its beliefs vanish.
#[test]
fn logit_follows_hard_paths_to_their_end() {
    let folder = Folder::new();
    folder.write("turn.nfg", include_str!("../fixtures/games/late-turn.nfg"));
    folder.write("beliefs.efg", include_str!("../fixtures/games/faint-beliefs.efg"));
    for game in ["turn.nfg", "beliefs.efg"] {
        assert_eq!(
            folder.json(&format!("solve {game} --method logit"))["sequential"],
            true,
            "{game}"
        );
    }
}

#[test]
fn a_matrix_game_that_is_solved_exactly_has_beliefs_too() {
    let folder = folder();
    // In chicken each swerves nine times in ten, so that both actions are worth -0.1.
    let row = &folder.json("solve examples/games/chicken.nfg --beliefs")["strategy"][1];
    assert_near(&row["beliefs"][0]["probability"], 0.9);
    assert_near(&row["values"]["straight"], -0.1);
    // The dilemma has only the pure equilibrium in which both defect.
    let row = &folder.json("solve ipd --beliefs")["strategy"][1];
    assert_eq!(row["values"], json!({ "cooperate": 0.0, "defect": 1.0 }));
    assert_near(
        &folder.json("solve rps --beliefs")["strategy"][1]["beliefs"][2]["probability"],
        1.0 / 3.0,
    );
    assert!(folder.ok("solve rps --beliefs").stdout.contains("Beliefs of"));
}

#[test]
fn logit_refuses_a_large_game() {
    folder().refuses("solve leduc --method logit", "up to 600 actions");
}
