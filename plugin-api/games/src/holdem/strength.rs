//! How good a hand is: its value at a showdown, and its chances before one.

use aya_poker::base::{CARDS, Hand};
use aya_poker::{PokerHandRank, PokerRankCategory, poker_rank};

use super::Card;
use crate::Rng;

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
        Board::new(board).value(hole)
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
pub(super) struct Board(Hand);

impl Board {
    #[inline]
    pub(super) fn new(cards: &[Card]) -> Self {
        Self(Hand::new()).with(cards)
    }

    #[inline]
    fn with(mut self, cards: &[Card]) -> Self {
        cards.iter().for_each(|card| self.0.insert_unchecked(&CARDS[card.index()]));
        self
    }

    #[inline]
    pub(super) fn value(self, hole: &[Card]) -> HandValue {
        HandValue(poker_rank(&self.with(hole).0).0)
    }
}

/// The cards that are in neither list, and their number.
fn unseen(hole: &[Card], board: &[Card]) -> ([Card; 52], usize) {
    let seen = hole.iter().chain(board).fold(0_u64, |set, card| set | 1 << card.index());
    let (mut deck, mut count) = ([Card::default(); 52], 0);
    for card in Card::all().filter(|card| seen >> card.index() & 1 == 0) {
        deck[count] = card;
        count += 1;
    }
    (deck, count)
}

/// The share of all the hands that one opponent could hold that `hole` beats on `board` as it
/// stands, with a tie as half. It is exact, and ignores cards to come.
pub fn strength(hole: &[Card], board: &[Card]) -> f64 {
    let (deck, count) = unseen(hole, board);
    let board = Board::new(board);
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
    let mut dealer = Dealer { cards, count, dealt: 0 };
    let (known, hole) = (Board::new(board), [hole[0], hole[1]]);
    // By the number of opponents who tie.
    let mut unbeaten = [0_u32; super::MOST_SEATS];
    let to_come = 5 - board.len();
    for _ in 0..samples {
        dealer.dealt = 0;
        let mut bits = rng.bits();
        let full = (0..to_come).fold(known, |full, _| full.with(&[dealer.deal(&mut bits)]));
        let mine = full.value(&hole);
        let (mut is_beaten, mut ties) = (false, 0);
        for opponent in 0..opponents {
            if opponent % 2 == 1 {
                bits = rng.bits();
            }
            let theirs = full.value(&[dealer.deal(&mut bits), dealer.deal(&mut bits)]);
            is_beaten |= theirs > mine;
            ties += usize::from(theirs == mine);
        }
        unbeaten[ties] += u32::from(!is_beaten);
    }
    let chance = |count: u32| f64::from(count) / f64::from(samples.max(1));
    Equity {
        win: chance(unbeaten[0]),
        tie: chance(unbeaten[1..].iter().sum()),
        share: unbeaten
            .into_iter()
            .zip(1..)
            .map(|(count, ways)| chance(count) / f64::from(ways))
            .sum(),
    }
}

/// A deck that is shuffled as it is dealt. Any order of the cards will do to start again from.
pub(super) struct Dealer {
    cards: [Card; 52],
    count: usize,
    dealt: usize,
}

impl Dealer {
    pub(super) fn new() -> Self {
        let (cards, count) = unseen(&[], &[]);
        Self { cards, count, dealt: 0 }
    }

    /// Shuffles, and returns the top `count` cards.
    #[inline]
    pub(super) fn deal_afresh(&mut self, count: usize, rng: &mut Rng) -> &[Card] {
        self.dealt = 0;
        let mut bits = 0;
        for index in 0..count {
            if index % 4 == 0 {
                bits = rng.bits();
            }
            self.deal(&mut bits);
        }
        &self.cards[..count]
    }

    /// Uses up about six of the random `bits`. After seven cards the bias is still below 2^-24.
    #[inline]
    fn deal(&mut self, bits: &mut u64) -> Card {
        let product = u128::from(*bits) * (self.count - self.dealt) as u128;
        *bits = product as u64;
        self.cards.swap(self.dealt, self.dealt + (product >> 64) as usize);
        self.dealt += 1;
        self.cards[self.dealt - 1]
    }
}
