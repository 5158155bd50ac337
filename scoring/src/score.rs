//! What one match is worth to one seat.

use serde::Serialize;

use crate::SeatResult;

/// How bots are ranked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Score {
    /// The mean payoff per round, hand or game.
    Payoff,
    /// The mean points per match by Dr. Neau's formula.
    Neau,
}

impl Score {
    /// Every way of ranking.
    pub const ALL: [Self; 2] = [Self::Payoff, Self::Neau];

    /// The word that users type and files store.
    pub fn name(self) -> &'static str {
        match self {
            Self::Payoff => "payoff",
            Self::Neau => "neau",
        }
    }

    /// The score with this [`name`](Self::name), in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|score| score.name().eq_ignore_ascii_case(name))
    }

    /// `None` if the match does not count for `seat`.
    pub(crate) fn of(self, seat: &SeatResult, table: &[SeatResult], buy_in: f64) -> Option<f64> {
        let payoff = seat.payoff?;
        Some(match self {
            Self::Payoff => payoff,
            Self::Neau => {
                let (tied, spent) = (seat.tied(table), buy_in * f64::from(seat.buy_ins));
                let shared = (0..tied).map(|offset| usize::from(seat.place) + offset);
                let points = shared.map(|place| neau_points(table.len(), buy_in, spent, place));
                points.sum::<f64>() / tied as f64
            }
        })
    }
}

/// Dr. Neau's points for finishing in `place` (1 is the winner) among `entrants`, having `spent`
/// the buy-in and any rebuys and add-ons.
pub fn neau_points(entrants: usize, buy_in: f64, spent: f64, place: usize) -> f64 {
    (entrants as f64 * buy_in * buy_in / spent).sqrt() / (place + 1) as f64
}
