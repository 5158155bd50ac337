//! Cards and their notation: a rank of `23456789TJQKA`, then a suit of `cdhs`.

use std::fmt::{self, Display, Write};
use std::ops::Deref;
use std::str::FromStr;

use arena_core::params::Refusal;
use arena_core::{Word, text};
use serde::{Serialize, Serializer};

const RANKS: &[u8] = b"23456789TJQKA";
const SUITS: &[u8] = b"cdhs";

/// One of the 52 cards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(u8);

impl Card {
    /// The number of starting hands that differ in more than their suits.
    pub const CLASSES: usize = 169;

    /// The whole deck, from the two of clubs to the ace of spades.
    #[inline]
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..52).map(Self)
    }

    pub(super) fn deck() -> [Self; 52] {
        std::array::from_fn(|index| Self(index as u8))
    }

    /// From 0 for a two to 12 for an ace.
    #[inline]
    pub const fn rank(self) -> usize {
        self.0 as usize / 4
    }

    /// From 0 to 3: clubs, diamonds, hearts, spades.
    #[inline]
    pub const fn suit(self) -> usize {
        self.0 as usize % 4
    }

    /// The card's position in [`Card::all`].
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Which of the [`Card::CLASSES`] starting hands this card makes with `other`.
    #[inline]
    pub fn class_with(self, other: Self) -> usize {
        let (high, low) = (self.rank().max(other.rank()), self.rank().min(other.rank()));
        if self.suit() == other.suit() { 13 * high + low } else { 13 * low + high }
    }

    fn parse([rank, suit]: [u8; 2]) -> Option<Self> {
        let rank = RANKS.iter().position(|known| known.eq_ignore_ascii_case(&rank))?;
        let suit = SUITS.iter().position(|known| known.eq_ignore_ascii_case(&suit))?;
        Some(Self((4 * rank + suit) as u8))
    }
}

impl Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Only a damaged view holds a card past the aces.
        f.write_char(RANKS.get(self.rank()).map_or('?', |&rank| rank.into()))?;
        f.write_char(SUITS[self.suit()].into())
    }
}

/// Up to seven different cards, in order. It is a slice of [`Card`], and is written `AsKd`, or with
/// `{:#}` as `As Kd`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C, align(8))]
pub struct Cards {
    cards: [Card; 7],
    len: u8,
}

impl Cards {
    /// These cards and one more.
    ///
    /// # Panics
    /// If there are seven already.
    #[inline]
    pub fn with(mut self, card: Card) -> Self {
        debug_assert!(!self.contains(&card));
        self.cards[usize::from(self.len)] = card;
        self.len += 1;
        self
    }

    #[inline]
    pub(super) fn of(cards: &[Card]) -> Self {
        let bytes = cards.iter().rfold(0, |word, card| word << 8 | Word::from(card.0));
        Self::from_word(bytes | (cards.len() as Word) << 56)
    }

    /// The first `count`, of which there must be as many.
    #[inline]
    pub(super) fn take(self, count: usize) -> Self {
        Self::from_word(self.to_word() & ((1 << (8 * count)) - 1) | (count as Word) << 56)
    }

    /// A byte for each card from the lowest, and their number in the highest.
    #[inline]
    pub(super) fn to_word(self) -> Word {
        let [a, b, c, d, e, f, g] = self.cards.map(|card| card.0);
        Word::from_le_bytes([a, b, c, d, e, f, g, self.len])
    }

    #[inline]
    pub(super) fn from_word(word: Word) -> Self {
        let [cards @ .., len] = word.to_le_bytes();
        Self { cards: cards.map(Card), len: len.min(7) }
    }
}

impl Deref for Cards {
    type Target = [Card];

    #[inline]
    fn deref(&self) -> &[Card] {
        &self.cards[..usize::from(self.len)]
    }
}

impl Display for Cards {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.iter().map(Card::to_string).collect();
        f.pad(&names.join(if f.alternate() { " " } else { "" }))
    }
}

impl Serialize for Cards {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(Card::to_string))
    }
}

impl FromStr for Cards {
    type Err = Refusal;

    fn from_str(typed: &str) -> Result<Self, Refusal> {
        let refuse = |why| Refusal::new(format!("`{}` {why}", text::excerpt(typed)));
        let letters: Vec<u8> = typed.bytes().filter(|letter| *letter != b' ').collect();
        let (pairs, []) = letters.as_chunks() else {
            return Err(refuse("is not a list of cards, such as AsKd"));
        };
        pairs.iter().try_fold(Self::default(), |cards, &pair| match Card::parse(pair) {
            None => Err(refuse("is not a list of cards, such as AsKd")),
            Some(card) if cards.contains(&card) => Err(refuse("has a card twice")),
            Some(_) if cards.len() == 7 => Err(refuse("has more than seven cards")),
            Some(card) => Ok(cards.with(card)),
        })
    }
}
