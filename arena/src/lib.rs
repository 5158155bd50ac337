//! The host: loads bots, schedules leagues, supervises the workers that play them, and prints the
//! results. Its interface is the command line; `docs/internals/architecture.md` is the map.

mod cli;
mod commands;
mod error;
mod evolve;
mod game;
mod input;
mod interrupt;
mod league;
mod league_file;
mod library;
mod linux;
mod output;
mod recording;
mod roster;
mod schedule;
mod seeds;
mod worker;

use std::process::ExitCode;

/// Runs the command line of this process. Workers are copies of the calling program, so its `main`
/// must do nothing before this.
pub fn run() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().collect();
    if let [_, first, arena] = &arguments[..]
        && first == worker::ARGUMENT
    {
        worker::start(&arena.to_string_lossy());
    }
    let outcome = interrupt::install().and_then(|()| commands::run(&arguments));
    outcome.map_or_else(error::Error::report, |()| ExitCode::SUCCESS)
}
