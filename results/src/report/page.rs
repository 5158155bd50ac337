//! What every page has, and the file that holds one.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

/// How every page begins, which tells it from other files.
pub(super) const SIGNATURE: &str = "<!DOCTYPE html>\n<!-- arena report -->";

/// The style sheet of every page.
pub const STYLES: &str = concat!(
    include_str!("assets/vendor/uplot/uPlot.min.css"),
    include_str!("assets/report.css"),
    include_str!("assets/viewer.css"),
);

/// The script of every page.
pub const SCRIPTS: &str = concat!(
    "'use strict';\n/* uPlot\n\n",
    include_str!("assets/vendor/uplot/LICENSE"),
    "*/\n",
    include_str!("assets/vendor/uplot/uPlot.iife.min.js"),
    include_str!("assets/page.js"),
    include_str!("assets/charts.js"),
    include_str!("assets/heat.js"),
    include_str!("assets/scene.js"),
    include_str!("assets/stage.js"),
    include_str!("assets/film.js"),
    include_str!("assets/viewer.js"),
    include_str!("assets/play.js"),
    include_str!("assets/live.js"),
    "mount(document);\n",
);

/// The content policy of a page that loads [`SCRIPTS`] and [`STYLES`] from beside it.
pub const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; \
                          connect-src 'self'; base-uri 'none'; form-action 'none'";

/// That of a page that holds them.
pub(super) fn policy_of_one_page() -> String {
    let [script, style] = [SCRIPTS, STYLES].map(|text| {
        // A browser reads every line end as a line feed before it takes the hash.
        BASE64_STANDARD.encode(Sha256::digest(text.replace("\r\n", "\n")))
    });
    format!(
        "default-src 'none'; script-src 'sha256-{script}'; style-src 'sha256-{style}'; \
         img-src data:; base-uri 'none'; form-action 'none'"
    )
}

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
    Err(io::Error::other("it exists and is not a report; remove it or write elsewhere"))
}
