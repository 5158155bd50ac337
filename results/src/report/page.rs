//! What every page has, and the file that holds one.

use std::fs::File;
use std::io::{self, Read};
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
