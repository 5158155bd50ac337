//! The arena's built-in games. Nothing here does I/O.
//!
//! Without the feature `host`, this is what a bot needs: each game's rules, views and ways to look
//! ahead. Authors reach that through `arena-sdk`. With it come the matches, their notation, the file
//! formats and the [`catalog`].
//!
//! All of `arena-core` is re-exported, so that a host needs one dependency.

#![cfg_attr(
    not(feature = "host"),
    expect(dead_code, reason = "what writes an encoding is kept beside what reads it")
)]

#[cfg(feature = "host")]
pub mod catalog;
#[cfg(feature = "host")]
mod gambit;
pub mod generic;
pub mod holdem;
#[cfg(feature = "host")]
mod listing;
pub mod matrix;
pub mod onca;
#[cfg(feature = "host")]
mod poker_table;
#[cfg(feature = "host")]
mod simulated_code;
pub mod simulation;
pub mod tactics;
pub mod tree;

pub use arena_core::*;
#[cfg(feature = "host")]
pub use simulated_code::simulated_positions;
