//! A turn-based fight between two characters on a grid, as a duel or a raid.

mod board;
mod encoding;
#[cfg(feature = "host")]
mod explain;
#[cfg(feature = "host")]
mod file;
#[cfg(feature = "host")]
mod notation;
#[cfg(feature = "host")]
mod play;
mod position;
mod rules;
#[cfg(feature = "host")]
mod scene;
#[cfg(feature = "host")]
mod settings;
#[cfg(feature = "host")]
mod tensors;
mod view;

pub use board::{Board, Cell, Terrain};
pub use position::{Fighter, Order, Position};
pub use rules::{Ability, Character, Effect, Mode, Tactics};
#[cfg(feature = "host")]
pub(crate) use settings::GAMES;
pub use view::View;
