//! What one match is worth to one seat.

use serde::{Deserialize, Serialize};

use crate::SeatResult;

/// The buy-in of a game that has none.
pub(crate) const DEFAULT_BUY_IN: f64 = 1000.0;

/// How bots are ranked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Score {
    /// The mean payoff per round, hand or game.
    Payoff,
    /// The mean points per match by Dr. Neau's formula.
    Neau,
    /// Ratings fitted to all the wins, draws and losses at once. A single match is worth 1 for a
    /// win and ½ for a draw, and at a table the mean of that over the other seats.
    Elo,
    /// The mean payoff with the luck taken off. It has the same expectation, and varies less.
    Adjusted,
    /// The same, where the chance in the choices of the arena's own bots counts as luck too.
    Aivat,
}

impl Score {
    /// Every way of ranking.
    pub const ALL: [Self; 5] = [Self::Payoff, Self::Neau, Self::Elo, Self::Adjusted, Self::Aivat];

    /// The word that users type and files store.
    pub fn name(self) -> &'static str {
        match self {
            Self::Payoff => "payoff",
            Self::Neau => "neau",
            Self::Elo => "elo",
            Self::Adjusted => "adjusted",
            Self::Aivat => "aivat",
        }
    }

    /// The score with this [`name`](Self::name), in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|score| score.name().eq_ignore_ascii_case(name))
    }

    /// Whether it is in the game's own units.
    pub fn is_payoff(self) -> bool {
        self == Self::Payoff || self.takes_out_luck()
    }

    /// Whether it needs the luck of each match, which is weighed in another way for each such score.
    pub fn takes_out_luck(self) -> bool {
        matches!(self, Self::Adjusted | Self::Aivat)
    }

    /// What a match is worth to `seat`, one of `table`. `None` if it does not count for that seat.
    pub fn of(self, seat: &SeatResult, table: &[SeatResult], buy_in: Option<f64>) -> Option<f64> {
        Some(match self {
            Self::Payoff => seat.payoff?,
            Self::Adjusted | Self::Aivat => seat.payoff? - seat.luck,
            // A joint fit cannot count a forfeit as one bot's loss and not as the other's win.
            Self::Elo => {
                let edges = table.iter().map(|other| seat.edge_over(other));
                0.5 + edges.sum::<f64>() / (table.len() - 1).max(1) as f64
            }
            Self::Neau => {
                seat.payoff?;
                let buy_in = buy_in.unwrap_or(DEFAULT_BUY_IN);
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
