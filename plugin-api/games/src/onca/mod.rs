//! Jogo da Onça (Adugo): a jaguar that must capture five dogs, against fourteen dogs that must trap
//! it. The jaguar has seat 0 and the dogs seat 1.
//!
//! ```
//! # use arena_games::onca::{Position, Side};
//! let mut position = Position::START;
//! for text in ["c3-c4", "e3-d4", "c4-c5", "a3-a4"] {
//!     position = position.after(position.parse_move(text)?);
//! }
//! let greediest = position.moves().max_by_key(|each| each.captures().len()).unwrap();
//! assert_eq!(position.after(greediest).captured(), 4);
//! assert_eq!(position.turn(), Side::Jaguar);
//! # Ok::<(), arena_games::params::Refusal>(())
//! ```

mod board;
#[cfg(feature = "host")]
mod explain;
mod moves;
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

pub use board::{Point, Points};
pub use moves::Move;
pub use position::{Position, Side};
pub use rules::{Ending, Onca};
#[cfg(feature = "host")]
pub(crate) use settings::GAMES;
pub use view::View;

/// What a bot lists among its games if it plays only the jaguar.
pub const JAGUAR_ONLY: &str = "onca/jaguar";

/// What a bot lists among its games if it plays only the dogs.
pub const DOGS_ONLY: &str = "onca/dogs";
