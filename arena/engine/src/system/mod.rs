//! The one seam to the operating system: starting, talking to, measuring and ending a child, memory
//! that it shares, a copy of a library, and a lock.
//!
//! `os` is one of two back ends with the same items. The feature `plain-unix` chooses the second on
//! Linux too, so that it can be tested there. All else in this folder is POSIX, as is the lock,
//! which the league database shares.

pub(crate) mod chance;
mod confinement;
mod heap;
pub(crate) mod keeper;
#[cfg_attr(all(target_os = "linux", not(feature = "plain-unix")), path = "linux/mod.rs")]
#[cfg_attr(any(not(target_os = "linux"), feature = "plain-unix"), path = "plain/mod.rs")]
mod os;
mod pipes;
mod process_tree;
mod shared_memory;
pub(crate) mod symbols;
mod usage;
mod user;
mod workspace;

pub(crate) use arena_results::FileLock;
pub(crate) use confinement::{Confinement, Grant};
pub(crate) use heap::release_free_memory;
pub use os::free_memory;
pub(crate) use os::{
    SameCore, SharedFile, Template, can_confine, confine, read_during, readable_when_confined,
};
pub(crate) use pipes::{Wanted, never_block, wait_for};
pub(crate) use process_tree::{ProcessList, ProcessTree};
pub(crate) use shared_memory::SharedMemory;
pub(crate) use usage::{Activity, Footprint, Gauge};
pub use user::free_disk;
pub(crate) use user::{allow_many_files, is_runnable, most_descriptors, most_tasks, user_name};
pub(crate) use workspace::{Touched, Workspace};
