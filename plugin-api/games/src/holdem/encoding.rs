//! The layout of a view.

use arena_core::{Seat, Word};

use super::{Deed, Event, Street};

/// Positions in a view.
pub(super) mod field {
    pub(crate) const HAND: usize = 0;
    pub(crate) const STREET: usize = 1;
    pub(crate) const BUTTON: usize = 2;
    pub(crate) const SMALL_BLIND: usize = 3;
    pub(crate) const BIG_BLIND: usize = 4;
    pub(crate) const ANTE: usize = 5;
    pub(crate) const HOLE: usize = 6;
    pub(crate) const BOARD: usize = 7;
    pub(crate) const POT: usize = 8;
    pub(crate) const STEP: usize = 9;
    pub(crate) const CALL: usize = 10;
    pub(crate) const RAISE: [usize; 2] = [11, 12];
    pub(crate) const IS_OVER: usize = 13;
    /// The words in each player's record, which later versions may lengthen.
    pub(crate) const PLAYER_SIZE: usize = 14;
    pub(crate) const PLAYERS: usize = 15;
    pub(crate) const EVENTS: usize = 16;
    pub(crate) const COUNT: usize = 17;
}

/// Positions in a player's record.
pub(super) mod player {
    pub(crate) const STATUS: usize = 0;
    pub(crate) const STACK: usize = 1;
    pub(crate) const BET: usize = 2;
    pub(crate) const WAGER: usize = 3;
    pub(crate) const SHOWN: usize = 4;
    pub(crate) const WON: usize = 5;
    pub(crate) const BUY_INS: usize = 6;
    /// One for each deed on each street.
    const COUNTS: usize = 7;
    pub(crate) const SIZE: usize = COUNTS + 20;

    #[inline]
    pub(crate) fn count(street: super::Street, deed: super::Deed) -> usize {
        COUNTS + super::Deed::ALL.len() * street as usize + deed as usize
    }
}

impl Event {
    #[inline]
    pub(super) fn to_word(self) -> Word {
        let Self { seat, street, deed, chips } = self;
        chips << 16 | (seat.index() as Word) << 8 | (street as Word) << 4 | deed as Word
    }

    #[inline]
    pub(super) fn from_word(word: Word) -> Self {
        Self {
            seat: Seat::new((word >> 8) as usize & 0xF),
            street: Street::ALL[(word >> 4) as usize & 0x3],
            deed: Deed::ALL[(word as usize & 0xF).min(Deed::Raise as usize)],
            chips: word >> 16,
        }
    }
}
