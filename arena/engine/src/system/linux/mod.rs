//! The back end for Linux.

mod lifetime;
mod openings;
mod proc;
mod same_core;
mod sandbox;
mod shared_file;
mod syscalls;
mod template;

pub(super) use lifetime::{
    adopt_orphans, become_keeper, become_worker, close_descriptors_from, own_program,
};
pub(crate) use openings::read_during;
pub use proc::free_memory;
pub(super) use proc::{FOOTPRINT_LIFE, activity, cpu_time, footprint, processes_with_parents};
pub(crate) use same_core::SameCore;
pub(crate) use sandbox::{can_confine, confine, readable_when_confined};
pub(crate) use shared_file::SharedFile;
pub(crate) use template::Template;
