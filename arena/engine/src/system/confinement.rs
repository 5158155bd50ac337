//! What a process may still do when it is confined.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// What is allowed beyond the system's own files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Grant {
    /// Reading and running a file, or all that is in a folder.
    Read(PathBuf),
    /// Seeing the names in a folder and below it.
    List(PathBuf),
    /// Reading and changing all that is in a folder.
    Write(PathBuf),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Confinement {
    pub(crate) grants: Vec<Grant>,
    pub(crate) may_start_programs: bool,
    /// In bytes, for a file that it writes.
    pub(crate) largest_file: u64,
    /// Whether it is a [`Template`](super::Template), which may fork, and loses all by which a fork could
    /// leave it a message.
    pub(crate) is_template: bool,
}
