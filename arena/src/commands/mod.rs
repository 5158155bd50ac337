//! One module for each command.

pub(crate) mod check;
pub(crate) mod duel;
mod epilogue;
pub(crate) mod evolve;
pub(crate) mod faults;
mod human;
mod league;
mod list;
pub(crate) mod manual;
pub(crate) mod merge;
pub(crate) mod new;
pub(crate) mod perft;
mod play;
pub(crate) mod replay;
pub(crate) mod report;
pub(crate) mod show;
pub(crate) mod solve;
pub(crate) mod table;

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
        Command::Duel(args) => duel::run(&args),
        Command::Report(args) => report::run(&args),
        Command::New(args) => new::run(&args),
        Command::Manual(args) => manual::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Faults(args) => faults::run(&args),
        Command::Merge(args) => merge::run(&args),
        Command::List(args) => list::run(&args),
        Command::Play(args) => play::run(&args),
        Command::Evolve(args) => evolve::run(&args),
        Command::Perft(args) => perft::run(&args),
        Command::Solve(args) => solve::run(&args),
    }
}
