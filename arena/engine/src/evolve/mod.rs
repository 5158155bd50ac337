//! The Red Tournament of Pegorin, Menechelli and Silva, for any bot with numeric parameters.

mod batch;
mod checkpoint;
mod fitness;
mod genes;
mod progress;
mod run;
mod tournament;

pub use fitness::Fitness;
pub use progress::{Progress, Species, Strength};
pub use run::{Champions, Evolution, EvolutionSpec, EvolutionStep};
pub use tournament::Recipe;
