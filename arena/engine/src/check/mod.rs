//! Tests a bot before it is entered, or a game before it is played.

mod cases;
mod finding;
mod game;
mod trial;

pub use cases::{CheckSpec, check};
pub use finding::{CheckResult, Costs, Finding};
pub use game::{GameCheck, GameFinding, check_game};
