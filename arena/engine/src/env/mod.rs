//! Environments: many matches at once, in which some seats are for a learner in another process.
//!
//! Each match is at a *table*, which has a record in shared memory. The learner writes its orders and actions
//! there, and asks for a step. The referee then plays on at each table until a learner is to act again.

mod environment;
mod learner;
mod opponents;
mod record;
mod section;
mod table;

pub use environment::{EnvSpec, Environment};
pub use opponents::OpponentsSpec;
pub use table::TableFault;
