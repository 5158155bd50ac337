//! What a mean hides: cycles, equilibria and the fate of populations. All of it follows from the
//! two-player results in [`Meetings`].

mod cycles;
mod moran;
mod mutation;
mod nash;
mod payoffs;
mod replicator;

pub use cycles::WinCycle;
pub use moran::{Moran, Population};
pub use mutation::{MoranRun, Mutation};
pub use nash::Nash;
pub use payoffs::Obstacle;
pub use replicator::Replicator;
