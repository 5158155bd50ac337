//! The kinds of bot. Each is a folder with a type that implements [`BotKind`]; nothing outside this
//! folder asks which kind it has.

mod bot;
mod kind;
mod library;
mod program;
mod submission;

pub(crate) use bot::Bot;
pub(crate) use kind::{BotKind, Connection, Isolation, MatchStart};
pub(crate) use library::{Library, SharedSymbols};
pub(crate) use program::{Axelrod, Program, Transcribed};
pub use submission::{BuildOptions, is_submission};
pub(crate) use submission::{BuiltCopy, Submission, Unusable};
