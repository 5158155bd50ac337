//! Write a bot for the arena: implement [`Bot`], then name it in [`export_bots!`].
//!
//! ```
//! use arena_sdk::matrix::{COOPERATE, Matrix, Move, View};
//! use arena_sdk::{Bot, Refusal, Rng, Setup};
//!
//! struct Copycat;
//!
//! impl Bot for Copycat {
//!     const NAME: &str = "copycat";
//!     const ABOUT: &str = "Cooperates, then plays what the opponent last played.";
//!     const GAMES: &[&str] = &["ipd"];
//!     type Game = Matrix;
//!     type Params = ();
//!
//!     fn new(_: &Setup<Self>) -> Result<Self, Refusal> {
//!         Ok(Self)
//!     }
//!
//!     fn act(&mut self, view: &View, _: &mut Rng) -> Move {
//!         view.last().map_or(COOPERATE, |round| round.theirs)
//!     }
//! }
//!
//! arena_sdk::export_bots!(Copycat);
//! ```
//!
//! Build the crate as a `cdylib`, for this machine or for `wasm32`, and pass the library or module to
//! `arena league`. To test a bot without the
//! arena, see [`testing`]. That module takes the default feature `testing`, which is best left to
//! `[dev-dependencies]`, as `arena new` does.
//!
//! To write a game, see [`game`].
//!
//! What this reference shows keeps compiling in later releases. Hidden items serve the arena and
//! the macros, and may change; so [`Family`] and [`Params`] are not for implementing by hand.

#![cfg_attr(
    target_family = "wasm",
    allow(dead_code, reason = "a module needs only some of what a library does")
)]

mod assessment;
mod bot;
mod briefing;
mod clock;
mod export;
pub mod game;
mod habits;
#[cfg(all(feature = "testing", not(target_family = "wasm")))]
#[doc(hidden)]
pub mod host;
#[cfg(target_family = "wasm")]
mod imports;
#[doc(hidden)]
pub mod manifest;
#[doc(hidden)]
pub mod module;
mod panics;
mod preset;
mod probabilities;
#[cfg(all(feature = "testing", not(target_family = "wasm")))]
pub mod testing;

pub use arena_games::params::{File, LargeFile, Params, Refusal, Secret};
pub use arena_games::text::numbers;
pub use arena_games::{
    Action, AnyGame, Briefing, Family, Legal, Rng, Seat, Seed, generic, holdem, matrix, onca,
    simulation, tactics, tree,
};
pub use assessment::Assessment;
pub use bot::{Bot, Setup};
pub use clock::{Clock, Limits, fuel_left};
pub use preset::Preset;
#[doc(inline)]
pub use {arena_games::choice, private::params};

/// What [`export_bots!`] expands to.
#[doc(hidden)]
pub mod private {
    pub use arena_games::params;

    pub use crate::export::boundary::*;
    pub use crate::export::{Bots, Exported};
}

/// Exports the given [`Bot`] types from this crate. Use it once per crate.
///
/// In a library it also defines `ARENA_PLUGIN`, which [`testing`] takes.
#[macro_export]
macro_rules! export_bots {
    ($($bot:ty),+ $(,)?) => {
        // Items are not hygienic, so this name must be one that no bot has.
        struct __ArenaBots;

        impl $crate::private::Bots for __ArenaBots {
            const VERSION: &'static str = env!("CARGO_PKG_VERSION");

            fn bots() -> ::std::vec::Vec<$crate::private::Exported> {
                [$($crate::private::Exported::all::<$bot>()),+].into_iter().flatten().collect()
            }
        }

        $crate::__export!(__ArenaBots);
    };
}
