//! Bots that are programs: what `--exec` names.

mod command;
mod connection;
mod grants;
mod json_lines;
mod kind;
mod own_files;
mod transcript;

pub(crate) use kind::Program;
pub(crate) use transcript::Transcribed;
