//! Heads-up no-limit hold'em made small enough to solve: what `arena solve holdem` trains, and
//! `cfr-holdem` plays. `docs/reference/bots/cfr-holdem.md` describes the method.

mod bets;
mod buckets;
mod clustering;
mod features;
mod showdowns;
mod strategy;
mod suits;
mod training;

pub use bets::{AbstractGame, Bet, Position};
pub use buckets::Buckets;
pub use showdowns::hands_on;
pub use strategy::Strategy;
pub use suits::{HOLES, hole_index, holes};
pub use training::{Plan, Prepared, Training};
