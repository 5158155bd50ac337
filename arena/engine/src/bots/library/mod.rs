//! Bots in libraries, which are linked into the arena or are in files.

mod binary;
mod connection;
mod dependencies;
mod hazards;
mod kind;

pub(crate) use binary::is_library_name;
pub(crate) use hazards::SharedSymbols;
pub(crate) use kind::Library;
