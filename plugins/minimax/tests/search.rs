//! The searcher against plain minimax, and against values from another implementation.

use std::collections::HashMap;

use arena_minimax::{Searcher, Utility};
use arena_sdk::Rng;
use arena_sdk::onca::{Position, Side};

const UTILITIES: [Utility; 4] =
    [Utility::Captures, Utility::Contact, Utility::Pack, Utility::Mobility];

/// The dogs' value, from every line of play.
fn plain(utility: Utility, position: Position, depth: u32) -> i32 {
    let values = position.moves().map(|each| plain(utility, position.after(each), depth - 1));
    match (position.winner(), position.turn()) {
        (Some(Side::Dogs), _) => 1000,
        (Some(Side::Jaguar), _) => -1000,
        _ if depth == 0 => utility.for_dogs(position),
        (None, Side::Dogs) => values.max().unwrap(),
        (None, Side::Jaguar) => values.min().unwrap(),
    }
}

fn searched(utility: Utility, position: Position, depth: u32) -> i32 {
    let value = Searcher::new(utility).value(position, depth);
    if position.turn() == Side::Dogs { value } else { -value }
}

/// Every fifth position of some random games, their ends, and a jaguar one move from its trap.
fn positions() -> Vec<Position> {
    let mut rng = Rng::new(1);
    let mut positions = vec![".d.d.....d..d...ddd...d..dd.j.d d".parse().unwrap()];
    for _ in 0..6 {
        let game = std::iter::successors(Some(Position::START), |position| {
            let moves: Vec<_> = position.moves().collect();
            (!moves.is_empty()).then(|| position.after(*rng.pick(&moves)))
        });
        positions.extend(Vec::from_iter(game).into_iter().rev().step_by(5));
    }
    positions
}

#[test]
fn the_start_has_the_reference_values() {
    let expected = [
        [0, 0, 0, 0, 0, 0, 0],
        [500, 0, 100, 0, 100, 0, 50],
        [999, 670, 760, 347, 356, 225, 234],
        [-300, -600, -500, -700, -600, -600, -600],
    ];
    for (utility, values) in UTILITIES.into_iter().zip(expected) {
        let found = [0, 1, 2, 3, 4, 5, 6].map(|depth| searched(utility, Position::START, depth));
        assert_eq!(found, values, "{utility}");
    }
}

#[test]
fn alpha_beta_gives_the_values_and_moves_of_plain_minimax() {
    let mut rng = Rng::new(2);
    for position in positions() {
        for (utility, depth) in UTILITIES.into_iter().flat_map(|u| (0..=4).map(move |d| (u, d))) {
            let value = plain(utility, position, depth);
            assert_eq!(searched(utility, position, depth), value, "{position} {utility} {depth}");
            if depth > 0 && position.winner().is_none() {
                let chosen = Searcher::new(utility).choose(position, depth, &mut rng);
                assert_eq!(plain(utility, position.after(chosen), depth - 1), value, "{position}");
            }
        }
    }
}

#[test]
fn equal_moves_are_equally_likely() {
    let (mut searcher, mut rng) = (Searcher::new(Utility::Captures), Rng::new(3));
    let mut counts = HashMap::new();
    for _ in 0..3000 {
        *counts.entry(searcher.choose(Position::START, 2, &mut rng)).or_insert(0_i32) += 1;
    }
    // Four standard deviations are 103.
    assert!(counts.len() == 3 && counts.values().all(|n| (n - 1000).abs() < 103), "{counts:?}");
}
