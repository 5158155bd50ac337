//! Jogo da Onça solved by retrograde analysis: what `arena solve onca` writes, and `hunter` reads.
//!
//! A *layer* is all positions with one number of dogs. It has a word for each set of dogs, with a
//! bit for each point on which the jaguar may stand. Captures lead to lower layers, which are solved
//! first. `docs/reference/games/onca.md` describes the results.

mod layer;
mod log;
mod retrograde;
mod solve;
mod steps;
mod table;

pub use solve::{Needs, Progress, Solving};
pub use table::{LayerSummary, Table};

use arena_games::onca::Position;

/// The numbers of dogs with which a game goes on.
pub const LAYERS: std::ops::RangeInclusive<usize> =
    Position::DOGS - Position::CAPTURES_TO_WIN + 1..=Position::DOGS;
