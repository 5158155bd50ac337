//! The arena's games: their rules, each seat's view, notation and drawing. Nothing here does I/O.
//!
//! A [`Game`] holds fixed rules and starts a [`State`] for each match, which [`referee::play`]
//! takes to its end. Bots see neither: they get words, which a [`Family`] turns into typed views.
//!
//! Bot authors reach what they need through `arena-sdk`. The rest serves the host.

mod assessment;
pub mod catalog;
mod family;
mod gambit;
mod game;
pub mod holdem;
mod journal;
pub mod matrix;
pub mod onca;
pub mod params;
pub mod referee;
mod rng;
pub mod simulation;
pub mod tactics;
pub mod tape;
pub mod text;
pub mod tree;
mod words;

pub use assessment::{Assessment, Mill, mill};
pub use family::{AnyGame, Family};
pub use game::{
    Action, Applied, Bounds, Game, Illegal, Info, Legal, Measure, PERFECT_INFORMATION, Role, Seat,
    SeatOutcome, Sit, State, Step,
};
pub use journal::{Audience, Journal};
pub use rng::{Rng, Seed};
pub use words::{Malformed, Word};
