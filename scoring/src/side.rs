//! Results by side, for games whose seats differ.

use crate::SeatResult;
use crate::mean::Mean;

/// A bot's results in one seat. In self-play both of its seats count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SideResult {
    /// The mean over those matches, if there are any.
    pub score: Option<f64>,
    /// The matches in the score.
    pub matches: u64,
    /// Those that it finished first alone.
    pub wins: u64,
    /// Those in which another seat did better.
    pub losses: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct SideTotals {
    mean: Mean,
    wins: u64,
    losses: u64,
}

impl SideTotals {
    pub(crate) fn add(&mut self, worth: f64, seat: &SeatResult, table: &[SeatResult]) {
        self.mean.add(worth);
        self.wins += u64::from(seat.has_won(table));
        self.losses += u64::from(seat.place > 1);
    }

    pub(crate) fn result(&self) -> SideResult {
        let Self { mean, wins, losses } = *self;
        SideResult { score: mean.value(), matches: mean.count(), wins, losses }
    }
}
