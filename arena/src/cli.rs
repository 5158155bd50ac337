//! The commands.

use std::process::ExitCode;

use arena_engine::{Engine, Result};
use arena_results::secrets;
use clap::{CommandFactory, Parser, Subcommand};

use crate::commands::{
    build, check, combine, contest, duel, env, evolve, exploit, export, faults, grade, league,
    list, manual, merge, new, perft, play, replay, report, serve, show, solve, sweep,
};
use crate::messages::Messages;
use crate::output;

/// Leagues for game-playing bots.
#[derive(Debug, Parser)]
#[command(name = "arena", version, args_override_self = true, max_term_width = 80)]
#[command(after_help = "\
Examples:
  arena league ipd                  every shipped strategy against every other
  arena league ipd tft ./libmine.so your bot against tit-for-tat
  arena list ipd                    a game's settings and its bots
  arena play rps:rounds=5 human cycle")]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,

    /// Write progress, warnings and errors as text, or as JSON Lines
    #[arg(long, global = true, hide = true, value_enum, ignore_case = true)]
    #[arg(value_name = "FORM", default_value_t = Messages::Text)]
    pub(crate) messages: Messages,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    League(league::LeagueArgs),
    #[command(about = "Play leagues over a grid of game settings and bot parameters")]
    #[command(after_help = sweep::EXAMPLES)]
    Sweep(sweep::SweepArgs),
    Show(show::ShowArgs),
    Report(report::ReportArgs),
    Serve(serve::ServeArgs),
    Replay(replay::ReplayArgs),
    Export(export::ExportArgs),
    Faults(faults::FaultsArgs),
    Merge(merge::MergeArgs),
    Combine(combine::CombineArgs),
    Duel(duel::DuelArgs),
    List(list::ListArgs),
    Play(play::PlayArgs),
    New(new::NewArgs),
    Build(build::BuildArgs),
    Check(check::CheckArgs),
    Grade(grade::GradeArgs),
    Contest(contest::ContestArgs),
    Evolve(evolve::EvolveArgs),
    Solve(solve::SolveArgs),
    Exploit(exploit::ExploitArgs),
    Perft(perft::PerftArgs),
    Manual(manual::ManualArgs),
    #[command(hide = true)]
    Env(env::EnvArgs),
}

impl Command {
    pub(crate) fn run(self, engine: &Engine) -> Result<ExitCode> {
        // An error may quote an argument before anything has found a secret in it.
        std::env::args_os().for_each(|argument| secrets::learn_from(&argument.to_string_lossy()));
        let outcome = self.dispatch(engine);
        output::sum_up_repeats();
        outcome
    }

    fn dispatch(self, engine: &Engine) -> Result<ExitCode> {
        match self {
            Self::Duel(args) => return duel::run(engine, &args),
            Self::Check(args) => return check::run(engine, &args),
            Self::League(args) => league::run(engine, args),
            Self::Sweep(args) => sweep::run(engine, args),
            Self::Show(args) => show::run(engine, &args),
            Self::Export(args) => export::run(engine, &args),
            Self::Report(args) => report::run(engine, &args),
            Self::Serve(args) => serve::run(args),
            Self::Replay(args) => replay::run(engine, &args),
            Self::Faults(args) => faults::run(&args),
            Self::Merge(args) => merge::run(engine, &args),
            Self::Combine(args) => combine::run(&args),
            Self::List(args) => list::run(engine, &args),
            Self::Play(args) => play::run(engine, &args),
            Self::New(args) => new::run(engine, &args),
            Self::Build(args) => build::run(engine, &args),
            Self::Grade(args) => grade::run(engine, args),
            Self::Contest(args) => contest::run(engine, args),
            Self::Evolve(args) => evolve::run(engine, &args),
            Self::Solve(args) => solve::run(engine, &args),
            Self::Exploit(args) => exploit::run(engine, &args),
            Self::Env(args) => env::run(engine, &args),
            Self::Perft(args) => perft::run(&args),
            Self::Manual(args) => manual::run(&args, Cli::command()),
        }
        .map(|()| ExitCode::SUCCESS)
    }
}
