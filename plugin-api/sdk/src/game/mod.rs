//! Write a game for the arena: implement [`Game`], then name it in [`export_game!`](crate::export_game!).
//!
//! ```
//! use arena_sdk::game::{Facts, Game, Json, Seats, Setup, json};
//! use arena_sdk::{Action, Refusal, Rng, Seat};
//!
//! #[derive(Clone)]
//! struct Nim {
//!     stones: u64,
//!     mover: usize,
//! }
//!
//! impl Game for Nim {
//!     const NAME: &str = "nim";
//!     const ABOUT: &str = "Take one to three stones. Whoever takes the last wins.";
//!     type Settings = ();
//!
//!     fn facts(_: &()) -> Result<Facts, Refusal> {
//!         Ok(Facts::new(2..=2, -1.0..=1.0).zero_sum().perfect_information())
//!     }
//!
//!     fn new(_: &Setup<Self>, _: &mut Rng) -> Self {
//!         Self { stones: 21, mover: 0 }
//!     }
//!
//!     fn to_act(&self) -> Seats {
//!         if self.stones == 0 { Seats::NONE } else { Seat::new(self.mover).into() }
//!     }
//!
//!     fn legal(&self, _: Seat, actions: &mut Vec<Action>) {
//!         actions.extend((1..=self.stones.min(3)).map(Action));
//!     }
//!
//!     fn play(&mut self, actions: &[Action], _: &mut Rng) {
//!         self.stones -= actions[self.mover].0;
//!         self.mover = 1 - self.mover;
//!     }
//!
//!     fn view(&self, _: Seat) -> Json {
//!         json!({ "stones": self.stones })
//!     }
//!
//!     fn result(&self, seat: Seat) -> f64 {
//!         if seat.index() == self.mover { -1.0 } else { 1.0 }
//!     }
//! }
//!
//! arena_sdk::export_game!(Nim);
//! ```
//!
//! Build the crate as a `cdylib`, and give the library to `arena check` or `arena league` as the game.

#[cfg(not(target_family = "wasm"))]
mod export;
mod facts;
mod rules;

#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub use export::{Library, library};
pub use facts::Facts;
pub use rules::{Game, Layout, Seats, Setup};
pub use serde_json::{Value as Json, json};

/// Exports a [`Game`](crate::game::Game) from this crate. Use it once per crate. A module has no game.
#[macro_export]
macro_rules! export_game {
    ($game:ty) => {
        /// The game of this library, as the arena loads it.
        #[cfg(not(target_family = "wasm"))]
        #[unsafe(export_name = concat!("arena_game_v1_", env!("CARGO_CRATE_NAME")))]
        pub extern "C" fn arena_game() -> *const $crate::game::Library {
            $crate::game::library::<$game>()
        }
    };
}
