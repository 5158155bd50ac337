//! No-limit Texas hold'em for 2 to 10 seats, as a tournament or a cash game.

#[cfg(feature = "host")]
mod aivat;
#[cfg(feature = "host")]
mod betting;
mod cards;
#[cfg(feature = "host")]
mod counters;
mod encoding;
#[cfg(feature = "host")]
mod explain;
mod json;
#[cfg(feature = "host")]
mod local_response;
#[cfg(feature = "host")]
mod luck;
#[cfg(feature = "host")]
mod money;
#[cfg(feature = "host")]
mod narrate;
#[cfg(feature = "host")]
mod notation;
mod options;
#[doc(hidden)]
#[cfg(feature = "host")]
pub mod phh;
#[cfg(feature = "host")]
mod play;
#[cfg(feature = "host")]
mod pots;
#[cfg(feature = "host")]
mod questions;
mod rules;
#[cfg(feature = "host")]
mod run_outs;
#[cfg(feature = "host")]
mod scene;
#[cfg(feature = "host")]
mod settings;
mod strength;
#[cfg(feature = "host")]
mod tensors;
mod view;
#[cfg(feature = "host")]
mod view_writer;

pub use cards::{Card, Cards};
pub use rules::{Blinds, Holdem, Mode};
#[cfg(feature = "host")]
pub(crate) use settings::GAMES;
pub use strength::{Category, Equity, HandValue, equity, strength};
pub use view::{Event, Player, Status, View};

use std::fmt;

use arena_core::{Action, Word};
use serde::Serialize;

/// An amount of chips.
pub type Chips = u64;

const MOST_SEATS: usize = 10;

/// One value for each seat. Those past the table's size are unused.
type BySeat<T> = [T; MOST_SEATS];

/// A round of betting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Street {
    /// Before any board card.
    Preflop,
    /// With three.
    Flop,
    /// With four.
    Turn,
    /// With five.
    River,
}

impl Street {
    /// The streets, in order.
    pub const ALL: [Self; 4] = [Self::Preflop, Self::Flop, Self::Turn, Self::River];

    #[inline]
    fn next(self) -> Option<Self> {
        Self::ALL.get(self as usize + 1).copied()
    }

    #[inline]
    fn board_size(self) -> usize {
        [0, 3, 4, 5][self as usize]
    }
}

/// What an action turned out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Deed {
    /// Gave up the hand.
    Fold,
    /// Stayed in for nothing.
    Check,
    /// Paid to stay in.
    Call,
    /// Made the first bet of a street after the flop.
    Bet,
    /// Raised a bet or the big blind.
    Raise,
}

impl Deed {
    /// Every deed, from the most passive.
    pub const ALL: [Self; 5] = [Self::Fold, Self::Check, Self::Call, Self::Bet, Self::Raise];
}

/// A bot's answer. One that the rules do not allow is repaired as by [`View::amount`], and counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Play {
    /// Give up the hand. With nothing to call, it is repaired to a check.
    Fold,
    /// Check or call.
    Call,
    /// Bet or raise to this total for the street.
    RaiseTo(Chips),
}

impl Play {
    const FIRST_RAISE: Word = 2;
    /// Far more than any table holds, and small enough to add to.
    const LARGEST_TOTAL: Chips = 1 << 53;

    #[inline]
    fn decode(action: Action) -> Option<Self> {
        match action.0.checked_sub(Self::FIRST_RAISE) {
            Some(total) => (total <= Self::LARGEST_TOTAL).then_some(Self::RaiseTo(total)),
            None => Some(if action.0 == 0 { Self::Fold } else { Self::Call }),
        }
    }
}

impl fmt::Display for Play {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fold => write!(f, "fold"),
            Self::Call => write!(f, "call"),
            Self::RaiseTo(total) => write!(f, "raise {total}"),
        }
    }
}

impl From<Play> for Action {
    #[inline]
    fn from(play: Play) -> Self {
        Self(match play {
            Play::Fold => 0,
            Play::Call => 1,
            Play::RaiseTo(total) => Play::FIRST_RAISE + total.min(Play::LARGEST_TOTAL),
        })
    }
}

/// A set of seats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Seats(u32);

impl Seats {
    #[inline]
    fn contains(self, seat: usize) -> bool {
        self.0 >> seat & 1 == 1
    }

    #[inline]
    fn with(self, seat: usize) -> Self {
        Self(self.0 | 1 << seat)
    }

    #[inline]
    fn without(self, seat: usize) -> Self {
        Self(self.0 & !(1 << seat))
    }

    #[inline]
    fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    /// In the order of the seats.
    #[inline]
    fn iter(self) -> impl Iterator<Item = usize> + Clone {
        self.clockwise_after(u32::BITS as usize - 1)
    }

    /// Round the table from the left of `seat`, which itself comes last.
    #[inline]
    fn clockwise_after(self, seat: usize) -> impl Iterator<Item = usize> + Clone {
        let start = seat as u32 + 1;
        let mut rest = self.0.rotate_right(start);
        std::iter::from_fn(move || {
            let offset = (rest != 0).then(|| rest.trailing_zeros())?;
            rest &= rest - 1;
            Some(((start + offset) % u32::BITS) as usize)
        })
    }

    /// The first to the left of `seat`, or `seat` if there is none.
    #[inline]
    fn after(self, seat: usize) -> usize {
        self.clockwise_after(seat).next().unwrap_or(seat)
    }
}

impl FromIterator<usize> for Seats {
    #[inline]
    fn from_iter<I: IntoIterator<Item = usize>>(seats: I) -> Self {
        seats.into_iter().fold(Self::default(), Self::with)
    }
}
