//! What one game is worth to the individual that played it.

use arena_games::referee::Verdict;
use arena_games::{Rng, Seat};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Fitness {
    /// The game's payoff
    Result,
    /// The mill model as published
    Mill,
    /// The mill model with each change counted, as was probably meant
    MillAbs,
    /// Chance alone, as a control
    Random,
}

impl Fitness {
    pub(crate) fn is_mill(self) -> bool {
        matches!(self, Self::Mill | Self::MillAbs)
    }

    /// Under the mill, a game against one who assesses nothing counts by its result alone.
    pub(super) fn of(self, verdict: &Verdict, seat: Seat, rng: &mut Rng) -> f64 {
        let (own, other) =
            (&verdict.seats[seat.index()], &verdict.seats[usize::from(seat.index() == 0)]);
        match self {
            Self::Random => rng.unit(),
            _ if own.fault.is_some() => f64::NEG_INFINITY,
            Self::Result => own.payoff.unwrap_or(0.0),
            Self::Mill | Self::MillAbs => {
                let delta = arena_games::mill(&own.assessments, &other.assessments);
                let size = if self == Self::Mill { delta.published } else { delta.absolute };
                // Just above 0, so that a win with no change still beats a draw.
                (size + 1e-9) * f64::from(other.place.cmp(&own.place) as i8)
            }
        }
    }
}

impl std::fmt::Display for Fitness {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        clap::ValueEnum::to_possible_value(self).map_or(Ok(()), |value| f.pad(value.get_name()))
    }
}
