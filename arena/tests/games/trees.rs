//! `arena solve`, and leagues of tree games and Gambit files.

use crate::support::{Folder, line, pair, repository};
use serde_json::{Value, json};

/// Shapley's game, in which learning goes round in circles.
const SHAPLEY: &str = r#"NFG 1 R "" { "" "" } { 3 3 } 0 0 0 1 2 0 1 0 0 0 0 1 0 1 1 0 0 0"#;
/// Piccione and Rubinstein's driver, who cannot tell the two exits apart.
const DRIVER: &str = r#"EFG 2 R "" { "Driver" }
    p "" 1 1 "" { "exit" "on" } 0 t "" 0 p "" 1 1 0 t "" 1 "" { 4 } t "" 2 "" { 1 }"#;
/// Whoever differs from both others wins.
const ODD_ONE_OUT: &str = r#"NFG 1 R "" { "A" "B" "C" } { 2 2 2 }
    { { "" 1 0 0 } { "" 0 1 0 } { "" 0 0 1 } } 0 1 2 3 3 2 1 0"#;

#[track_caller]
fn assert_near(found: &Value, expected: f64, margin: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() <= margin, "{found} is not {expected}");
}

fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|item| &item[field]).collect()
}

#[test]
fn finds_the_value_of_each_poker_game() {
    let folder = Folder::new();
    for (game, value, sets) in [
        ("kuhn", -1.0 / 18.0, 12),
        ("kuhn-raise", -1.0 / 18.0, 18),
        ("kuhn-raise --method dcfr", -1.0 / 18.0, 18),
        ("leduc", -0.085606424, 936),
    ] {
        let solved = folder.json(&format!("solve {game}"));
        assert_near(&solved["value"][0], value, 1e-4);
        assert_near(&solved["value"][1], -value, 1e-4);
        assert_near(&solved["exploitability"], 0.0, 5e-5);
        assert_eq!(solved["equilibrium"], true);
        assert_eq!(solved["strategy"].as_array().unwrap().len(), sets);
    }
}

#[test]
fn converges_as_openspiel_does() {
    let folder = Folder::new();
    // OpenSpiel 2.0.2, after 100 and 1000 iterations.
    for (game, method, figures) in [
        ("kuhn", "cfr", [0.00822597732, 0.000937616647]),
        ("kuhn", "cfr+", [0.0011944041, 0.0000873653225]),
        ("leduc", "cfr", [0.095716353, 0.0118178103]),
        ("leduc", "cfr+", [0.013415995, 0.000257151616]),
    ] {
        for (iterations, expected) in [100, 1000].into_iter().zip(figures) {
            let solved =
                folder.json(&format!("solve {game} --method {method} --iterations {iterations}"));
            assert_near(&solved["exploitability"], expected, expected * 1e-7);
            assert_eq!(solved["equilibrium"], false);
        }
    }
    // Its discounted CFR, which is written in Python.
    let discounted = folder.json("solve kuhn --method dcfr --iterations 100");
    assert_near(&discounted["exploitability"], 0.001666341970, 1e-10);
}

#[test]
fn assesses_the_tables_of_the_thesis() {
    let folder = Folder::new();
    folder.copy(&repository().join("plugins/cfr/thesis-tables.toml"), "tables.toml");
    let assessed = folder.json("solve kuhn-raise --policy tables.toml");
    assert_near(&assessed["exploitability"], 71.0 / 24000.0, 1e-12);
    assert_near(&assessed["value"][0], -0.053882, 1e-6);
    let table = folder.ok("solve kuhn-raise --policy tables.toml").stdout;
    assert!(table.contains(" 2pb   |     - |     - | 0.450 | 0.550 | 0.000\n"), "{table}");
}

#[test]
fn a_saved_policy_plays_as_the_trained_one() {
    let folder = Folder::new();
    folder.ok("solve kuhn --iterations 5 --save p.toml");
    folder.ok("solve kuhn --iterations 50 --save p.toml");
    let league = |bot| folder.json(&format!("league kuhn:probes=999 {bot},name=x random --seed 1"));
    assert_eq!(league("cfr:policy=p.toml"), league("cfr:iterations=50"));
    assert_eq!(league("policy:file=p.toml"), league("cfr:iterations=50"));
    folder.refuses("league leduc cfr:policy=p.toml random", "is for `kuhn`, not `leduc`");
}

