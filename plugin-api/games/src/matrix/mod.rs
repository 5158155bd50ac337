//! Two-player matrix games, repeated. Both seats move at once, then both see the round.

#[cfg(feature = "host")]
mod explain;
#[cfg(feature = "host")]
mod play;
mod rules;
#[cfg(feature = "host")]
mod scene;
#[cfg(feature = "host")]
mod settings;
#[cfg(feature = "host")]
mod tensors;
mod view;

pub use rules::{Matrix, Side};
pub use view::{Round, View};
#[cfg(feature = "host")]
pub(crate) use {
    play::MatrixGame,
    rules::{Repetition, check_payoff},
    settings::{GAMES, repeated_settings},
};

use arena_core::{Action, Word};

/// The name under which a bot lists every matrix game in which both seats have two moves.
pub const TWO_BY_TWO: &str = "2x2";

/// One of a seat's moves, counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(u8);

/// The first move of the prisoner's dilemma.
pub const COOPERATE: Move = Move(0);
/// The second move of the prisoner's dilemma.
pub const DEFECT: Move = Move(1);
/// The first move of rock-paper-scissors.
pub const ROCK: Move = Move(0);
/// The second move of rock-paper-scissors.
pub const PAPER: Move = Move(1);
/// The third move of rock-paper-scissors.
pub const SCISSORS: Move = Move(2);

impl Move {
    /// The most moves that a seat may have.
    pub const MAX: usize = 255;

    /// The move at `index`. One that the game does not have is an illegal action when played.
    #[inline]
    pub const fn new(index: usize) -> Self {
        Self(if index < Self::MAX { index as u8 } else { u8::MAX })
    }

    /// The move's position, for indexing.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl From<Move> for Action {
    #[inline]
    fn from(chosen: Move) -> Self {
        Self(Word::from(chosen.0))
    }
}
