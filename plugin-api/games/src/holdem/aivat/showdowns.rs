//! How one hand fares against each of many, over the cards to come.

use arena_core::Rng;

use crate::holdem::run_outs::{EVERY_DEAL, each_deal};
use crate::holdem::strength::{SharedCards, bits, unseen};
use crate::holdem::{Card, Cards};

/// A win counts 2 and a tie 1.
pub(super) struct Showdowns {
    pub(super) board: Cards,
    /// By the other hand, what the one has won and what it could have.
    pub(super) totals: Vec<[u32; 2]>,
    /// After the flop, by the other hand and a card: what it has won where that card was dealt.
    pub(super) by_card: Vec<[u8; 52]>,
}

/// How many of `cards` are of each suit, in a byte each.
fn suits(cards: &[Card]) -> u32 {
    cards.iter().map(|card| 1 << (8 * card.suit())).sum()
}

/// Whether one of those bytes is 5 or more.
fn has_flush(suits: u32) -> bool {
    (suits + 0x0303_0303) & 0x0808_0808 != 0
}

impl Showdowns {
    /// Of `own` against those `holes` that have `weights`. Before the flop, so many `boards` are sampled.
    pub(super) fn new(
        (own, holes): (Cards, &[Cards]),
        weights: &[f64],
        board: Cards,
        boards: u64,
        rng: &mut Rng,
    ) -> Self {
        let held = holes.iter().zip(0..).filter(|it| weights[it.1] > 0.0);
        let held = Vec::from_iter(held.map(|(hole, hand)| {
            (hand, bits(hole), suits(hole), 13 * hole[0].rank() + hole[1].rank())
        }));
        let (mut totals, mut by_card) = (vec![[0; 2]; holes.len()], vec![[0; 52]; holes.len()]);
        let ((deck, count), known) = (unseen(&own, &board), SharedCards::new(&board));
        let most = if board.is_empty() { boards } else { EVERY_DEAL };
        each_deal(&deck[..count], 5 - board.len(), most, rng, |cards| {
            let (whole, dealt, on_board) =
                (known.with(cards), bits(cards), suits(&board) + suits(cards));
            let (own, counted) = (whole.value(&own), if board.is_empty() { &[] } else { cards });
            // Without a flush, hands of the same ranks are worth the same.
            let mut by_ranks = [None; Card::CLASSES];
            for &(hand, _, suits, ranks) in held.iter().filter(|it| it.1 & dealt == 0) {
                let judge = || (1 + own.cmp(&whole.value(&holes[hand])) as i8).cast_unsigned();
                let won = if has_flush(on_board + suits) {
                    judge()
                } else {
                    *by_ranks[ranks].get_or_insert_with(judge)
                };
                let [total, of] = totals[hand];
                totals[hand] = [total + u32::from(won), of + 2];
                counted.iter().for_each(|card| by_card[hand][card.index()] += won);
            }
        });
        Self { board, totals, by_card }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flush_draw_has_its_outs() {
        // Against kings, nine hearts and three aces win of 44 cards. Against a set, the hearts that pair the board do not.
        let [own, board, kings, set] =
            ["Ah3h", "Qh9h7c2s", "KsKc", "QsQc"].map(|it| it.parse::<Cards>().unwrap());
        let found = Showdowns::new((own, &[kings, set]), &[1.0; 2], board, 0, &mut Rng::new(0));
        assert_eq!(found.totals, [[2 * 12, 2 * 44], [2 * 7, 2 * 44]]);
    }
}
