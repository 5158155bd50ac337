//! Goes through a stored league's matches again, for what its results leave out: each decision, the
//! game's counters, and its own kind of file.

mod decisions;
mod observed;
mod rerun;
mod style;

pub use decisions::{Decision, DecisionWatcher};
pub use observed::exploit_observed;
pub use rerun::{Rerun, Selection, Studied};
pub use style::styles;
