//! Jogo da Onça from the command line: perft, play, leagues with two sides, and the bots' strength.

use crate::support::{Folder, line, pair};
use serde_json::Value;

const ALMOST_TRAPPED: &str = ".d.d.....d..d...ddd...d..dd.j.d d";

/// The wins, losses and matches of `jaguar` in that seat against `dogs`.
fn record(league: &Value, jaguar: &str, dogs: &str) -> [u64; 3] {
    let side = &pair(league, jaguar, dogs)["sides"][0];
    assert_eq!(side["side"], "jaguar");
    ["wins", "losses", "matches"].map(|key| side[key].as_u64().unwrap())
}

#[test]
fn perft_prints_the_count_alone() {
    let folder = Folder::new();
    let count = |options: &str| folder.ok(&format!("perft onca {options}")).stdout;
    assert_eq!(count("--depth 0"), "1\n");
    assert_eq!(count("--depth 6"), "138595\n");
    assert_eq!(count(&format!("--position '{ALMOST_TRAPPED}' --depth 5")), "45824\n");
    assert_eq!(count("--depth 1 --divide"), "c3-b4 1\nc3-c4 1\nc3-d4 1\n3\n");
    assert!(count("--depth 4 --divide").ends_with("\n2005\n"));
}

#[test]
fn bad_input_is_named() {
    let folder = Folder::new();
    folder.refuses("perft onca --depth 1 --position 'ddj j'", "`ddj j` is not a position");
    folder.refuses("perft onca --depth 21", "21 is not in 0..=20");
    folder.refuses("perft ipd --depth 1", "not of ipd");
    folder.refuses("perft onca:plies=3 --depth 1", "not settings");
    folder.refuses("league onca:position=ddj", "`position`: `ddj` is not a position");
    folder.refuses("league 'onca:position=ddddddddd...j.................. d'", "won by the jaguar");
    folder.refuses("play onca fc1 fo1", "fc1");
}

#[test]
fn a_person_sees_the_board_and_is_told_the_legal_moves() {
    let game = format!("play 'onca:position={ALMOST_TRAPPED}' random human");
    let shown = Folder::new().type_into(&game, "c6-a7\nC6 C7\n").stdout;
    let unwrapped = shown.split_whitespace().collect::<Vec<_>>().join(" ");
    let refusal = format!("`c6-a7` is not legal in `{ALMOST_TRAPPED}`; the legal moves are b1-a1,");
    assert!(unwrapped.contains(&refusal), "{shown}");
    for expected in [
        "7   J-------.-------d",
        "1. human (dogs): c6-c7",
        "7   J-------d-------d",
        "The jaguar is trapped: human wins.",
    ] {
        assert!(shown.contains(expected), "{expected}: {shown}");
    }
}

#[test]
fn both_seat_orders_share_an_opening_and_each_cycle_has_its_own() {
    let folder = Folder::new();
    let opening = |rest: &str| {
        let shown = folder.ok(&format!("play onca:plies=1 {rest} --seed 1")).stdout;
        shown.lines().find(|line| line.starts_with("Random opening")).unwrap().to_owned()
    };
    assert_eq!(opening("random minimax"), opening("minimax random"));
    assert_ne!(opening("random minimax"), opening("random minimax --cycle 2"));
}

#[test]
fn a_league_seats_each_bot_on_the_sides_that_it_plays() {
    let league =
        Folder::new().json("league onca:plies=10 random f_o1 f_c1 fc2 --cycles 3 --seed 1");
    let matches = |bot| [0, 1].map(|side| line(&league, bot)["sides"][side]["matches"].as_u64());
    assert_eq!(matches("random"), [Some(6), Some(3)]);
    assert_eq!(matches("f_o1"), [Some(9), Some(0)]);
    assert_eq!(matches("f_c1"), [Some(0), Some(6)]);
}

