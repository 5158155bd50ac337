//! A stored league, ranked.

pub mod analysis;
mod lines;
mod read;

pub use lines::{AgainstLine, FaultNote, GauntletRole, Line, PairLine, SideLine, Summary};
