//! A hand as a point: how strong it may be after the next card, from the worst case to the best.
//!
//! The distance between two such points is the earth mover's distance (of order 2) between the two
//! distributions. It tells a draw from a middling made hand, although their means are alike.

use arena_games::holdem::{Card, HandValue, strength};

use super::suits::{HOLES, hole_index, holes, unseen};

const QUANTILES: usize = 8;

pub(super) type Point = [f32; QUANTILES];

/// Twice the hands that an opponent can hold at the river.
const HALVES: f32 = 45.0 * 44.0;

/// From the hands beaten, with a tie as one half and a win as two. The top of the scale is
/// stretched, since large pots are decided there.
fn worth(halves: u16) -> f32 {
    let share = f32::from(halves) / HALVES;
    let fourth_power = (share * share) * (share * share);
    (share + fourth_power * fourth_power) / 2.0
}

/// The mean of each eighth of `worths`, in rising order.
pub(super) fn quantiles(worths: &mut [f32]) -> Point {
    worths.sort_unstable_by_key(|worth| worth.to_bits());
    std::array::from_fn(|part| {
        let part = &worths[part * worths.len() / QUANTILES..(part + 1) * worths.len() / QUANTILES];
        part.iter().sum::<f32>() / part.len() as f32
    })
}

pub(super) fn mean(point: &Point) -> f32 {
    point.iter().sum::<f32>() / QUANTILES as f32
}

fn river_worth(hole: [Card; 2], board: &[Card]) -> f32 {
    worth((strength(&hole, board) * f64::from(HALVES)).round() as u16)
}

pub(super) fn at_river(hole: [Card; 2], board: &[Card]) -> Point {
    [river_worth(hole, board); QUANTILES]
}

pub(super) fn at_turn(hole: [Card; 2], board: &[Card]) -> Point {
    let rivers = unseen(board).filter(|river| !hole.contains(river));
    let worths = rivers.map(|river| river_worth(hole, &[board, &[river]].concat()));
    quantiles(&mut Vec::from_iter(worths))
}

/// [`at_river`] for all [`holes`], in their order.
pub(super) fn all_at_river(board: &[Card]) -> Vec<Point> {
    let halves = all_halves(board);
    holes(board).map(|hole| [worth(halves[hole_index(hole)]); QUANTILES]).collect()
}

/// [`at_turn`] for all [`holes`], in their order, in the time that it takes for five of them.
pub(super) fn all_at_turn(board: &[Card]) -> Vec<Point> {
    let rivers = unseen(board).map(|river| (river, all_halves(&[board, &[river]].concat())));
    let (rivers, mut worths) = (Vec::from_iter(rivers), Vec::new());
    let point = |hole: [Card; 2]| {
        let possible = rivers.iter().filter(|(river, _)| !hole.contains(river));
        worths.clear();
        worths.extend(possible.map(|(_, halves)| worth(halves[hole_index(hole)])));
        quantiles(&mut worths)
    };
    holes(board).map(point).collect()
}

/// What each hand beats on a whole board, by [`hole_index`]. It goes up through the hands in the
/// order of their values, and takes off those that share a card.
fn all_halves(board: &[Card]) -> [u16; HOLES] {
    let board: &[Card; 5] = board.try_into().expect("the board is whole");
    let mut hands = Vec::from_iter(holes(board).map(|hole| (HandValue::of(&hole, board), hole)));
    hands.sort_unstable_by_key(|&(value, _)| value);
    let (mut halves, mut passed, mut passed_with) = ([0; HOLES], 0, [0_u16; 52]);
    for equals in hands.chunk_by(|a, b| a.0 == b.0) {
        for &(_, hole @ [a, b]) in equals {
            halves[hole_index(hole)] = passed - passed_with[a.index()] - passed_with[b.index()];
        }
        passed += equals.len() as u16;
        equals.iter().flat_map(|(_, hole)| hole).for_each(|card| passed_with[card.index()] += 1);
        // The hand itself is taken off twice.
        for &(_, hole @ [a, b]) in equals {
            halves[hole_index(hole)] +=
                passed + 1 - passed_with[a.index()] - passed_with[b.index()];
        }
    }
    halves
}

#[cfg(test)]
mod tests {
    use arena_games::holdem::Cards;

    use super::*;

    #[test]
    fn all_hands_at_once_are_as_each_alone() {
        for board in ["AsKsQsJs", "7h7d2c9h"].map(|board| board.parse::<Cards>().unwrap()) {
            for (hole, point) in holes(&board).zip(all_at_turn(&board)).step_by(13) {
                assert_eq!(point, at_turn(hole, &board));
            }
            let board = board.with("Ts".parse::<Cards>().unwrap()[0]);
            for (hole, point) in holes(&board).zip(all_at_river(&board)).step_by(13) {
                assert_eq!(point, at_river(hole, &board));
            }
        }
    }

    #[test]
    fn a_draw_spreads_wider_than_a_pair() {
        let board: Cards = "Kh9h4c2s".parse().unwrap();
        let [draw, pair] = ["7h6h", "5d5c"].map(|hole| {
            let hole: Cards = hole.parse().unwrap();
            at_turn([hole[0], hole[1]], &board)
        });
        assert!(draw[0] < pair[0] && draw[QUANTILES - 1] > pair[QUANTILES - 1]);
    }
}