#[test]
fn any_names_survive_in_a_policy_and_stay_text() {
    let folder = Folder::new();
    let game = "EFG 2 R \"a\\\"b\" { \"x.y\" } p \"\" 1 1 \"=1\\\\\" { \"\x1b[2J'\" \"<ç>\" } 0";
    folder.write("odd.efg", format!("{game} t \"\" 0 t \"\" 1 \"\" {{ 3 }}"));
    assert!(!folder.ok("solve odd.efg --save p.toml").stdout.contains('\x1b'));
    assert_eq!(folder.json("solve odd.efg --policy p.toml")["value"], json!([3.0]));
    assert!(folder.ok("solve odd.efg --format csv").stdout.ends_with("x.y,'=1\\,<ç>,1\n"));
    assert!(folder.ok("solve odd.efg --format markdown").stdout.contains("&lt;ç&gt;"));
}

#[test]
fn solves_the_small_games_of_the_thesis() {
    let folder = Folder::with_examples();
    let solved = folder.json("solve examples/games/no-saddle.nfg");
    assert_eq!(each(&solved["maximin"], "pure_value"), [-1.0, 0.0]);
    assert_near(&solved["value"][0], -0.4, 1e-9);
    assert_near(&solved["exploitability"], 0.0, 1e-9);
    assert_eq!(solved["pure_equilibria"], json!([]));
    assert_near(
        &folder.json("solve examples/games/no-saddle.nfg --method cfr+")["value"][0],
        -0.4,
        1e-4,
    );

    let solved = folder.json("solve examples/games/coordination.nfg");
    let meetings = [&json!([["left"], ["left"]]), &json!([["right"], ["right"]])];
    assert_eq!(each(&solved["pure_equilibria"], "actions"), meetings);
    assert_eq!(each(&solved["mixed_equilibria"], "payoffs").len(), 1);
    assert_near(&solved["mixed_equilibria"][0]["strategies"][1]["left"], 0.5, 1e-12);

    let solved = folder.json("solve examples/games/threat.efg");
    let perfect = [&json!({"A": 1.0, "B": 0.0}), &json!({"L": 0.0, "R": 1.0})];
    assert_eq!(each(&solved["strategy"], "actions"), perfect);
    let nash = [&json!([["A"], ["R"]]), &json!([["B"], ["L"]])];
    assert_eq!(each(&solved["pure_equilibria"], "actions"), nash);
    assert_eq!(solved["value"], json!([2.0, 1.0]));
}

#[test]
fn finds_every_extreme_equilibrium() {
    let folder = Folder::new();
    let counts = |game: &str| {
        let solved = folder.json(&format!("solve matrix:{game}"));
        ["pure_equilibria", "mixed_equilibria"].map(|kind| solved[kind].as_array().unwrap().len())
    };
    // Matching on any of the 15 non-empty sets of moves is an equilibrium.
    assert_eq!(counts("moves=a/b/c/d,payoffs=1/0/0/0/0/1/0/0/0/0/1/0/0/0/0/1"), [4, 11]);
    // The entrant stays out if it is fought half the time or more, so the supports differ in size.
    let entry = "moves=out/in,payoffs=0/0/-1/1,second-moves=fight/yield,second-payoffs=2/-1/2/1";
    assert_eq!(counts(entry), [2, 1]);
    let mixed = &folder.json(&format!("solve matrix:{entry}"))["mixed_equilibria"][0];
    assert_near(&mixed["strategies"][0]["out"], 1.0, 0.0);
    assert_near(&mixed["strategies"][1]["fight"], 0.5, 1e-12);
}

