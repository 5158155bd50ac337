//! What all of the arena's games have in common. It knows no game, and does no I/O.
//!
//! A bot gets [`words`], which a [`Family`] turns into typed views, and answers with an [`Action`].
//!
//! The feature `host` adds the other side. A [`Game`] holds fixed rules and starts a [`State`] for
//! each match, which [`referee::play`] takes to its end and tells to a [`Journal`].

mod action;
mod bounds;
mod briefing;
mod family;
pub mod look_ahead;
pub mod params;
mod rng;
mod seat;
pub mod simulation;
pub mod text;
pub mod words;

pub use action::{Action, Legal, Part};
pub use bounds::Bounds;
pub use briefing::Briefing;
pub use family::{AnyGame, Family};
pub use rng::{Rng, Seed};
pub use seat::Seat;
pub use simulation::PERFECT_INFORMATION;
pub use words::{Malformed, Word};

#[cfg(feature = "host")]
mod briefer;
#[cfg(feature = "host")]
mod counters;
#[cfg(feature = "host")]
mod game;
#[cfg(feature = "host")]
pub mod game_code;
#[cfg(feature = "host")]
mod game_tape;
#[cfg(feature = "host")]
mod hearing;
#[cfg(feature = "host")]
mod info;
#[cfg(feature = "host")]
mod journal;
#[cfg(feature = "host")]
mod notation;
#[cfg(feature = "host")]
mod note;
#[cfg(feature = "host")]
mod player;
#[cfg(feature = "host")]
mod positions;
#[cfg(feature = "host")]
mod promises;
#[cfg(feature = "host")]
pub mod referee;
#[cfg(feature = "host")]
pub mod scene;
#[cfg(feature = "host")]
mod shared_code;
#[cfg(feature = "host")]
mod state;
#[cfg(feature = "host")]
mod status;
#[cfg(feature = "host")]
pub mod survey;
#[cfg(feature = "host")]
mod survey_walk;
#[cfg(feature = "host")]
pub mod tape;
#[cfg(feature = "host")]
pub mod tensors;
#[cfg(feature = "host")]
mod verdict;

#[cfg(feature = "host")]
pub use {
    counters::{Counter, Counters},
    game::{
        Abilities, Game, LocalResponse, ObservedExploitability, Role, Rules, Sit, Variant, Weighing,
    },
    game_tape::GameTape,
    info::{Info, Measure},
    journal::{Audience, Journal, JournalEvent, Observer},
    notation::{AskedPart, Notation, ViewNotation},
    note::{Amounts, Note},
    positions::{OpenCode, ParkedMatch, Positions, SharedPositions},
    promises::Promises,
    shared_code::MatchSwitch,
    state::{Applied, Illegal, SeatOutcome, State, Step},
    survey_walk::survey_from,
};
