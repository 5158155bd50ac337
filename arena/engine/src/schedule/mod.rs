//! Who meets whom in each cycle. Bots are known here only by their position in the roster.

mod cycles;
mod draw;

pub(crate) use cycles::{BySeat, Lineup, Schedule};
