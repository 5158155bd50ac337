//! Models that predict an opponent's next move in a repeated game. They know no game: a move, or
//! anything else that a context is made of, is a symbol counted from 0.

mod choose;
mod context;
mod density;
mod hypotheses;
mod kernel;
mod weighting;

pub use choose::{any_best, first_best, weighted_sum};
pub use context::{Context, Shape};
pub use density::Density;
pub use hypotheses::{Entropy, Hypotheses};
