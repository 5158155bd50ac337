//! Boards that differ only in the names of their suits, and the numbering of hole cards.

use arena_games::holdem::Card;
use itertools::Itertools;

/// The pairs of different cards.
pub const HOLES: usize = 52 * 51 / 2;

/// A number below [`HOLES`] for two different cards, in either order.
#[inline]
pub fn hole_index([a, b]: [Card; 2]) -> usize {
    pair_index(a.index(), b.index())
}

#[inline]
fn pair_index(a: usize, b: usize) -> usize {
    a.max(b) * (a.max(b) - 1) / 2 + a.min(b)
}

/// The cards that are not in `seen`.
pub(super) fn unseen(seen: &[Card]) -> impl Iterator<Item = Card> + Clone {
    Card::all().filter(|card| !seen.contains(card))
}

/// The hole cards that are possible with `board`.
pub fn holes(board: &[Card]) -> impl Iterator<Item = [Card; 2]> {
    unseen(board).array_combinations()
}

/// The ranks in each suit, as bits, from the greatest such number to the least.
type Pattern = [u16; 4];

/// One board of each pattern: 1,755 flops, or 16,432 boards at the turn.
pub(super) struct Boards(Vec<Pattern>);

/// Where a board is in a table with [`HOLES`] entries for each of the [`Boards`].
#[derive(Clone, Copy)]
pub(super) struct Row {
    start: usize,
    /// What each suit is called there.
    suits: [usize; 4],
}

impl Row {
    /// The entry of `hole`, with its suits renamed as the board's are.
    #[inline]
    pub(super) fn entry(self, hole: [Card; 2]) -> usize {
        let [a, b] = hole.map(|card| 4 * card.rank() + self.suits[card.suit()]);
        self.start + pair_index(a, b)
    }
}

impl Boards {
    pub(super) fn of_size<const SIZE: usize>() -> Self {
        let boards = Card::all().array_combinations::<SIZE>();
        Self(boards.map(|board| rename(&board).0).sorted_unstable().dedup().collect())
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn board(&self, index: usize) -> Vec<Card> {
        Card::all().filter(|card| self.0[index][card.suit()] >> card.rank() & 1 == 1).collect()
    }

    /// `board` must have the size of these.
    pub(super) fn row(&self, board: &[Card]) -> Row {
        let (pattern, suits) = rename(board);
        Row { start: HOLES * self.0.partition_point(|other| *other < pattern), suits }
    }
}

fn rename(board: &[Card]) -> (Pattern, [usize; 4]) {
    let mut ranks = Pattern::default();
    board.iter().for_each(|card| ranks[card.suit()] |= 1 << card.rank());
    let (mut order, mut suits) = ([0, 1, 2, 3], [0; 4]);
    order.sort_by_key(|&suit| std::cmp::Reverse(ranks[suit]));
    (0..4).for_each(|place| suits[order[place]] = place);
    (order.map(|suit| ranks[suit]), suits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_are_as_many_patterns_as_are_published() {
        // Waugh (2013), "A fast and optimal hand isomorphism algorithm", counts them too.
        assert_eq!([Boards::of_size::<3>().len(), Boards::of_size::<4>().len()], [1755, 16_432]);
    }
}
