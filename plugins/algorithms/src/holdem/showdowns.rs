//! Real hands, as the re-solver needs them.

use arena_games::holdem::{Card, HandValue};

use super::suits::{holes, unseen};
use crate::solving::resolving::Hands;

/// The [`holes`] of a `board` of four or five cards, in their order.
pub fn hands_on(board: &[Card]) -> Hands {
    let all = Vec::from_iter(holes(board));
    let cards = all.iter().map(|hole| hole.map(|card| card.index() as u8)).collect();
    let rank = |whole: &[Card]| {
        let possible = all.iter().zip(0..).filter(|(hole, _)| !hole.contains(&whole[4]));
        possible.map(|(hole, hand)| (HandValue::of(hole, whole), hand)).collect()
    };
    match board.len() {
        5 => Hands::new(cards, [rank(board)].into_iter(), 1),
        // Two hands hold four of the cards.
        _ => Hands::new(cards, unseen(board).map(|river| rank(&[board, &[river]].concat())), 44),
    }
}
