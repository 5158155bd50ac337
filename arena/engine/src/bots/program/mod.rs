//! Bots that are programs: Python files, what `--exec` names, and the bridges to Axelrod, to language models and to poker clients.

mod connection;
mod json_lines;
mod kind;
mod notes;
mod questions;
mod surveys;
mod tensors;
mod transcript;

pub(crate) use kind::BRIDGES;
pub(super) use kind::Program;
pub(crate) use transcript::Transcribed;
