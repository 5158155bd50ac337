//! What every page has.

/// How every report begins, which tells it from other files.
pub const SIGNATURE: &str = "<!DOCTYPE html>\n<!-- arena report -->";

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
