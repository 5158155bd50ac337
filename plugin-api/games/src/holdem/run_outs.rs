//! Goes through the cards that may come.

use arena_core::Rng;

use super::Card;
use super::strength::draw;

/// More than there are ways to deal two cards.
pub(super) const EVERY_DEAL: u64 = 2000;

/// Shows `visit` each way to deal `count` cards of `deck`, if those are at most two cards and `most`
/// ways. Otherwise it shows `most` random deals.
pub(super) fn each_deal(
    deck: &[Card],
    count: usize,
    most: u64,
    rng: &mut Rng,
    mut visit: impl FnMut(&[Card]),
) {
    let size = deck.len() as u64;
    match count {
        0 => visit(&[]),
        1 if size <= most => deck.iter().for_each(|&card| visit(&[card])),
        2 if size * (size - 1) / 2 <= most => {
            for (index, &first) in deck.iter().enumerate() {
                deck[..index].iter().for_each(|&second| visit(&[first, second]));
            }
        }
        _ => {
            let mut cards = [Card::default(); 5];
            for _ in 0..most {
                let mut dealt = 0;
                cards[..count].fill_with(|| draw(deck, &mut dealt, rng));
                visit(&cards[..count]);
            }
        }
    }
}
