//! Bots in libraries, which are linked into the arena or are in files.

mod connection;
mod kind;
mod look_ahead;
pub(super) mod module;

pub(super) use kind::Library;
