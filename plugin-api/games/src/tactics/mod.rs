//! A turn-based fight between two characters on a grid, as a duel or a raid.

mod board;
mod encoding;
mod file;
mod notation;
mod play;
mod position;
mod rules;
mod settings;
mod view;

pub use board::{Board, Cell, Terrain};
pub use position::{Fighter, Order, Position};
pub use rules::{Ability, Character, Effect, Mode, Tactics};
pub(crate) use settings::GAMES;
pub use view::View;
