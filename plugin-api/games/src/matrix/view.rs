//! What a seat sees of a matrix game.

use arena_core::words::Reader;
use arena_core::{Family, Legal, Malformed, Seat, Word};

use super::{Matrix, Move, Side};

/// The words of a view, which hold only the latest round. The history is kept on the bot's side.
#[derive(Clone, Copy, Default)]
pub(super) struct Latest {
    pub(super) played: Word,
    pub(super) round: Round,
    /// Mine, then the opponent's.
    pub(super) totals: [f64; 2],
}

impl Latest {
    pub(super) const WORDS: usize = 5;

    #[inline]
    pub(super) fn encode(self) -> [Word; Self::WORDS] {
        let Self { played, round: Round { mine, theirs }, totals } = self;
        [played, mine.0.into(), theirs.0.into(), totals[0].to_bits(), totals[1].to_bits()]
    }

    #[inline]
    fn decode(words: &[Word], side: &Side) -> Result<Self, Malformed> {
        let reader = Reader::view(words);
        let totals = [reader.real(3)?, reader.real(4)?];
        let (mine, theirs) = (reader.get(1)? as usize, reader.get(2)? as usize);
        reader.require(mine < side.move_count() && theirs < side.their_move_count())?;
        let round = Round { mine: Move(mine as u8), theirs: Move(theirs as u8) };
        Ok(Self { played: reader.get(0)?, round, totals })
    }
}

/// The moves of one round as they came out, noise included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Round {
    /// This seat's move.
    pub mine: Move,
    /// The opponent's move.
    pub theirs: Move,
}

/// The match so far, from one seat.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    side: &'a Side,
    history: &'a [Round],
    pub(super) played: Word,
    pub(super) totals: [f64; 2],
}

impl<'a> View<'a> {
    /// This seat's moves and payoffs.
    #[inline]
    pub fn side(&self) -> &'a Side {
        self.side
    }

    /// Every finished round, the oldest first.
    #[inline]
    pub fn history(&self) -> &'a [Round] {
        self.history
    }

    /// The latest finished round.
    #[inline]
    pub fn last(&self) -> Option<Round> {
        self.history.last().copied()
    }

    /// This seat's payoffs so far, summed.
    pub fn my_total(&self) -> f64 {
        self.totals[0]
    }

    /// The opponent's payoffs so far, summed.
    pub fn their_total(&self) -> f64 {
        self.totals[1]
    }
}

impl Family for Matrix {
    const NAME: &'static str = "matrix";
    type View<'a> = View<'a>;
    type Action = Move;
    type Memory = Vec<Round>;

    fn decode(_: &str, rules: &[Word]) -> Result<Self, Malformed> {
        Self::from_words(rules)
    }

    #[inline]
    fn view<'a>(
        &'a self,
        history: &'a mut Vec<Round>,
        seat: Seat,
        words: &'a [Word],
        _: Legal<'a>,
    ) -> Result<View<'a>, Malformed> {
        let side = self.side(seat);
        let latest = Latest::decode(words, side)?;
        if latest.played > history.len() as Word {
            if latest.played == 1 {
                history.reserve(self.rounds() as usize);
            }
            history.push(latest.round);
        }
        Ok(View { side, history, played: latest.played, totals: latest.totals })
    }
}
