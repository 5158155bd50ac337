//! How a person's game ends: with results, or with the reason why there are none.

use std::num::NonZeroU8;
use std::time::Duration;

use arena_core::referee::{SeatVerdict, Verdict};
use arena_core::text;
use arena_engine::Error;
use serde::Serialize;

/// For one of the person's moves, and for the whole game.
pub(super) const MOVE_TIME: Duration = Duration::from_secs(5 * 60);
pub(super) const GAME_TIME: Duration = Duration::from_secs(60 * 60);
/// What a person is told of those before they begin.
pub(super) const TIME_LIMITS: &str = "You have 5 minutes for a move, and an hour for the game.";

pub(super) const FAILED: &str = "The game could not be played. The server's log says why.";

/// Why a match was not played to its end.
pub(super) enum Ending {
    WrongSide,
    Error(Error),
}

impl From<Error> for Ending {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// Why the server has stopped a match.
#[derive(Clone, Copy, Debug)]
pub(super) enum Cutoff {
    Left,
    GivenAway,
    MoveTime,
    GameTime,
}

impl Cutoff {
    pub(super) fn reason(self) -> &'static str {
        match self {
            Self::Left => "You have left the game.",
            Self::GivenAway => {
                "Your table was given to somebody else, since every table was taken and this page had \
                 stopped answering."
            }
            Self::MoveTime => "Time is up: a move may take 5 minutes.",
            Self::GameTime => "Time is up: a game may take an hour.",
        }
    }
}

/// How one seat has done.
#[derive(Serialize)]
pub(super) struct SeatResult {
    /// `None` if it was still playing when the person went out.
    place: Option<usize>,
    payoff: String,
    has_forfeited: bool,
}

impl SeatResult {
    pub(super) fn all_of(verdict: &Verdict) -> Vec<Self> {
        let result = |seat: &SeatVerdict| Self {
            place: Some(seat.place.into()),
            payoff: seat.payoff.map(text::number).unwrap_or_default(),
            has_forfeited: seat.fault.is_some(),
        };
        verdict.seats.iter().map(result).collect()
    }

    /// The results of a match that was left when a scene gave these `places`. As in a verdict, the
    /// seats that have `forfeited` come last.
    pub(super) fn so_far(places: &[Option<NonZeroU8>], forfeited: &[bool]) -> Vec<Self> {
        // The least is the best, so `None` is ahead of every place.
        let rank = |seat: usize| match forfeited[seat] {
            true => Some(NonZeroU8::MAX),
            false => places.get(seat).copied().flatten(),
        };
        let seats = 0..forfeited.len();
        let result = |seat| Self {
            place: rank(seat)
                .map(|own| 1 + seats.clone().filter(|&it| rank(it) < Some(own)).count()),
            payoff: String::new(),
            has_forfeited: forfeited[seat],
        };
        seats.clone().map(result).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whoever_is_out_stays_ahead_of_those_who_forfeited() {
        let places = [0, 3, 0, 5, 3].map(NonZeroU8::new);
        let with = |forfeited: [bool; 5]| {
            Vec::from_iter(SeatResult::so_far(&places, &forfeited).iter().map(|it| it.place))
        };
        assert_eq!(with([false; 5]), [None, Some(3), None, Some(5), Some(3)]);
        assert_eq!(
            with([true, false, false, false, true]),
            [Some(4), Some(2), None, Some(3), Some(4)]
        );
    }
}
