//! The command line. A league file is read as these same flags.

use std::path::PathBuf;
use std::time::Duration;

use arena_results::render::Format;
use arena_scoring::Score;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueHint, value_parser};

use crate::seeds;
use crate::worker::Limits;

pub(crate) const DEFAULT_LIMITS: Limits =
    Limits { move_time: Duration::from_secs(1), startup_time: Duration::from_secs(10) };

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
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Play all against all, and print the ranking
    #[command(after_help = "\
Examples:
  arena league ipd
  arena league ipd:rounds=50,noise=0.01 tft gtft pavlov --cycles 100
  arena league rps random:copies=2 biased:weights=1/1/4,name=snip --seed 7
  arena league ipd --plugins bots --out contest.db
  arena league contest.db --cycles 50      resume it, or add cycles or bots
  arena league league.toml")]
    League(LeagueArgs),

    /// Print the standings of a stored league
    #[command(after_help = "\
Examples:
  arena show
  arena show contest.db --score neau
  arena show contest.db --crosstable --format csv")]
    Show(ShowArgs),

    /// Show a stored match move by move, or check poker hand histories
    #[command(after_help = "\
Examples:
  arena replay contest.db 3.12
  arena replay poker.db 1.1 --history hands.phhs
  arena replay hands.phhs --format json")]
    Replay(ReplayArgs),

    /// List the games and bots, with their parameters
    #[command(after_help = "\
Examples:
  arena list
  arena list ipd
  arena list gtft
  arena list ./libmine.so")]
    List(ListArgs),

    /// Play one match and show it move by move
    #[command(after_help = "\
Examples:
  arena play ipd:rounds=10 tft prober
  arena play rps:rounds=5 human biased
  arena play holdem human smart fuzzy --decisions mine.jsonl")]
    Play(PlayArgs),

    Evolve(crate::commands::evolve::EvolveArgs),

    Solve(crate::commands::solve::SolveArgs),

    Perft(crate::commands::perft::PerftArgs),
}

#[derive(Debug, Args)]
pub(crate) struct LeagueArgs {
    #[arg(help = "NAME[:key=value,...], a league file (.toml) or a stored league (.db)")]
    pub(crate) game: String,

    #[arg(
        value_name = "BOT",
        help = "NAME[:key=value,...], a library's PATH, or PATH@NAME[:key=value,...]. Any bot \
                takes name= and copies= [default: every bot that plays the game]"
    )]
    pub(crate) bots: Vec<String>,

    /// Times that each pairing is played in each seat order [default: by game]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000_000))]
    pub(crate) cycles: Option<u32>,

    /// The source of all chance [default: random]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=seeds::LARGEST))]
    pub(crate) seed: Option<u64>,

    /// Matches played at once; it never changes a result [default: the cores]
    #[arg(long, short, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub(crate) jobs: Option<u16>,

    /// Let each bot also meet itself
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", hide_possible_values = true, ignore_case = true)]
    pub(crate) self_play: Option<bool>,

    /// The database; only what it lacks is played [default: a new one in leagues/]
    #[arg(long, short, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(crate) out: Option<PathBuf>,

    /// Faults that a bot may have before it is disqualified [default: 10]
    #[arg(long, value_name = "N")]
    pub(crate) max_faults: Option<u32>,

    #[command(flatten)]
    pub(crate) limits: LimitArgs,

    #[command(flatten)]
    pub(crate) folders: PluginArgs,

    #[command(flatten)]
    pub(crate) view: ViewArgs,
}

#[derive(Debug, Args)]
pub(crate) struct ShowArgs {
    /// A league database [default: the newest in leagues/]
    pub(crate) file: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) view: ViewArgs,
}

#[derive(Debug, Args)]
pub(crate) struct ReplayArgs {
    /// A league database, or hand histories (.phh or .phhs)
    pub(crate) file: PathBuf,

    /// A match as CYCLE.NUMBER [default: the first], or a hand [default: all]
    #[arg(value_name = "MATCH")]
    pub(crate) which: Option<String>,

