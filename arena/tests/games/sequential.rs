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
