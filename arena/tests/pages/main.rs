//! Reports, the server and contests.

mod browser;
mod contest;
mod feedback_in_browser;
mod play_in_browser;
mod reloads_in_browser;
mod report;
mod report_in_browser;
mod serve;
mod serve_in_browser;
#[path = "../support/mod.rs"]
mod support;
mod viewer_in_browser;
