//! Match results in, rankings out. Nothing here does I/O or knows a game.
//!
//! Feed a [`Tally`] the matches of a league, cycle by cycle, and finish it into a [`Ranking`].
//! The order of the matches within a cycle never changes a digit of the result.

mod estimate;
mod mean;
mod score;
mod side;
mod tally;

pub use estimate::Interval;
pub use score::{Score, neau_points};
pub use side::SideResult;
pub use tally::{Pair, Ranking, SeatResult, Standing, Tally};
