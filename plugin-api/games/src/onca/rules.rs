//! The settings of a match, their encoding, and the ways in which a match ends.

use arena_core::words::{Reader, Writer};
use arena_core::{Malformed, Word};

use super::{Position, Side};

/// Positions in the encoded rules.
mod field {
    pub(super) const VERSION: usize = 0;
    /// The position before the random opening, as its key.
    pub(super) const START: usize = 1;
    /// The most plies of the random opening.
    pub(super) const OPENING: usize = 2;
    pub(super) const PLY_LIMIT: usize = 3;
    /// The occurrence of a position that draws, or 0 if none does.
    pub(super) const DRAWING_OCCURRENCE: usize = 4;
    pub(super) const COUNT: usize = 5;
}

const VERSION: Word = 1;

/// The settings of a match of Jogo da Onça.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Onca {
    pub(super) start: Position,
    pub(super) opening: u32,
    pub(super) ply_limit: u32,
    pub(super) drawing_occurrence: Option<u32>,
}

/// Why a match is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The jaguar has made its fifth capture, and wins.
    Captures = 1,
    /// The jaguar cannot move, and the dogs win.
    Trapped = 2,
    /// A position has occurred too often: a draw.
    Repetition = 3,
    /// The last ply has been played: a draw.
    PlyLimit = 4,
}

impl Ending {
    pub(super) const ALL: [Self; 4] =
        [Self::Captures, Self::Trapped, Self::Repetition, Self::PlyLimit];

    /// Who has won. `None` is a draw.
    pub const fn winner(self) -> Option<Side> {
        match self {
            Self::Captures => Some(Side::Jaguar),
            Self::Trapped => Some(Side::Dogs),
            Self::Repetition | Self::PlyLimit => None,
        }
    }

    pub(super) fn payoff(self, side: Side) -> f64 {
        self.winner().map_or(0.0, |winner| if winner == side { 1.0 } else { -1.0 })
    }
}

impl Onca {
    /// The plies after which a match is drawn. The random opening is not among them.
    #[inline]
    pub fn ply_limit(&self) -> u32 {
        self.ply_limit
    }

    /// The occurrence of a position that draws the match: the fourth, unless the rule is off.
    #[inline]
    pub fn drawing_occurrence(&self) -> Option<u32> {
        self.drawing_occurrence
    }

    /// How a match stands that has reached `position` after `ply` plies, for the `occurrence`th time.
    #[inline]
    pub(super) fn judge(&self, position: Position, ply: u32, occurrence: u32) -> Option<Ending> {
        match position.winner() {
            Some(Side::Jaguar) => Some(Ending::Captures),
            Some(Side::Dogs) => Some(Ending::Trapped),
            None if self.drawing_occurrence == Some(occurrence) => Some(Ending::Repetition),
            None => (ply >= self.ply_limit).then_some(Ending::PlyLimit),
        }
    }

    pub(super) fn encode(&self) -> Vec<Word> {
        let mut writer = Writer::with_fields(field::COUNT);
        writer.set(field::VERSION, VERSION);
        writer.set(field::START, self.start.key());
        writer.set(field::OPENING, self.opening);
        writer.set(field::PLY_LIMIT, self.ply_limit);
        writer.set(field::DRAWING_OCCURRENCE, self.drawing_occurrence.unwrap_or(0));
        writer.finish()
    }

    pub(super) fn from_words(words: &[Word]) -> Result<Self, Malformed> {
        let reader = Reader::rules(words, VERSION)?;
        Ok(Self {
            start: Position::from_key(reader.get(field::START)?).ok_or(Malformed::RULES)?,
            opening: reader.narrow(field::OPENING)?,
            ply_limit: reader.narrow(field::PLY_LIMIT)?,
            drawing_occurrence: Some(reader.narrow(field::DRAWING_OCCURRENCE)?).filter(|&n| n > 0),
        })
    }
}
