//! What the bots win from one another, and the policy files that they read.

use arena_algorithms::solving::{Evaluation, SequenceForm, policy_file};
use arena_games::catalog;
use arena_sdk::Family;
use arena_sdk::testing::Table;
use arena_sdk::tree::Tree;

const SAVED: &str = include_str!("data/kuhn-v1.toml");

fn table(game: &str, bots: [&str; 2]) -> Table {
    Table::new(&[&arena_cfr::ARENA_PLUGIN], game, &bots).unwrap()
}

/// What `bot` wins per hand over both seats, in this many matches of 1000 hands in each.
fn winnings(game: &str, bot: &str, opponent: &str, matches: u64) -> f64 {
    let mut tables = [table(game, [bot, opponent]), table(game, [opponent, bot])];
    let both = |seed| tables[0].play(seed).payoffs[0] + tables[1].play(seed).payoffs[1];
    (0..matches).map(both).sum::<f64>() / (2 * matches) as f64
}

fn tree(game: &str) -> Tree {
    Tree::decode(Tree::NAME, catalog::build(game, 2).unwrap().rules()).unwrap()
}

#[test]
fn the_baselines_do_as_they_are_named() {
    let hand = table("leduc:hands=1", ["always-call", "always-bet"]).transcript(1);
    assert_eq!(hand, [vec!["check", "call", "check", "call"], vec!["bet", "bet"]]);
    let hand = table("kuhn-raise:hands=1", ["always-bet"; 2]).transcript(1);
    assert_eq!(hand, [vec!["bet", "call"], vec!["raise"]]);
}

#[test]
fn cfr_and_the_thesis_tables_earn_the_value() {
    for (bot, value) in [("cfr", -1.0 / 18.0), ("thesis-tables", -0.053882)] {
        let earned = table("kuhn-raise:hands=400000", [bot; 2]).play(1).payoffs[0];
        // Four standard deviations are 0.009.
        assert!((earned - value).abs() < 0.009, "{bot}: {earned}");
    }
}

#[test]
fn the_exploiter_takes_more_than_cfr_from_weak_players() {
    // Each lead is more than four standard deviations of the difference.
    for (game, training, matches, lead) in
        [("kuhn", "", 15, 0.08), ("kuhn-raise", "", 15, 0.08), ("leduc", ":iterations=200", 8, 0.4)]
    {
        for weak in ["always-bet", "always-call"] {
            let [exploiter, cfr] = ["exploiter", "cfr"]
                .map(|bot| winnings(game, &format!("{bot}{training}"), weak, matches));
            assert!(exploiter > cfr + lead, "{game}, {weak}: {exploiter} and {cfr}");
        }
    }
}

#[test]
fn without_evidence_the_exploiter_plays_exactly_as_cfr() {
    for (game, cfr) in [("kuhn", "cfr"), ("leduc", "cfr:iterations=200")] {
        let exploiter = cfr.replace("cfr", "exploiter");
        let (mut wary, mut plain) =
            (table(game, [&exploiter; 2].map(String::as_str)), table(game, [cfr; 2]));
        assert!((0..10).all(|seed| wary.transcript(seed) == plain.transcript(seed)), "{game}");
    }
}

#[test]
fn a_policy_saved_in_version_1_still_opens() {
    let kuhn = tree("kuhn");
    let policy = policy_file::read(&kuhn, SAVED).unwrap();
    let evaluation = Evaluation::of(&SequenceForm::new(&kuhn), &policy);
    assert!((evaluation.values[0] + 1.0 / 18.0).abs() < 1e-4 && evaluation.nash_conv < 1e-4);
    assert_eq!(policy_file::write(&kuhn, &policy), SAVED);
}

#[test]
fn a_wrong_policy_is_refused_with_the_reason() {
    let tables = include_str!("../thesis-tables.toml");
    let edited = |right, wrong| ("kuhn-raise", tables.replacen(right, wrong, 1));
    for ((game, text), reason) in [
        (("leduc", SAVED.to_owned()), "the policy is for `kuhn`, not `leduc`"),
        (("kuhn", SAVED.replace("print = \"", "print = \"0")), "other moves, chances or payoffs"),
        (edited("version = 1", "version = 2\nnews = 1"), "has version 2"),
        (edited("version = 1", ""), "missing field `version`"),
        (edited("2 = { check = 1 }", ""), "no row for the information set `2` of `first`"),
        (edited("2 = {", "4 = {"), "line 7, column 1: `first` has no information set `4`"),
        (edited("check = 1 ", "call = 1 "), "line 7, column 7: unknown action `call`"),
        (edited("check = 1 ", "check = 0.9 "), "line 7, column 1: the probabilities add up to 0.9"),
        (edited("check = 1 ", "check = nan "), "line 7, column 15: a probability must lie from 0"),
        (edited("check = 1 ", "check = 1/3 "), "line 7, column 15"),
        (edited("y.second", "y.third"), "unknown player `third`; expected first, second"),
    ] {
        let refusal = policy_file::read(&tree(game), &text).unwrap_err().to_string();
        assert!(refusal.contains(reason), "{refusal}");
    }
}
