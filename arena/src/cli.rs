//! The command line. A league file is read as these same flags.

use std::path::PathBuf;
use std::time::Duration;

use arena_results::Shard;
use arena_results::render::Format;
use bytesize::ByteSize;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueHint, value_parser};
use jiff::fmt::friendly::SpanParser;

use crate::commands::{self, show::ViewArgs};
use crate::input::Typed;
use crate::worker::Limits;
use crate::{output, seeds};

pub(crate) const DEFAULT_LIMITS: Limits = Limits {
    move_time: Duration::from_secs(1),
    match_time: Duration::from_secs(600),
    startup_time: Duration::from_secs(10),
    memory: 1 << 30,
    sandbox: false,
};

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

    Show(commands::show::ShowArgs),

    Report(commands::report::ReportArgs),

    Replay(commands::replay::ReplayArgs),

    Faults(commands::faults::FaultsArgs),

    Merge(commands::merge::MergeArgs),

    Duel(commands::duel::DuelArgs),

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

    New(commands::new::NewArgs),

    Check(commands::check::CheckArgs),

    Evolve(commands::evolve::EvolveArgs),

    Solve(commands::solve::SolveArgs),

    Perft(commands::perft::PerftArgs),

    Manual(commands::manual::ManualArgs),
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

    /// Rank only this bot (a label, or a further bot) against the others. If repeated, the
    /// candidates meet the same opponents and not each other
    #[arg(long, value_name = "BOT")]
    pub(crate) gauntlet: Vec<String>,

    /// Play only the Ith of N equal parts, for `arena merge` to join
    #[arg(long, value_name = "I/N")]
    pub(crate) shard: Option<Shard>,

    /// Store the actions of every match, so that `replay` needs no bots
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", hide_possible_values = true, ignore_case = true)]
    pub(crate) record: Option<bool>,

    /// The database; only what it lacks is played [default: a new one in leagues/]
    #[arg(long, short, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(crate) out: Option<PathBuf>,

    /// Faults that a bot may have before it is disqualified [default: 10]
    #[arg(long, value_name = "N")]
    pub(crate) max_faults: Option<u32>,

    /// Play the stored matches that were forfeited again, and judge disqualifications afresh
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", hide_possible_values = true, ignore_case = true)]
    pub(crate) retry_faults: Option<bool>,

    #[command(flatten)]
    pub(crate) limits: LimitArgs,

    #[command(flatten)]
    pub(crate) folders: PluginArgs,

    #[command(flatten)]
    pub(crate) view: ViewArgs,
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
    #[arg(value_name = "BOT", required_unless_present = "exec")]
    pub(crate) bots: Vec<String>,

    /// The source of all chance [default: random]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=seeds::LARGEST))]
    pub(crate) seed: Option<u64>,

    /// Meet the luck of this cycle of a league with the same seed
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    pub(crate) cycle: u32,

    #[command(flatten)]
    pub(crate) watch: commands::table::WatchArgs,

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

    /// Time for all of a bot's moves in one match [default: 10m]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    match_time: Option<Duration>,

    /// Time for loading or constructing a bot [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    startup_time: Option<Duration>,

    /// Memory for each bot, such as 256MiB [default: 1GiB]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory: Option<u64>,

    /// Confine each bot, in a fresh process for every match
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", hide_possible_values = true, ignore_case = true)]
    sandbox: Option<bool>,
}

impl LimitArgs {
    /// The flags that give these limits again.
    pub(crate) fn as_flags(&self) -> impl Iterator<Item = String> {
        let flags = [
            ("move-time", self.move_time.map(output::duration)),
            ("match-time", self.match_time.map(output::duration)),
            ("startup-time", self.startup_time.map(output::duration)),
            ("memory", self.memory.map(output::size)),
            ("sandbox", self.sandbox.map(|on| on.to_string())),
        ];
        flags.into_iter().filter_map(|(name, value)| Some(format!("--{name}={}", value?)))
    }

    pub(crate) fn or(&self, fallback: Limits) -> Limits {
        Limits {
            move_time: self.move_time.unwrap_or(fallback.move_time),
            startup_time: self.startup_time.unwrap_or(fallback.startup_time),
            match_time: self.match_time.unwrap_or(fallback.match_time),
            memory: self.memory.unwrap_or(fallback.memory),
            sandbox: self.sandbox.unwrap_or(fallback.sandbox),
        }
    }
}

#[derive(Debug, Default, Args)]
pub(crate) struct PluginArgs {
    /// Add the bots of every library in a folder, as ARENA_PLUGINS does
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub(crate) plugins: Vec<PathBuf>,

    /// Enter a program that speaks JSON Lines, as in 'mine=python3 bot.py'
    #[arg(long, value_name = "NAME=COMMAND", value_parser = typed)]
    pub(crate) exec: Vec<Typed>,
}

#[derive(Debug, Args)]
pub(crate) struct FormatArgs {
    /// How to print the results
    #[arg(long, default_value = "table", ignore_case = true)]
    #[arg(value_parser = one_of(&Format::ALL, Format::name))]
    pub(crate) format: Format,
}

/// Parses one of `values` by its name.
pub(crate) fn one_of<T: Copy + Send + Sync>(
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

fn typed(text: &str) -> Result<Typed, std::convert::Infallible> {
    Ok(Typed::argument(text))
}

fn duration(typed: &str) -> Result<Duration, &'static str> {
    let allowed = Duration::from_millis(1)..=Duration::from_secs(24 * 60 * 60);
    let time = SpanParser::new().parse_unsigned_duration(typed.trim().to_lowercase()).ok();
    time.filter(|time| allowed.contains(time))
        .ok_or("expected a time with its unit, from 1ms to 24h")
}

fn size(typed: &str) -> Result<u64, &'static str> {
    let bytes = typed.trim().parse::<ByteSize>().ok().map(|size| size.as_u64());
    bytes
        .filter(|bytes| (16_000_000..=1 << 44).contains(bytes))
        .ok_or("expected a size with its unit, from 16MiB to 16TiB")
}

/// The value of `--jobs`, or else the number of cores.
pub(crate) fn jobs(given: Option<u16>) -> usize {
    let cores = || std::thread::available_parallelism().map_or(1, std::num::NonZero::get);
    given.map_or_else(cores, usize::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stored leagues hold the text on the right, so it must never change.
    #[test]
    fn a_time_is_stored_in_one_form_however_it_is_typed() {
        for (typed, stored) in [
            ("1000ms", "1s"),
            ("10 MIN", "10m"),
            (" 0.05s ", "50ms"),
            ("90s", "1m 30s"),
            ("1.5ms", "1ms 500µs"),
            ("24 hours", "24h"),
        ] {
            assert_eq!(duration(typed).map(output::duration).as_deref(), Ok(stored));
            assert_eq!(duration(stored), duration(typed));
        }
        for typed in ["", "5", "0s", "-1s", "1s ago", "25h", "99999999999999999999h"] {
            assert!(duration(typed).is_err(), "{typed}");
        }
    }
}
