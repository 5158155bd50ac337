//! What every page has, and the file that holds one.

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

/// How every page begins, which tells it from other files.
pub(super) const SIGNATURE: &str = "<!DOCTYPE html>\n<!-- arena report -->";

/// The style sheet of every page.
pub const STYLES: &str = concat!(
    include_str!("assets/vendor/uplot/uPlot.min.css"),
    include_str!("assets/report.css"),
    include_str!("assets/viewer.css"),
    include_str!("assets/contest.css"),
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
    include_str!("assets/contest.js"),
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
