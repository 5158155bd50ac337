//! The files that hold a bot's or a game's code: what is in them, what makes them what they are, and
//! how they are started. Nothing here runs them.

mod binary;
mod command;
mod dependencies;
mod edits;
mod folders;
mod grants;
mod library;
mod program;
pub(crate) mod python;
mod watched_files;

pub(crate) use binary::{Binary, is_library_name, is_module_name};
pub(crate) use command::is_installed;
pub(crate) use edits::Edits;
pub(crate) use grants::needs_of_installed;
pub(crate) use library::LibraryFile;
pub(crate) use program::ProgramFiles;
pub(crate) use watched_files::{Fingerprint, WatchedFiles};
