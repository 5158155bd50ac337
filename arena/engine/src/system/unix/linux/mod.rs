//! What only Linux offers.

pub(super) mod lifetime;
mod mailbox;
mod openings;
mod same_core;
mod sandbox;
mod shared_file;
mod syscalls;
mod template;

/// Other systems have the `stand_ins` for these.
pub(in crate::system) mod extras {
    pub(crate) use super::mailbox::Mailbox;
    pub(crate) use super::openings::read_during;
    pub(crate) use super::same_core::SameCore;
    pub(crate) use super::sandbox::{can_confine, confine, readable_when_confined};
    pub(crate) use super::shared_file::SharedFile;
    pub(crate) use super::template::Template;
}