    /// Write the match to a new file, as PHH (.phhs) for holdem
    #[arg(long, value_name = "FILE")]
    pub(crate) history: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) output: FormatArgs,
}

#[derive(Debug, Args)]
pub(crate) struct ListArgs {
    /// A game, a bot or a library [default: everything]
    pub(crate) name: Option<String>,

    #[command(flatten)]
    pub(crate) folders: PluginArgs,

    #[command(flatten)]
    pub(crate) output: FormatArgs,
}

#[derive(Debug, Args)]
pub(crate) struct PlayArgs {
    #[arg(help = "NAME[:key=value,...]")]
    pub(crate) game: String,

    /// A bot for each seat, written as for `league`; `human` is you
    #[arg(value_name = "BOT", required = true)]
    pub(crate) bots: Vec<String>,

    /// The source of all chance [default: random]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=seeds::LARGEST))]
    pub(crate) seed: Option<u64>,

    /// Meet the luck of this cycle of a league with the same seed
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    pub(crate) cycle: u32,

    /// Write the match to a new file, as PHH (.phhs) for holdem
    #[arg(long, value_name = "FILE")]
    pub(crate) history: Option<PathBuf>,

    /// Add each of the person's decisions, with its view, to a JSON Lines file
    #[arg(long, value_name = "FILE")]
    pub(crate) decisions: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) limits: LimitArgs,

    #[command(flatten)]
    pub(crate) folders: PluginArgs,
}

#[derive(Debug, Args)]
pub(crate) struct LimitArgs {
    /// Time for one move, such as 500ms [default: 1s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    move_time: Option<Duration>,

    /// Time for loading or constructing a bot [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    startup_time: Option<Duration>,
}

impl LimitArgs {
    pub(crate) fn or(&self, fallback: Limits) -> Limits {
        Limits {
            move_time: self.move_time.unwrap_or(fallback.move_time),
            startup_time: self.startup_time.unwrap_or(fallback.startup_time),
        }
    }
}

#[derive(Debug, Args)]
pub(crate) struct PluginArgs {
    /// Add the bots of every library in a folder, as ARENA_PLUGINS does
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub(crate) plugins: Vec<PathBuf>,
}

#[derive(Debug, Args)]
pub(crate) struct ViewArgs {
    /// What to rank by [default: by game]
    #[arg(long, ignore_case = true, value_parser = one_of(&Score::ALL, Score::name))]
    pub(crate) score: Option<Score>,

    /// Also print each bot's score against each other; as CSV, only that
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", hide_possible_values = true, ignore_case = true)]
    pub(crate) crosstable: Option<bool>,

    #[command(flatten)]
    pub(crate) output: FormatArgs,
}

#[derive(Debug, Args)]
pub(crate) struct FormatArgs {
    /// How to print the results
    #[arg(long, default_value = "table", ignore_case = true)]
    #[arg(value_parser = one_of(&Format::ALL, Format::name))]
    pub(crate) format: Format,
}

/// Parses one of `values` by its name.
fn one_of<T: Copy + Send + Sync>(
    values: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(values.iter().map(|&value| name(value))).try_map(move |typed| {
        values
            .iter()
            .copied()
            .find(|&value| name(value).eq_ignore_ascii_case(&typed))
            .ok_or("unknown")
    })
}

fn duration(typed: &str) -> Result<Duration, &'static str> {
    let allowed = Duration::from_millis(1)..=Duration::from_secs(24 * 60 * 60);
    let time = humantime::parse_duration(&typed.to_lowercase()).ok();
    time.filter(|time| allowed.contains(time))
        .ok_or("expected a time with its unit, from 1ms to 24h")
}

/// The value of `--jobs`, or else the number of cores.
pub(crate) fn jobs(given: Option<u16>) -> usize {
    let cores = || std::thread::available_parallelism().map_or(1, std::num::NonZero::get);
    given.map_or_else(cores, usize::from)
}
