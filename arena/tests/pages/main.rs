//! Reports and the server.

mod browser;
mod report;
mod report_in_browser;
mod serve;
mod serve_in_browser;
#[path = "../support/mod.rs"]
mod support;
