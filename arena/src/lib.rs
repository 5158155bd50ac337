//! The command line: it parses, calls the engine, and prints. `docs/internals/architecture.md` is
//! the map.

mod args;
mod cli;
mod commands;
mod failure;
mod flag_file;
mod help;
mod interrupt;
mod messages;
mod output;
mod progress;

use std::process::ExitCode;

use arena_engine::{Engine, Error};
use clap::{CommandFactory, FromArgMatches};

use crate::messages::Messages;

/// Runs the command line of this process. Workers are copies of the calling program, so its `main`
/// must do nothing before this.
pub fn run() -> ExitCode {
    arena_engine::run_if_worker();
    let outcome = interrupt::install()
        .and_then(|cancel| parse()?.run(&Engine::new(cancel, output::show_event)));
    outcome.unwrap_or_else(|error| {
        let status = match error {
            Error::Left => return ExitCode::SUCCESS,
            Error::Cancelled => return interrupt::EXIT_STATUS.into(),
            Error::Input(_) | Error::NeedsBudget(_) => 2,
            Error::Failure(_) | Error::Game(_) | Error::BrokenTrust(_) | Error::OverBudget(_) => 1,
        };
        failure::print(&error);
        status.into()
    })
}

fn parse() -> Result<cli::Command, Error> {
    // The shells of Windows leave it to a program to expand `*`.
    let matches = help::with_groups(cli::Cli::command()).try_get_matches_from(wild::args_os());
    let parsed = matches.and_then(|mut matches| cli::Cli::from_arg_matches_mut(&mut matches));
    // Even a command line that makes no sense may say how it wants to hear that.
    let lenient = || {
        cli::Cli::command().ignore_errors(true).try_get_matches().ok()?.get_one("messages").copied()
    };
    if parsed.as_ref().map_or_else(|_| lenient(), |cli| Some(cli.messages)) == Some(Messages::Json)
    {
        messages::switch_to_json();
        progress::send_as_json();
    }
    match parsed {
        Ok(cli) => Ok(cli.command),
        Err(error) if error.use_stderr() && messages::is_json() => {
            Err(Error::input(args::reason(&error)))
        }
        Err(error) => error.exit(),
    }
}
