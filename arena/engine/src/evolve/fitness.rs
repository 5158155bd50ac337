//! What one game is worth to the individual that played it.

use arena_algorithms::mill::mill;
use arena_core::{Rng, Seat};
use arena_sdk::Assessment;

use crate::job::JobResult;

/// What selects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fitness {
    /// The game's payoff.
    Result,
    /// The mill model as published.
    Mill,
    /// The mill model with each change counted, as was probably meant.
    MillAbs,
    /// Chance alone, as a control.
    Random,
}

impl Fitness {
    /// Every kind.
    pub const ALL: [Self; 4] = [Self::Result, Self::Mill, Self::MillAbs, Self::Random];

    /// As it is typed and stored.
    pub fn name(self) -> &'static str {
        match self {
            Self::Result => "result",
            Self::Mill => "mill",
            Self::MillAbs => "mill-abs",
            Self::Random => "random",
        }
    }

    pub(crate) fn is_mill(self) -> bool {
        matches!(self, Self::Mill | Self::MillAbs)
    }

    /// The extension that bots are asked for after each game.
    pub(crate) fn question(self) -> Option<&'static str> {
        self.is_mill().then_some(Assessment::EXTENSION)
    }

    /// Under the mill, a game against one who assesses nothing counts by its result alone.
    pub(super) fn of(
        self,
        JobResult { verdict, answers, .. }: &JobResult,
        seat: Seat,
        rng: &mut Rng,
    ) -> f64 {
        let seats = [seat.index(), usize::from(seat.index() == 0)];
        let [own, other] = seats.map(|seat| &verdict.seats[seat]);
        match self {
            Self::Random => rng.unit(),
            _ if own.fault.is_some() => f64::NEG_INFINITY,
            Self::Result => own.payoff.unwrap_or(0.0),
            Self::Mill | Self::MillAbs => {
                let [mine, theirs] = seats.map(|seat| assessments(answers, seat));
                let delta = mill(&mine, &theirs);
                let size = if self == Self::Mill { delta.published } else { delta.absolute };
                // Just above 0, so that a win with no change still beats a draw.
                (size + 1e-9) * f64::from(other.place.cmp(&own.place) as i8)
            }
        }
    }
}

/// What the bot in `seat` answered to [`Fitness::question`].
pub(super) fn assessments(answers: &[Vec<u8>], seat: usize) -> Vec<Assessment> {
    answers.get(seat).map(|bytes| Assessment::decode(bytes)).unwrap_or_default()
}
