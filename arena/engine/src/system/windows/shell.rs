//! How a build's command is run.

use std::io;
use std::path::Path;

use arena_portable::command_line;

/// The line goes in a batch file, since `cmd` does not read quotes in its arguments as other programs do.
pub(crate) fn command(line: &str, scratch: &Path, _: u64) -> io::Result<Vec<String>> {
    let script = scratch.join("build.bat");
    let lines = Vec::from_iter(["@echo off"].into_iter().chain(line.lines()));
    std::fs::write(&script, lines.join("\r\n") + "\r\n")?;
    Ok(vec![script.to_string_lossy().into_owned()])
}

pub(crate) fn own_command(line: &str, _: &Path, _: u64) -> io::Result<Vec<String>> {
    command_line::split(line).ok_or_else(|| io::Error::other("a quote is not closed"))
}
