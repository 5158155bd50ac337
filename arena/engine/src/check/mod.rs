//! Tests a bot before it is entered, or a game before it is played.

mod cases;
mod entries;
mod finding;
mod game;
mod trial;

pub use cases::{CheckSpec, check};
pub use entries::{EntryCheck, check_entries};
pub use finding::{CheckResult, Costs, Finding};
pub(crate) use game::require_conformance;
pub use game::{GameCheck, GameFinding, check_game};
pub(crate) use trial::Trial;
