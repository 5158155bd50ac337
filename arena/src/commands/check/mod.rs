//! `arena check`

mod report;
mod trial;

use arena_games::catalog::{self, Listing};
use clap::{Args, value_parser};
use report::Report;
use trial::{Case, Trial};

use crate::cli::{DEFAULT_LIMITS, FormatArgs, LimitArgs, PluginArgs};
use crate::error::{Error, Result};
use crate::game::GameChoice;
use crate::input::Typed;
use crate::roster::{Entrant, Known, Recruiter};
use crate::{output, seeds};

/// Test a bot before entering it
#[derive(Debug, Args)]
#[command(after_help = "\
It plays `random` in each of its games, with the usual and with odd settings.
The exit status is 1 if it has a fault, is not deterministic or keeps state.

Examples:
  arena check ./libmine.so
  arena check hunter --game onca:plies=60
  arena check --exec 'mine=python3 bot.py' --game holdem")]
pub(crate) struct CheckArgs {
    /// A bot or a library, written as for `league`
    #[arg(required_unless_present = "exec")]
    bot: Option<String>,

    /// Only this game; with settings, only those [default: all that it plays]
    #[arg(long, value_name = "GAME")]
    game: Vec<String>,

    /// Deals that are played from each seat
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u32).range(1..=100_000))]
    cycles: u32,

    /// The source of all chance
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(..=seeds::LARGEST))]
    seed: u64,

    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    folders: PluginArgs,

    #[command(flatten)]
    output: FormatArgs,
}

pub(super) fn run(args: &CheckArgs) -> Result<()> {
    let limits = args.limits.or(DEFAULT_LIMITS);
    let cases = cases(&args.game)?;
    let mut known = Known::load(&args.folders, limits)?;
    let opponent = known.sparring_partner()?;
    let bar = output::progress_bar(0, cases.len() as u64, "games");
    let (mut findings, mut first_error) = (Vec::new(), None);
    for case in &cases {
        let mut recruiter = Recruiter::new(known, &case.game)?;
        match candidates(args, &mut recruiter) {
            Ok(bots) => {
                for bot in &bots {
                    let (seed, cycles) = (args.seed, args.cycles);
                    findings.push(
                        Trial { case, bot, opponent: &opponent, limits, seed, cycles }.run()?,
                    );
                }
            }
            Err(Error::Input(_)) if recruiter.has_met_stranger() && args.game.is_empty() => {}
            Err(error @ Error::Input(_)) if args.game.is_empty() => {
                first_error = first_error.or(Some(error));
            }
            Err(error) => return Err(error),
        }
        known = recruiter.known;
        bar.inc(1);
    }
    drop(bar);
    if findings.is_empty() {
        let none =
            || Error::input("it plays none of the games that need no file; name one with --game");
        return Err(first_error.unwrap_or_else(none));
    }
    let report = Report::new(findings);
    output::print(&report.render(args.output.format, &args.arguments_of_play()))?;
    if report.has_passed() { Ok(()) } else { Err(Error::Status(1)) }
}

impl CheckArgs {
    /// What `arena play` needs in order to know the bots and hold them to the same limits.
    fn arguments_of_play(&self) -> Vec<String> {
        let exec = self.folders.exec.iter().map(|typed| format!("--exec={}", typed.text));
        let plugins =
            self.folders.plugins.iter().map(|path| format!("--plugins={}", path.display()));
        let seed = ["--seed".to_owned(), self.seed.to_string()];
        exec.chain(plugins).chain(self.limits.as_flags()).chain(seed).collect()
    }
}

fn candidates(args: &CheckArgs, recruiter: &mut Recruiter<'_>) -> Result<Vec<Entrant>> {
    match &args.bot {
        Some(bot) => recruiter.these(&[Typed::argument(bot)]),
        None => recruiter.other_programs(&[]),
    }
}

/// The games that were named, or else all. One that has no settings brings its edge cases.
fn cases(named: &[String]) -> Result<Vec<Case>> {
    let all = catalog::games().filter(|game| !game.is_file_type).map(|game| game.name.to_owned());
    let named = if named.is_empty() { all.collect() } else { named.to_vec() };
    let mut cases = Vec::new();
    for text in named {
        let Ok(Listing { name, example, edge_cases, .. }) = Listing::find(&text) else {
            cases.push(Case::new(text, 2)?);
            continue;
        };
        for &(headcount, settings) in [(2, *example)].iter().chain(*edge_cases) {
            let separator = if settings.is_empty() { "" } else { ":" };
            cases.push(Case::new(format!("{name}{separator}{settings}"), headcount)?);
        }
    }
    Ok(cases)
}

impl Case {
    fn new(text: String, headcount: usize) -> Result<Self> {
        Ok(Self { game: GameChoice::parse(&Typed::argument(&text))?, text, headcount })
    }
}
