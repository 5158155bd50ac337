//! A stored league, ranked.

pub mod analysis;
mod lines;
mod read;
mod rounds;
mod running;

pub use lines::{
    AgainstLine, FaultNote, GauntletRole, Line, PairLine, RoundLine, SideLine, Summary, TieLine,
};
pub(crate) use read::Totals;
pub use running::RunningTotals;
