//! Plays until it is clear which of two bots is better.

mod cycles;
mod file;
mod pairing;
mod run;
mod standing;
mod tally;

pub use run::{Duel, DuelSpec};
pub use standing::{DuelStanding, DuelTerms};
pub use tally::FaultTally;
