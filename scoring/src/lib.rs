//! Match results in, rankings out. Nothing here does I/O or knows a game.
//!
//! Feed a [`Tally`] the matches of a league, cycle by cycle, and finish it into a [`Ranking`].
//! The order of the matches within a cycle never changes a digit of the result.
//! `docs/reference/statistics.md` has the methods.

mod analysis;
mod betting;
mod combine;
mod elo;
mod estimate;
mod folds;
mod ladder;
mod linear;
mod mean;
mod meetings;
mod quantiles;
mod ranking;
mod rounds;
mod score;
mod seat;
mod sequential;
mod side;
mod tally;
mod threshold;

pub use analysis::{Moran, MoranRun, Mutation, Nash, Obstacle, Population, Replicator, WinCycle};
pub use combine::{PlacePoints, ranks_of};
pub use estimate::Interval;
pub use ladder::{Ladder, Matchmaker};
pub use meetings::{Meetings, Pair};
pub use ranking::{Against, Bound, Lead, Ranking, Standing};
pub use rounds::{Pairing, Placing, Round, Tie, TieScore};
pub use score::{Score, neau_points};
pub use seat::SeatResult;
pub use sequential::{Conclusion, Evidence, Method, Sample};
pub use side::SideResult;
pub use tally::Tally;
pub use threshold::Threshold;
