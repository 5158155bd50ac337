//! Bots that are handed in: a folder or a zip, or one file of a contest's entries.
//!
//! `contents` reads one, `cache` keeps a private copy of it, and `recipe` and `sources` say how `build`
//! makes a library, a module or a program of that. `open` then gives the bots' code, and `single` its file.

mod build;
mod cache;
mod contents;
mod module_tools;
mod open;
mod recipe;
mod single;
mod sources;
mod toolchain;

pub use cache::BuildOptions;
pub(crate) use cache::{BuiltCopy, Unusable};
pub use contents::is_submission;
pub use single::{Built, build};