#[test]
fn finds_an_equilibrium_of_a_game_too_large_to_search() {
    // Hide and seek in 40 places. Place k costs the hider k, so it is searched in proportion to 1/k.
    let cell = |at: usize| {
        if at.is_multiple_of(41) { format!("1 -{} ", 1 + at / 41) } else { "0 0 ".into() }
    };
    let cells: String = (0..1600).map(cell).collect();
    let folder = Folder::new();
    folder.write("seek.nfg", format!(r#"NFG 1 R "" {{ "" "" }} {{ 40 40 }} {cells}"#));
    let solved = folder.json("solve seek.nfg");
    let [seeker, hider] = [0, 1].map(|seat| &solved["mixed_equilibria"][0]["strategies"][seat]);
    let harmonic: f64 = (1..=40).map(|place| 1.0 / f64::from(place)).sum();
    assert_near(&seeker["4"], 0.25 / harmonic, 1e-9);
    assert_near(&hider["4"], 0.025, 1e-9);
    assert!(solved["notes"].to_string().contains("too large to search in full"));
}

#[test]
fn backward_induction_weighs_chance_and_admits_ties() {
    let folder = Folder::new();
    let gamble = r#"EFG 2 R "" { "" } p "" 1 1 "" { "keep" "gamble" } 0 t "" 1 "" { 1 }
        c "" 1 "" { "" 1/5 "" 4/5 } 0 t "" 2 "" { PRIZE } t "" 0"#;
    for (prize, value, note) in
        [("4", 1.0, "the only"), ("5", 1.0, "other"), ("10", 2.0, "the only")]
    {
        folder.write("gamble.efg", gamble.replace("PRIZE", prize));
        let solved = folder.json("solve gamble.efg");
        assert_near(&solved["value"][0], value, 1e-12);
        assert!(solved["notes"][0].as_str().unwrap().contains(note), "{solved}");
    }
}

#[test]
fn says_where_cfr_promises_nothing() {
    let folder = Folder::new();
    for (name, contents, obstacle, is_equilibrium) in [
        ("shapley.nfg", SHAPLEY, "general-sum payoffs", false),
        ("driver.efg", DRIVER, "imperfect recall", false),
        ("odd.nfg", ODD_ONE_OUT, "more than two players", true),
    ] {
        folder.write(name, contents);
        let solved = folder.json(&format!("solve {name} --method cfr --iterations 1000"));
        let note = solved["notes"][0].as_str().unwrap();
        assert!(note.contains("promises nothing") && note.contains(obstacle), "{note}");
        assert_eq!(solved["equilibrium"], is_equilibrium, "{name}");
        assert_eq!(solved["exploitability"], Value::Null);
    }
}

#[test]
fn bad_requests_are_refused() {
    let folder = Folder::new();
    folder.write("driver.efg", DRIVER);
    folder.write("cut.efg", &DRIVER[..DRIVER.len() - 1]);
    for (arguments, reason) in [
        ("solve cut.efg", "cut.efg: line 2, column 82: expected `}`"),
        ("league cut.efg", "cut.efg: line 2, column 82: expected `}`"),
        ("solve kuhn --method exact", "trees of perfect information"),
        ("solve rps --method exact --iterations 5", "are for CFR"),
        ("solve kuhn --iterations 0", "--iterations"),
        ("solve kuhn --tolerance -1", "a number above 0"),
        ("solve rps --save p.toml", "policy files are for trees"),
        ("solve kuhn --save driver.efg", "not overwritten"),
        ("solve kuhn --save nowhere/p.toml", "its folder does not exist"),
        ("league driver.efg exploiter random", "perfect recall"),
    ] {
        folder.refuses(arguments, reason);
    }
}

#[test]
fn a_league_shows_exploitability_beside_the_score() {
    let league = Folder::new().json("league kuhn:probes=200000 --cycles 2 --seed 1");
    assert_near(&line(&league, "always-bet")["exploitability"], 1.0 / 3.0, 1e-9);
    // OpenSpiel's figure for uniform play. Four standard deviations are under 0.01.
    assert_near(&line(&league, "random")["exploitability"], 0.458333, 0.01);
    assert_near(&line(&league, "cfr")["exploitability"], 0.0, 0.01);
    // Both reach every showdown, so on the same cards they come out exactly even.
    assert_near(&pair(&league, "always-bet", "always-call")["score"], 0.0, 1e-12);
}

#[test]
fn game_files_are_played_by_any_number() {
    let folder = Folder::with_examples();
    folder.write("odd.nfg", ODD_ONE_OUT);
    folder.write("driver.efg", DRIVER);
    let play = |game: &str| folder.json(&format!("league {game} --cycles 2 --seed 1"));

    let chicken = play("examples/games/chicken.nfg constant:move=straight,name=bold ac");
    assert_eq!(pair(&chicken, "bold", "ac")["score"], 1.0);
    // Each margin is over four standard deviations.
    assert_near(&line(&play("odd.nfg:rounds=1000 random:copies=3"), "random")["score"], 0.25, 0.03);
    assert_near(&line(&play("driver.efg:hands=5000 random"), "random")["score"], 1.25, 0.07);
    let auction = play("examples/games/auction.efg:hands=2000 cfr:copies=2");
    assert_near(&line(&auction, "cfr")["score"], 0.875, 0.04);
    let inspection = play("examples/games/inspection.efg:hands=2000 cfr:copies=2");
    assert_near(&line(&inspection, "cfr")["exploitability"], 0.0, 0.02);
}

#[test]
fn a_person_sees_only_their_own_card() {
    let ran = Folder::new().type_into("play kuhn:hands=1 always-bet human --seed 1", "fold\n");
    assert!(ran.stdout.contains("human holds") && ran.stdout.contains("fold, call"), "{ran:?}");
    assert!(!ran.stdout.contains("always-bet holds"), "{ran:?}");
}
