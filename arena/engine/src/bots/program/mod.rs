//! Bots that are programs: Python files, what `--exec` names, and the bridge to Axelrod.

mod axelrod;
mod connection;
mod json_lines;
mod kind;
mod questions;
mod transcript;

pub(crate) use axelrod::Axelrod;
pub(crate) use kind::Program;
pub(crate) use transcript::Transcribed;
