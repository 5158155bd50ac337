//! How a build's command is run.

use std::io;
use std::path::{Path, PathBuf};

use arena_portable::command_line;

/// The line goes in a batch file, since `cmd` does not read quotes in its arguments as other programs do.
pub(crate) fn command(line: &str, scratch: &Path, _: u64) -> io::Result<(PathBuf, Vec<String>)> {
    let script = scratch.join("build.bat");
    let lines = Vec::from_iter(["@echo off"].into_iter().chain(line.lines()));
    std::fs::write(&script, lines.join("\r\n") + "\r\n")?;
    Ok((script, Vec::new()))
}

pub(crate) fn own_command(line: &str, _: &Path, _: u64) -> io::Result<(PathBuf, Vec<String>)> {
    let words = command_line::split(line).unwrap_or_default();
    let (program, arguments) =
        words.split_first().ok_or_else(|| io::Error::other("a quote is not closed"))?;
    Ok((program.into(), arguments.to_vec()))
}
