//! Leagues that are played in rounds, each paired by the results of those before.
//!
//! A bot is known here by its seed, from 0 for the best. A *tie* is all the matches between two
//! bots in one round.

mod knockout;
mod pairing;
mod placing;
mod swiss;
mod tie;

pub use pairing::Pairing;
pub use placing::Placing;
pub use tie::{Round, Tie, TieScore};
