//! The tables against exact cases from another implementation, and against the whole tree.

use arena_algorithms::prediction::Context;
use arena_games::{Family, catalog};
use arena_sdk::matrix::Matrix;
use arena_sdk::{Rng, Seat};
use serde_json::Value;

use super::*;
use crate::memory::Key;

/// The first seat's planner, and its memories after `history`.
fn after(
    game: &str,
    (keys, length, gamma): (&[Key], usize, f64),
    lookahead: Lookahead,
    history: &[Round],
) -> (Planner, Vec<Memory>) {
    let rules = Matrix::decode("matrix", catalog::build(game, 2).unwrap().rules()).unwrap();
    let [side, other] = [0, 1].map(|seat| rules.side(Seat::new(seat)));
    let memories = keys.iter().map(|&key| {
        let mut memory = Memory::new(key, side, length, gamma).unwrap();
        history.iter().for_each(|&round| memory.record(round));
        memory
    });
    (Planner::new(side, other, lookahead, Motives::default()), memories.collect())
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], margin: f64) {
    assert_eq!(found.len(), expected.len());
    let near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < margin);
    assert!(near, "{found:?} is not {expected:?}");
}

#[test]
fn reproduces_the_exact_cases() {
    let cases: Vec<Value> =
        serde_json::from_str(include_str!("../../tests/data/vectors.json")).unwrap();
    assert_eq!(cases.len(), 5);
    for case in cases {
        let numbers = |key| serde_json::from_value::<Vec<f64>>(case[key].clone()).unwrap();
        let number = |key| case[key].as_f64().unwrap();
        let (game, letters) = if numbers("payoff").len() == 9 {
            ("rps", "RPS")
        } else {
            ("ipd:payoffs=thesis", "CD")
        };
        let moves = |key| {
            case[key].as_str().unwrap().chars().map(|it| Move::new(letters.find(it).unwrap()))
        };
        let pairs = moves("own").zip(moves("opponent"));
        let history: Vec<Round> = pairs.map(|(mine, theirs)| Round { mine, theirs }).collect();
        let model = (&[Key::Mine, Key::Theirs][..], number("s") as usize, number("gamma"));
        let lookahead = Lookahead::Rounds(number("lookahead") as usize);
        let (mut planner, memories) = after(game, model, lookahead, &history);
        let Level { outer, inner, .. } = planner.level(&memories, 0);
        let odds: Vec<f64> = outer.odds.iter().zip(inner.odds).map(|(a, b)| a + b).collect();
        assert_near(&odds, &numbers("probabilities"), 1e-11);
        assert_near(&planner.move_values(&memories), &numbers("action_values"), 1e-11);
    }
}

const TWO_BY_THREE: &str =
    "matrix:moves=a/b,payoffs=4/-1/0/1/2/-3,second-moves=x/y/z,second-payoffs=0/1/2/3/4/5";

/// The values of my two moves in [`TWO_BY_THREE`], by visiting every leaf.
fn by_tree(memories: &[Memory], contexts: &[Context], depth: usize) -> [f64; 2] {
    let mut values = [0.0; 2];
    for (cell, payoff) in [4.0, -1.0, 0.0, 1.0, 2.0, -3.0].into_iter().enumerate() {
        let round = Round { mine: Move::new(cell / 3), theirs: Move::new(cell % 3) };
        let (mut chance, mut sequels) = (0.0, Vec::new());
        for (memory, &context) in memories.iter().zip(contexts) {
            let mut odds = [0.0; 3];
            memory.density.predict(context, &mut odds);
            chance += odds[cell % 3] / memories.len() as f64;
            sequels.push(memory.density.shape().push(context, memory.symbol(round)));
        }
        let [a, b] = if depth == 0 { [0.0; 2] } else { by_tree(memories, &sequels, depth - 1) };
        values[cell / 3] += chance * (payoff + a.max(b));
    }
    values
}

#[test]
fn tables_equal_the_tree_in_a_game_that_is_not_square() {
    let mut rng = Rng::new(1);
    let mut round = || Round { mine: Move::new(rng.below(2)), theirs: Move::new(rng.below(3)) };
    let history: Vec<Round> = (0..40).map(|_| round()).collect();
    for keys in [&[Key::Mine, Key::Theirs][..], &[Key::Both]] {
        for depth in 0..=4 {
            let lookahead = Lookahead::Rounds(depth);
            let (mut planner, memories) = after(TWO_BY_THREE, (keys, 2, 3.0), lookahead, &history);
            let contexts: Vec<_> = memories.iter().map(|it| it.density.context()).collect();
            let expected = by_tree(&memories, &contexts, depth);
            assert_near(&planner.move_values(&memories), &expected, 1e-11);
        }
    }
}

#[test]
fn an_unbounded_plan_prices_a_defection_against_tit_for_tat() {
    let mine = [0, 0, 0, 1, 0, 1, 1, 0, 0, 1, 1, 1, 0, 0].map(Move::new);
    let history: Vec<Round> =
        mine.windows(2).map(|pair| Round { mine: pair[1], theirs: pair[0] }).collect();
    let (mut planner, memories) =
        after("ipd", (&[Key::Both], 1, 100.0), Lookahead::Unbounded, &history);
    planner.move_values(&memories);
    let values = planner.move_values(&memories);
    // It gains T - R now, and loses R - S next round on the way back to cooperation.
    assert_near(&[values[1] - values[0]], &[2.0 - 3.0 * DISCOUNT], 0.01);
}
