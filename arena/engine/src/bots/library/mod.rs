//! Bots in libraries, which are linked into the arena or are in files.

mod connection;
mod hazards;
mod kind;
mod look_ahead;

pub(crate) use hazards::SharedSymbols;
pub(crate) use kind::Library;
