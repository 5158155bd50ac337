//! Tests a bot before it is entered.

mod cases;
mod finding;
mod trial;

pub use cases::{CheckSpec, check};
pub use finding::{CheckResult, Costs, Finding};
