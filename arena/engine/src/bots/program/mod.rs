//! Bots that are programs: Python files, what `--exec` names, and the bridge to Axelrod.

mod connection;
mod json_lines;
mod kind;
mod questions;
mod surveys;
mod tensors;
mod transcript;

pub(crate) use kind::AXELROD;
pub(super) use kind::Program;
pub(crate) use transcript::Transcribed;
