//! One module for each command.

pub(crate) mod evolve;
mod human;
mod league;
mod list;
pub(crate) mod perft;
mod play;
mod replay;
mod show;
pub(crate) mod solve;
mod table;

use std::ffi::OsString;

use clap::Parser;

use crate::cli::{Cli, Command};
use crate::error::Result;

pub(crate) fn run(arguments: &[OsString]) -> Result<()> {
    crate::linux::allow_many_files();
    match Cli::parse_from(arguments).command {
        Command::League(args) => league::run(args, arguments),
        Command::Show(args) => show::run(&args),
        Command::Replay(args) => replay::run(&args),
        Command::List(args) => list::run(&args),
        Command::Play(args) => play::run(&args),
        Command::Evolve(args) => evolve::run(&args),
        Command::Perft(args) => perft::run(&args),
        Command::Solve(args) => solve::run(&args),
    }
}
