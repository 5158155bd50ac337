//! `arena check`

mod feedback;
mod game;
mod report;

use std::path::PathBuf;
use std::process::ExitCode;

use arena_engine::{CheckSpec, Engine, Error, InputText, KnownBots, LimitsSpec, Result};
use clap::{Args, ValueHint, value_parser};
use feedback::Feedback;
use game::GameReport;
use report::CheckReport;

use crate::args::{self, FormatArgs, LimitArgs, PluginArgs};
use crate::output;

const MATCHES_PER_CYCLE: u32 = 100;

/// Test a bot before entering it, or a game of your own
#[derive(Debug, Args)]
#[command(after_help = "\
A bot plays `random` in each of its games, with the usual and with odd settings.
The exit status is 1 if it has a fault, is not deterministic or keeps state.

A game is played at random. The exit status is 1 unless it ends, repeats under a
seed, copies independently and keeps its declared facts.

With --entries it is 0 whatever the entries do.

Examples:
  arena check ./libmine.so
  arena check hunter --game onca:plies=60
  arena check nim.py
  arena check --entries entries --game onca --out feedback
  arena check --exec 'mine=python3 bot.py' --game holdem")]
pub(crate) struct CheckArgs {
    /// A bot, a library or an outside game, written as for `league`
    #[arg(value_name = "BOT|GAME", required_unless_present_any = ["exec", "entries"])]
    bot: Option<InputText>,

    /// Check only this game, and only with any settings that you give [default: all that it plays]
    #[arg(long, value_name = "GAME")]
    game: Vec<String>,

    /// Check each entry in this folder, archive or course's export, as `league` would take them in
    #[arg(long, value_name = "PATH", requires = "game", conflicts_with_all = ["bot", "exec"], value_hint = ValueHint::AnyPath)]
    entries: Vec<PathBuf>,

    /// Give every entry this file, or the files of this folder, unless it has its own
    #[arg(long, value_name = "PATH", requires = "entries", value_hint = ValueHint::AnyPath)]
    provide: Vec<PathBuf>,

    /// Write each entry's feedback to this folder
    #[arg(long, short, value_name = "FOLDER", requires = "entries", value_hint = ValueHint::DirPath)]
    out: Option<PathBuf>,

    /// Deals that are played from each seat. A game plays up to 100 matches for each
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u32).range(1..=100_000))]
    cycles: u32,

    /// The source of all chance
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = args::seed())]
    seed: u64,

    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    folders: PluginArgs,

    #[command(flatten)]
    output: FormatArgs,
}

pub(crate) fn run(engine: &Engine, args: &CheckArgs) -> Result<ExitCode> {
    let limits = args.limits.or_usual();
    let finder = args.folders.games(engine, limits);
    let is_bot = |typed: &InputText| {
        let known = KnownBots::load(engine, &args.folders.sources(), limits)?;
        Ok::<_, Error>(known.all().iter().any(|bot| bot.info().answers_to(typed.head())))
    };
    if let Some(typed) =
        args.bot.as_ref().filter(|typed| args.game.is_empty() && finder.is_outside_game(typed))
        && !is_bot(typed)?
    {
        let game = finder.find(typed)?;
        let findings = arena_engine::check_game(
            engine,
            &game,
            args.cycles * MATCHES_PER_CYCLE,
            args.seed,
            limits,
        )?;
        let report = GameReport { title: &game.title, findings };
        output::print(&report.render(args.output.format()))?;
        return Ok(if report.has_passed() { ExitCode::SUCCESS } else { ExitCode::FAILURE });
    }
    let spec = CheckSpec {
        bot: args.bot.clone(),
        games: args.game.clone(),
        sources: args.folders.sources(),
        cycles: args.cycles,
        seed: args.seed,
        limits,
    };
    if !args.entries.is_empty() {
        let checked = arena_engine::check_entries(engine, &args.entries, &args.provide, &spec)?;
        let all = Vec::from_iter(checked.into_iter().map(Feedback::from));
        args.out
            .iter()
            .try_for_each(|folder| feedback::write(&all, folder, &args.terms_of_play()))?;
        return output::print(&feedback::summary(&all, args.output.format()))
            .map(|()| ExitCode::SUCCESS);
    }
    let report = CheckReport::new(arena_engine::check(engine, &spec)?);
    output::print(&report.render(args.output.format(), &args.arguments_of_play()))?;
    Ok(if report.has_passed() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl CheckArgs {
    /// What `arena play` needs in order to know the bots and hold them to the same limits.
    fn arguments_of_play(&self) -> Vec<String> {
        let exec = self.folders.exec.iter().map(|typed| format!("--exec={}", typed.text));
        let plugins =
            self.folders.plugins.iter().map(|path| format!("--plugins={}", path.display()));
        exec.chain(plugins).chain(self.terms_of_play()).collect()
    }

    /// The limits and the seed.
    fn terms_of_play(&self) -> Vec<String> {
        let limits = self.limits.or(LimitsSpec::default()).by_flag();
        let seed = ["--seed".to_owned(), self.seed.to_string()];
        limits.map(|(flag, value)| format!("{flag}={value}")).chain(seed).collect()
    }
}
