//! The command line: it parses, calls the engine, and prints. `docs/internals/architecture.md` is
//! the map.

mod args;
mod cli;
mod commands;
mod failure;
mod interrupt;
mod output;
mod progress;

use std::process::ExitCode;

use arena_engine::{Engine, Error};
use clap::Parser;

/// Runs the command line of this process. Workers are copies of the calling program, so its `main`
/// must do nothing before this.
pub fn run() -> ExitCode {
    arena_engine::run_if_worker();
    let outcome = interrupt::install()
        .and_then(|cancel| cli::Cli::parse().command.run(&Engine::new(cancel, output::show_event)));
    outcome.unwrap_or_else(|error| {
        let status = match error {
            Error::Left => return ExitCode::SUCCESS,
            Error::Cancelled => return interrupt::EXIT_STATUS.into(),
            Error::Input(_) => 2,
            Error::Failure(_) | Error::Game(_) => 1,
        };
        failure::print(&error);
        status.into()
    })
}
