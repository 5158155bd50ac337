//! The seam to the operating system's processes: starting, talking to, measuring and ending a child, memory
//! that it shares, and loading a library. What concerns files and paths is in `arena-portable`.
//!
//! `os` is one of two back ends with the same items, whose contracts are written in `unix`.

mod confinement;
mod heap;
mod last_words;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod os;
mod shared_memory;
#[cfg(any(not(target_os = "linux"), feature = "plain-unix"))]
mod stand_ins;
mod usage;
mod workspace;

pub(crate) use confinement::{Confinement, Grant};
pub(crate) use heap::release_free_memory;
pub(crate) use last_words::leave_last_words;
pub(crate) use os::extras::{
    Mailbox, SameCore, SharedFile, Template, can_confine, confine, read_during,
    readable_when_confined,
};
pub(crate) use os::pipes::{Pipe, SHORTEST_WAIT, wait_for};
pub(crate) use os::process_tree::{ProcessList, ProcessTree};
pub(crate) use os::user::{
    allow_many_files, most_descriptors, most_tasks, processor_time, user_name,
};
pub(crate) use os::{chance, keeper, library, shell};
pub use os::{free_memory, user::free_disk};
pub(crate) use shared_memory::SharedMemory;
pub(crate) use usage::{Activity, Footprint, Gauge};
pub(crate) use workspace::{Touched, Workspace};

/// What a pipe is waited for.
#[derive(Clone, Copy)]
pub(crate) enum Wanted<'a> {
    Read(&'a Pipe),
    Write(&'a Pipe),
}

/// Where all that a bot prints goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Printing {
    Dropped,
    /// To our own stderr.
    Echoed,
    /// Down a pipe.
    Kept,
}

/// Our ends of a worker's pipes. Only reading a reply may wait, and not once [`wait_for`] has found one.
pub(crate) struct Pipes {
    pub(crate) requests: Pipe,
    pub(crate) replies: Pipe,
    pub(crate) output: Option<Pipe>,
}
