//! The command line of `arena duel`.

use std::num::NonZero;
use std::path::PathBuf;

use arena_engine::{DuelSpec, InputText, RemoteSpec};
use arena_scoring::{Conclusion, Method, Score};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint, value_parser};

use crate::args::{self, FormatArgs, LimitArgs, PluginArgs, number, one_of};

/// Play until it is clear which of two bots is better
#[derive(Debug, Args)]
#[command(after_help = "\
Exit status: 0 better, 3 worse, 4 equal within the margin, 5 undecided,
6 better but left out of --accept.

Examples:
  arena duel kuhn cfr random
  arena duel onca new/libmine.so old/libmine.so --accept better,equal
  arena duel ipd:noise=0.05 gtft tft --against pavlov --against tft")]
pub(crate) struct DuelArgs {
    #[arg(help = "NAME[:key=value,...]")]
    pub(super) game: InputText,

    /// The bot that the verdict is about, written as for `league`
    #[arg(value_name = "BOT")]
    pub(super) bot: InputText,

    /// The bot that it is compared with
    #[arg(value_name = "RIVAL")]
    pub(super) rival: InputText,

    /// Compare their payoffs against this bot, not each other; may be repeated
    #[arg(long, value_name = "BOT")]
    pub(super) against: Vec<InputText>,

    /// What to compare [default: by game]
    #[arg(long, ignore_case = true, value_parser = one_of(&[Score::Payoff, Score::Adjusted, Score::Aivat, Score::Elo], Score::name))]
    pub(super) score: Option<Score>,

    /// The largest difference that counts as equal [default: 20 Elo, or by game]
    #[arg(long, value_name = "X", value_parser = number(0.0))]
    pub(super) margin: Option<f64>,

    /// How sure the verdict must be, in percent
    #[arg(long, value_name = "PERCENT", default_value = "95", value_parser = percentage)]
    pub(super) confidence: f64,

    /// betting keeps its confidence for any bots; mixture is quicker on long matches, and approximate
    /// [default: betting, or mixture with --score aivat]
    #[arg(long, ignore_case = true, value_parser = method())]
    method: Option<Method>,

    /// The most cycles to play
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    #[arg(value_parser = value_parser!(u32).range(1..=1_000_000_000))]
    pub(super) cycles: u32,

    /// The verdicts that exit with status 0
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "better")]
    #[arg(ignore_case = true, value_parser = one_of(&Conclusion::ALL, Conclusion::name))]
    pub(super) accept: Vec<Conclusion>,

    /// The source of all chance [default: random]
    #[arg(long, value_name = "N", value_parser = args::seed())]
    pub(super) seed: Option<u64>,

    /// Matches played at once; it never changes a result [default: the cores]
    #[arg(long, short, value_name = "N", value_parser = args::jobs())]
    pub(super) jobs: Option<NonZero<u16>>,

    /// Faults that a bot may have before it loses the duel
    #[arg(long, value_name = "N", default_value_t = 10)]
    pub(super) max_faults: u32,

    /// Store the matches as a league, or go on with a stored duel [default: with a remote bot, in leagues/]
    #[arg(long, short, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) out: Option<PathBuf>,

    #[command(flatten)]
    remote: RemoteSpec,

    #[command(flatten)]
    pub(super) limits: LimitArgs,

    #[command(flatten)]
    pub(super) folders: PluginArgs,

    #[command(flatten)]
    pub(super) output: FormatArgs,
}

impl DuelArgs {
    pub(super) fn spec(&self) -> DuelSpec {
        let Self { score, method, confidence, margin, cycles, seed, jobs, max_faults, .. } = *self;
        DuelSpec {
            game: self.game.clone(),
            bot: self.bot.clone(),
            rival: self.rival.clone(),
            against: self.against.clone(),
            sources: self.folders.sources(),
            limits: self.limits.or_usual(),
            out: self.out.clone(),
            remote: self.remote.clone(),
            score,
            // A bet cannot use what is known of the luck.
            method: method.unwrap_or(if score == Some(Score::Aivat) {
                Method::Mixture
            } else {
                Method::Betting
            }),
            confidence,
            margin,
            cycles,
            seed,
            jobs,
            max_faults,
        }
    }
}

fn method() -> impl TypedValueParser<Value = Method> {
    let [betting, mixture] = Method::ALL.map(|method| PossibleValue::new(method.name()));
    PossibleValuesParser::new([betting.alias("bernstein"), mixture.clone()]).map(move |typed| {
        if mixture.matches(&typed, true) { Method::Mixture } else { Method::Betting }
    })
}

fn percentage(typed: &str) -> Result<f64, &'static str> {
    let number = typed.trim().trim_end_matches('%').parse().ok();
    number.filter(|number| (50.0..=99.9999).contains(number)).ok_or("expected 50 to 99.9999")
}
