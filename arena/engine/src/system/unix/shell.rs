//! How a build's command is run.

use std::io;
use std::path::{Path, PathBuf};

/// The program and the arguments that run `line` in the system's shell. They may need a file in the build's scratch folder. No file
/// that it writes may be larger than `largest_file` bytes, where the system can see to that.
pub(crate) fn command(
    line: &str,
    _scratch: &Path,
    largest_file: u64,
) -> io::Result<(PathBuf, Vec<String>)> {
    // The limit also holds for a file that has no name. It is in blocks of 512 bytes.
    let script = format!("ulimit -f {}\n{line}", largest_file / 512);
    Ok(("/bin/sh".into(), vec!["-c".into(), script]))
}

/// The same for a line of our own making, which is only words that are quoted as for `sh`.
pub(crate) use command as own_command;
