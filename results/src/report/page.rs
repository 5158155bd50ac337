//! What every page has, and the file that holds one.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

/// How every report begins, which tells it from other files.
pub(super) const SIGNATURE: &str = "<!DOCTYPE html>\n<!-- arena report -->";

pub(super) const STYLES: &str =
    concat!(include_str!("assets/vendor/uplot/uPlot.min.css"), include_str!("assets/report.css"));

pub(super) const SCRIPTS: &str = concat!(
    "'use strict';\n/* uPlot\n\n",
    include_str!("assets/vendor/uplot/LICENSE"),
    "*/\n",
    include_str!("assets/vendor/uplot/uPlot.iife.min.js"),
    include_str!("assets/page.js"),
    include_str!("assets/charts.js"),
    include_str!("assets/heat.js"),
    include_str!("assets/viewer.js"),
);

pub(super) fn render(page: &impl askama::Template) -> String {
    page.render().expect("a page holds only text and numbers")
}

/// Only a missing file, an empty one or an earlier report may be written.
pub fn require_replaceable(path: &Path) -> io::Result<()> {
    let Ok(metadata) = path.metadata() else { return Ok(()) };
    if !metadata.is_file() {
        return Err(io::Error::other("this is not a file; give --out the name of one"));
    }
    let mut start = Vec::new();
    File::open(path)?.take(SIGNATURE.len() as u64 + 1).read_to_end(&mut start)?;
    // Version control may have changed the line ends of a published page.
    start.retain(|&byte| byte != b'\r');
    if start.is_empty() || start.starts_with(SIGNATURE.as_bytes()) {
        return Ok(());
    }
    Err(io::Error::other("it exists and is not a report; remove it or name another with --out"))
}

/// Replaces the file in one step, so that a web server never shows half a page.
pub fn replace(path: &Path, page: &str) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let draft = path.with_file_name(format!(".report-{}.part", std::process::id()));
    let mut file = File::create_new(&draft)?;
    let written = file.write_all(page.as_bytes()).and_then(|()| fs::rename(&draft, &path));
    written.inspect_err(|_| drop(fs::remove_file(&draft)))
}
