//! A league or an evolution as one self-contained HTML page.
//!
//! [`Findings`] reads a league and picks the recorded matches worth showing. The host, which knows
//! the game, plays those back into [`Exhibits`]. The templates escape all text, and the page's
//! scripts only ever insert it as text.

mod analyses;
mod chart;
mod crosstable;
mod discretion;
mod evolution;
mod exhibits;
mod figures;
mod findings;
mod league;
mod selection;
mod standings;
mod survey;

pub use discretion::Discretion;
pub use evolution::{Evolution, Yardstick};
pub use exhibits::{Course, Exhibits, Frame, Replay, Setting};
pub use findings::Findings;

/// How every report begins, which tells it from other files.
pub const SIGNATURE: &str = "<!DOCTYPE html>\n<!-- arena report -->";

const STYLES: &str =
    concat!(include_str!("assets/vendor/uplot/uPlot.min.css"), include_str!("assets/report.css"));

const SCRIPTS: &str = concat!(
    "'use strict';\n/* uPlot\n\n",
    include_str!("assets/vendor/uplot/LICENSE"),
    "*/\n",
    include_str!("assets/vendor/uplot/uPlot.iife.min.js"),
    include_str!("assets/page.js"),
    include_str!("assets/charts.js"),
    include_str!("assets/heat.js"),
    include_str!("assets/viewer.js"),
);

fn render(page: &impl askama::Template) -> String {
    page.render().expect("a page holds only text and numbers")
}
