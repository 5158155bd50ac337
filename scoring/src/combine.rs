//! One ranking from the places that bots took in several leagues.

use serde::Serialize;

use crate::ranking::comparable;
use crate::score::{DEFAULT_BUY_IN, neau_points};

/// What a place in a league is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PlacePoints {
    /// Dr. Neau's points, which favour the first few places and the larger leagues.
    Neau,
    /// The share of the other bots that finished behind, from 0 to 1.
    Share,
}

impl PlacePoints {
    /// Every way.
    pub const ALL: [Self; 2] = [Self::Neau, Self::Share];

    /// The word that users type.
    pub fn name(self) -> &'static str {
        match self {
            Self::Neau => "neau",
            Self::Share => "share",
        }
    }

    /// The points for `rank` in a league whose bots have `ranks`. Tied places share their points.
    pub fn of(self, rank: usize, ranks: &[usize]) -> f64 {
        let (bots, tied) = (ranks.len(), ranks.iter().filter(|&&other| other == rank).count());
        let points = |place: usize| match self {
            Self::Neau => neau_points(bots, DEFAULT_BUY_IN, DEFAULT_BUY_IN, place),
            Self::Share if bots == 1 => 1.0,
            Self::Share => bots.saturating_sub(place) as f64 / (bots - 1) as f64,
        };
        (rank..rank + tied).map(points).sum::<f64>() / tied as f64
    }
}

/// For each of `totals`, one more than the number that are higher.
pub fn ranks_of(totals: &[f64]) -> Vec<usize> {
    let ahead = |own| totals.iter().filter(|&&other| comparable(other) > comparable(own)).count();
    totals.iter().map(|&own| ahead(own) + 1).collect()
}