/// The expected rates are those of a separately written program. Margins are four standard errors.
#[test]
fn short_games_end_as_in_another_implementation() {
    let folder = Folder::new();
    for (bots, jaguar, games, expected) in [
        ("random --self-play", "random", 10_000, 0.073),
        ("random fo1:depth=5,name=fo1", "fo1", 400, 0.553),
    ] {
        let game = "onca:plies=25,opening=0,repetition=false";
        let league = folder.json(&format!("league {game} {bots} --cycles {games} --seed 1"));
        let [wins, _, matches] = record(&league, jaguar, "random").map(|count| count as f64);
        let margin = 4.0 * f64::sqrt(expected * (1.0 - expected) / matches);
        assert!((wins / matches - expected).abs() < margin, "{bots}: {wins} of {matches}");
    }
}

#[test]
fn the_files_for_table_2_hold_its_ten_pairings() {
    let folder = Folder::with_examples();
    for depth in [5, 6] {
        let league =
            folder.json(&format!("league examples/onca/table2-depth{depth}.toml --cycles 1"));
        assert_eq!(league["matches"], 10);
        assert_eq!(record(&league, "fo1", "fc4")[2], 1);
    }
}

#[test]
fn mcts_beats_random_dogs_sooner_than_chance_does() {
    // A random jaguar wins 7% of such games.
    let league =
        Folder::new().json("league onca:plies=25,opening=0 mcts random --cycles 10 --seed 1");
    let ([wins, ..], [lost, ..]) =
        (record(&league, "mcts", "random"), record(&league, "random", "mcts"));
    assert!(wins >= 5 && lost == 0, "{league:#}");
}

#[test]
fn every_searcher_takes_a_win_in_one() {
    let folder = Folder::new();
    for bot in ["minimax:depth=1", "mcts", "hunter"] {
        for (position, bots, ending) in [
            (ALMOST_TRAPPED, format!("random {bot}"), "is trapped"),
            ("d.d.d....dd.d...d.d..dj..ddd.d. j", format!("{bot} random"), "captured five"),
        ] {
            let shown =
                folder.ok(&format!("play 'onca:plies=1,position={position}' {bots} --seed 1"));
            assert!(shown.stdout.contains(ending), "{bot}: {}", shown.stdout);
        }
    }
}

#[test]
fn hunter_traps_the_depth_6_jaguar() {
    let league = Folder::new().json("league onca:opening=0 hunter fo1 --cycles 5 --seed 1");
    assert_eq!(record(&league, "fo1", "hunter"), [0, 5, 5]);
}

/// It wins about 98% of these games, and would then fall under 18 of 20 with a chance below 1%.
#[test]
fn hunter_beats_dogs_that_avoid_every_capture_in_their_sight() {
    let bots = "hunter:nodes=2000 fc1:depth=4";
    let league = Folder::new().json(&format!("league onca:opening=0 {bots} --cycles 20 --seed 1"));
    let [wins, losses, _] = record(&league, "hunter:nodes=2000", "fc1:depth=4");
    assert!(wins >= 18 && losses == 0, "{wins} wins, {losses} losses");
}

/// The margin is three standard errors of the difference of two counts of 100 games, at the worst.
#[test]
#[ignore = "takes many seconds"]
fn the_search_for_snares_wins_more_short_games() {
    let wins = |hunter: &str| {
        let command =
            format!("league onca:opening=0,plies=200 {hunter} fc1:depth=4 --cycles 100 --seed 1");
        record(&Folder::new().json(&command), hunter, "fc1:depth=4")[0]
    };
    let (with, without) = (wins("hunter:nodes=200"), wins("hunter:nodes=200,snare-nodes=0"));
    assert!(with > without + 21, "{with} wins with it, {without} without");
}

#[test]
fn searchers_repeat_their_games_and_play_on_the_smallest_budget() {
    let folder = Folder::new();
    let bots = "hunter:nodes=1,snare-nodes=0 hunter:nodes=500 mcts:playouts=1 minimax:depth=1";
    let run =
        |jobs| folder.json(&format!("league onca:plies=60 {bots} --cycles 2 --seed 1 -j {jobs}"));
    let league = run(1);
    assert_eq!(league, run(2));
    assert!(league["standings"].as_array().unwrap().iter().all(|line| line["faults"] == 0));
}
