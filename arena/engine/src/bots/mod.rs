//! Bots' code, and the runtimes that play it. Nothing outside this folder asks what kind a bot is of.
//!
//! `runtime` is the seam. `process` is the runtime of libraries, modules and programs, which it reaches through a
//! `connection` of either kind.

mod bot;
mod code;
mod connection;
mod launcher;
mod library;
mod process;
mod program;
mod runtime;
mod submission;

pub(crate) use bot::Bot;
pub(crate) use code::BotCode;
pub(crate) use program::{BRIDGES, Transcribed};
pub(crate) use runtime::{Cause, MatchStart, Report, Runtime};
pub use submission::{BuildOptions, Built, build, is_submission};
pub(crate) use submission::{
    BuiltCopy, HandIn, Language, Provided, Unusable, copy_own_files, label_of,
};
