//! A ladder: bots meet whom they are told to, as often as they are told to, and there is no end.
//!
//! A *meeting* is one deal, played with each bot in each seat. Meetings are the samples. Each figure is
//! built from the means of pairs, so that it does not depend on who happened to meet most often.

mod fit;
mod matchmaker;
mod means;
mod standings;
mod totals;

pub use matchmaker::Matchmaker;
pub use totals::Ladder;
