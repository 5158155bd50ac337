//! Where the pieces stand and whose turn it is: all of the rules that need no history.

use arena_core::{Seat, Word};

use super::moves::{Jumps, Steps};
use super::{Move, Point, Points};

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The jaguar, in seat 0.
    Jaguar,
    /// The dogs, in seat 1.
    Dogs,
}

impl Side {
    /// The side that plays in `seat`.
    #[inline]
    pub const fn of(seat: Seat) -> Self {
        if seat.index() == 0 { Self::Jaguar } else { Self::Dogs }
    }

    /// Where this side sits.
    #[inline]
    pub const fn seat(self) -> Seat {
        Seat::new(self as usize)
    }

    /// The opponent.
    #[inline]
    pub const fn other(self) -> Self {
        match self {
            Self::Jaguar => Self::Dogs,
            Self::Dogs => Self::Jaguar,
        }
    }
}

/// The pieces and the side to move. It is read and written as in
/// `ddddddddddddjdd................ j`: a letter or dot for each [`Point`], then `j` or `d`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    dogs: Points,
    jaguar: Point,
    turn: Side,
    /// Follows from `dogs`, but every node of a search asks for it.
    captured: u8,
}

impl Position {
    /// The dogs at the start.
    pub const DOGS: usize = 14;

    /// The captures with which the jaguar wins. A chain stops at the last of them.
    pub const CAPTURES_TO_WIN: usize = 5;

    /// The standard start.
    pub const START: Self =
        Self::new(Points::from_bits(0b11011_11111_11111), Point(12), Side::Jaguar).unwrap();

    /// The position, unless the jaguar stands on a dog or there are not 9 to 14 dogs.
    #[inline]
    pub const fn new(dogs: Points, jaguar: Point, turn: Side) -> Option<Self> {
        match Self::DOGS.checked_sub(dogs.len()) {
            Some(captured @ ..=Self::CAPTURES_TO_WIN) if !dogs.contains(jaguar) => {
                Some(Self { dogs, jaguar, turn, captured: captured as u8 })
            }
            _ => None,
        }
    }

    /// Where the dogs stand.
    #[inline]
    pub const fn dogs(self) -> Points {
        self.dogs
    }

    /// Where the jaguar stands.
    #[inline]
    pub const fn jaguar(self) -> Point {
        self.jaguar
    }

    /// Where nobody stands.
    #[inline]
    pub fn empty(self) -> Points {
        !(self.dogs | self.jaguar.into())
    }

    /// The side to move.
    #[inline]
    pub const fn turn(self) -> Side {
        self.turn
    }

    /// How many dogs the jaguar has captured.
    #[inline]
    pub const fn captured(self) -> usize {
        self.captured as usize
    }

    /// A number that no other position has, and never 0: the bits of the dogs, the jaguar's index
    /// from bit 32, and bit 40 if the dogs are to move. Rules and views hold positions in this form.
    #[inline]
    pub const fn key(self) -> u64 {
        self.dogs.bits() as u64 | (self.jaguar.0 as u64) << 32 | (self.turn as u64) << 40
    }

    #[inline]
    pub(super) fn from_key(key: Word) -> Option<Self> {
        let turn = if key >> 40 == 0 { Side::Jaguar } else { Side::Dogs };
        let jaguar = Point::new(usize::from((key >> 32) as u8))?;
        Self::new(Points::from_bits(key as u32), jaguar, turn).filter(|read| read.key() == key)
    }

    /// The side that has won, if one has. Draws depend on the past: see [`View`](super::View).
    #[inline]
    pub fn winner(self) -> Option<Side> {
        if self.captured() == Self::CAPTURES_TO_WIN {
            return Some(Side::Jaguar);
        }
        let is_trapped = self.turn == Side::Jaguar
            && (self.jaguar.neighbours() & !self.dogs).is_empty()
            && self.jaguar.landings(self.dogs).is_empty();
        is_trapped.then_some(Side::Dogs)
    }

    /// The legal moves: the steps, then the jumps. There are none exactly if a side has won, and
    /// there can be more than 800.
    #[inline]
    pub fn moves(self) -> impl Iterator<Item = Move> + Clone {
        self.steps().chain(self.jumps())
    }

    /// The legal moves that capture nothing.
    #[inline]
    pub fn steps(self) -> impl Iterator<Item = Move> + Clone {
        Steps::new(self.steppers(), self.empty())
    }

    /// The legal moves that capture.
    #[inline]
    pub fn jumps(self) -> impl Iterator<Item = Move> + Clone {
        let longest = match self.turn {
            Side::Jaguar => Self::CAPTURES_TO_WIN - self.captured(),
            Side::Dogs => 0,
        };
        Jumps::new(self.jaguar, self.dogs, longest)
    }

    /// The pieces that may have a step.
    #[inline]
    fn steppers(self) -> Points {
        match self.turn {
            _ if self.captured() == Self::CAPTURES_TO_WIN => Points::NONE,
            Side::Jaguar => self.jaguar.into(),
            Side::Dogs => self.dogs & self.empty().neighbours(),
        }
    }

    /// The position after one of [`Position::moves`]. Any other move gives a meaningless result.
    #[inline]
    #[must_use]
    pub fn after(mut self, legal: Move) -> Self {
        match self.turn {
            Side::Dogs => self.dogs = self.dogs & !Points::from(legal.start()) | legal.end().into(),
            Side::Jaguar => {
                let captures = legal.captures();
                self.jaguar = legal.end();
                if !captures.is_empty() {
                    self.dogs = self.dogs & !captures;
                    self.captured += captures.len() as u8;
                }
            }
        }
        self.turn = self.turn.other();
        self
    }

    /// Counts the sequences of exactly `depth` moves, ignoring repetition.
    pub fn perft(self, depth: u32) -> u64 {
        match depth {
            0 => 1,
            1 => self.move_count(),
            2 => self.moves().map(|each| self.after(each).move_count()).sum(),
            _ => self.moves().map(|each| self.after(each).perft(depth - 1)).sum(),
        }
    }

    #[inline]
    fn move_count(self) -> u64 {
        let empty = self.empty();
        let steps = self.steppers().iter().map(|piece| (piece.neighbours() & empty).len());
        (steps.sum::<usize>() + self.jumps().count()) as u64
    }
}
