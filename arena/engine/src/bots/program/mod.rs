//! Bots that are programs: Python files, and what `--exec` names.

mod connection;
mod json_lines;
mod kind;
mod questions;
mod transcript;

pub(crate) use kind::Program;
pub(crate) use transcript::Transcribed;
