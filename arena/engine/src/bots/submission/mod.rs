//! Bots that are handed in: a folder, an archive or a source file, or one of a contest's entries.
//!
//! `hand_in` lists those, with `export` for a course system's names. `contents` reads one, and `cache`
//! keeps a private copy of it. `layout` finds the bot in that, and `recipe` says how `build` makes a library,
//! a module or a program of it. `open` then gives the bots' code, and `single` its file.

mod archive;
mod build;
mod cache;
mod contents;
mod export;
mod hand_in;
mod java;
mod language;
mod layout;
mod module_tools;
mod open;
mod provided;
mod recipe;
mod single;
mod sources;
mod toolchain;

pub use cache::BuildOptions;
pub(crate) use cache::{BuiltCopy, Unusable};
pub(crate) use contents::copy_own_files;
pub use hand_in::is_submission;
pub(crate) use hand_in::{HandIn, label_of};
pub(crate) use language::Language;
pub(crate) use provided::Provided;
pub use single::{Built, build};
