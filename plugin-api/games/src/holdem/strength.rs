//! How good a hand is: its value at a showdown, and its chances before one.

use arena_core::Rng;
use aya_poker::base::{CARDS, Hand};
use aya_poker::{PokerHandRank, PokerRankCategory, poker_rank};

use super::{Card, MOST_SEATS};

/// The kinds of hand, from the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the names are the game's own")]
pub enum Category {
    HighCard,
    Pair,
    TwoPair,
    ThreeOfAKind,
    Straight,
    Flush,
    FullHouse,
    FourOfAKind,
    StraightFlush,
}

impl std::fmt::Display for Category {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::HighCard => "high card",
            Self::Pair => "a pair",
            Self::TwoPair => "two pair",
            Self::ThreeOfAKind => "three of a kind",
            Self::Straight => "a straight",
            Self::Flush => "a flush",
            Self::FullHouse => "a full house",
            Self::FourOfAKind => "four of a kind",
            Self::StraightFlush => "a straight flush",
        })
    }
}

/// The worth of the best five cards. Greater wins, and equals split.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HandValue(u16);

impl HandValue {
    /// Evaluates up to seven different cards, in two parts.
    #[inline]
    pub fn of(hole: &[Card], board: &[Card]) -> Self {
        SharedCards::new(board).value(hole)
    }

    /// A number that is ordered as the values are, for bots in other languages.
    #[doc(hidden)]
    pub fn number(self) -> u32 {
        (self.category() as u32) << 16 | u32::from(self.0)
    }

    #[cfg(feature = "host")]
    #[inline]
    pub(super) fn order(self) -> u32 {
        self.0.into()
    }

    /// The kind of hand.
    pub fn category(self) -> Category {
        use PokerRankCategory as Theirs;
        match PokerHandRank(self.0).rank_category() {
            Theirs::Pair => Category::Pair,
            Theirs::TwoPair => Category::TwoPair,
            Theirs::ThreeOfAKind => Category::ThreeOfAKind,
            Theirs::Straight => Category::Straight,
            Theirs::Flush => Category::Flush,
            Theirs::FullHouse => Category::FullHouse,
            Theirs::FourOfAKind => Category::FourOfAKind,
            Theirs::StraightFlush | Theirs::RoyalFlush => Category::StraightFlush,
            Theirs::HighCard | Theirs::Ineligible => Category::HighCard,
        }
    }
}

/// Shared cards, summed once for all the hands that use them.
#[derive(Clone, Copy)]
pub(super) struct SharedCards(Hand);

impl SharedCards {
    #[inline]
    pub(super) fn new(cards: &[Card]) -> Self {
        Self(Hand::new()).with(cards)
    }

    #[inline]
    pub(super) fn with(mut self, cards: &[Card]) -> Self {
        cards.iter().for_each(|card| self.0.insert_unchecked(&CARDS[card.index()]));
        self
    }

    #[inline(always)]
    pub(super) fn value(self, hole: &[Card]) -> HandValue {
        HandValue(poker_rank(&self.with(hole).0).0)
    }
}

/// The set of `cards`, as bits.
#[inline]
pub(super) fn bits(cards: &[Card]) -> u64 {
    cards.iter().fold(0, |set, card| set | 1 << card.index())
}

/// The cards that are in neither list, and their number.
pub(super) fn unseen(hole: &[Card], board: &[Card]) -> ([Card; 52], usize) {
    let seen = bits(hole) | bits(board);
    let (mut deck, mut count) = ([Card::default(); 52], 0);
    for card in Card::all().filter(|card| seen >> card.index() & 1 == 0) {
        deck[count] = card;
        count += 1;
    }
    (deck, count)
}

/// A card of `deck` that is not yet among the [`bits`] of `dealt`. Drawing again after a repeat is
/// quicker than shuffling, as few cards are dealt.
#[inline]
pub(super) fn draw(deck: &[Card], dealt: &mut u64, rng: &mut Rng) -> Card {
    loop {
        let card = *rng.pick(deck);
        if *dealt & bits(&[card]) == 0 {
            *dealt |= bits(&[card]);
            return card;
        }
    }
}

/// The share of all the hands that one opponent could hold that `hole` beats on `board` as it
/// stands, with a tie as half. It is exact, and ignores cards to come.
pub fn strength(hole: &[Card], board: &[Card]) -> f64 {
    let (deck, count) = unseen(hole, board);
    let board = SharedCards::new(board);
    let mine = board.value(hole);
    let mut halves = 0;
    for (index, &first) in deck[..count].iter().enumerate() {
        let board = board.with(&[first]);
        for &second in &deck[..index] {
            let theirs = board.value(&[second]);
            halves += u32::from(mine > theirs) + u32::from(mine >= theirs);
        }
    }
    f64::from(halves) / (count * (count - 1)) as f64
}

/// The chances of a hand at a showdown.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Equity {
    /// Of beating every opponent.
    pub win: f64,
    /// Of sharing the best hand.
    pub tie: f64,
    /// The expected share of the pot.
    pub share: f64,
}

/// Estimates the [`Equity`] of two `hole` cards from `samples` random completions of `board`, each
/// with a random hand for each of up to 9 `opponents`.
pub fn equity(
    hole: &[Card],
    board: &[Card],
    opponents: usize,
    samples: u32,
    rng: &mut Rng,
) -> Equity {
    let (cards, count) = unseen(hole, board);
    let (known, hole, to_come) = (SharedCards::new(board), [hole[0], hole[1]], 5 - board.len());
    let (mut wins, mut unbeaten, mut share) = (0, 0, 0.0);
    for _ in 0..samples {
        let mut dealt = 0;
        let mut deal = || draw(&cards[..count], &mut dealt, rng);
        let full = (0..to_come).fold(known, |full, _| full.with(&[deal()]));
        let mine = full.value(&hole);
        let (mut is_unbeaten, mut ties) = (true, 0);
        for _ in 0..opponents.min(MOST_SEATS - 1) {
            let theirs = full.value(&[deal(), deal()]);
            is_unbeaten &= theirs <= mine;
            ties += u32::from(theirs == mine);
        }
        wins += u32::from(is_unbeaten & (ties == 0));
        unbeaten += u32::from(is_unbeaten);
        share += f64::from(is_unbeaten) / f64::from(1 + ties);
    }
    let samples = f64::from(samples.max(1));
    Equity {
        win: f64::from(wins) / samples,
        tie: f64::from(unbeaten - wins) / samples,
        share: share / samples,
    }
}
