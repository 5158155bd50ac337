//! The back end for Linux and macOS.
//!
//! The feature `plain-unix` leaves out on Linux all that macOS lacks, so that the rest can be tested there.

pub(crate) mod chance;
pub(crate) mod keeper;
pub(crate) mod library;
#[cfg(all(target_os = "linux", not(feature = "plain-unix")))]
mod linux;
pub(super) mod pipes;
#[cfg(any(not(target_os = "linux"), feature = "plain-unix"))]
mod plain;
#[cfg_attr(target_os = "macos", path = "libproc.rs")]
mod proc;
pub(super) mod process_tree;
pub(crate) mod shell;
pub(super) mod user;

#[cfg(all(target_os = "linux", not(feature = "plain-unix")))]
pub(super) use linux::extras;
#[cfg(all(target_os = "linux", not(feature = "plain-unix")))]
use linux::lifetime;
#[cfg(any(not(target_os = "linux"), feature = "plain-unix"))]
use plain as lifetime;
pub use proc::free_memory;

#[cfg(any(not(target_os = "linux"), feature = "plain-unix"))]
pub(super) use super::stand_ins as extras;
