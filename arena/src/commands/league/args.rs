//! The command line of `arena league`.

use std::num::NonZero;
use std::path::PathBuf;

use arena_engine::{InputText, LeagueSpec, TimeLimit};
use arena_results::{FaultLimit, Shard};
use arena_scoring::Pairing;
use clap::{Args, ValueHint, value_parser};

use crate::args::{self, LimitArgs, PluginArgs};
use crate::commands::show::ViewArgs;

/// Play all against all, or in rounds, and print the ranking
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  arena league ipd
  arena league ipd:rounds=50,noise=0.01 tft gtft pavlov --cycles 100
  arena league rps random:copies=2 biased:weights=1/1/4,name=snip --seed 7
  arena league ipd --entries entries --out contest.db
  arena league contest.db --cycles 50      resume it, or add cycles or bots
  arena league ipd --pairing knockout --seeding contest.db --top 8
  arena league league.toml")]
pub(crate) struct LeagueArgs {
    #[arg(help = "NAME[:key=value,...], a league file (.toml) or a stored league (.db)")]
    pub(super) game: String,

    #[arg(
        value_name = "BOT",
        help = "NAME[:key=value,...], a library's PATH, or PATH@NAME[:key=value,...]. Any bot \
                takes name= and copies= [default: every bot that plays the game]"
    )]
    bots: Vec<InputText>,

    /// Enter each folder, zip, .py file and library in this folder, and no shipped bot unless named
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    entries: Vec<PathBuf>,

    /// Times that each pairing is played in each seat order [default: by game]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=LeagueSpec::MOST_CYCLES.into()))]
    cycles: Option<u32>,

    /// Add whole cycles for this long, such as 2h; --cycles is then the most
    #[arg(long = "for", value_name = "TIME")]
    duration: Option<TimeLimit>,

    /// Only time a sample of the matches, and predict how long the league takes
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", hide_possible_values = true, ignore_case = true)]
    estimate: Option<bool>,

    /// Play in rounds, each paired by the results so far [default: all against all]
    #[arg(long, ignore_case = true, value_parser = args::one_of(&Pairing::ALL, Pairing::name))]
    pairing: Option<Pairing>,

    /// Rounds of a Swiss league [default: as many as a knockout has]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=LeagueSpec::MOST_ROUNDS.into()))]
    rounds: Option<u32>,

    /// Enter the bots of a finished league, seeded by their places and under its limits
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    seeding: Option<PathBuf>,

    /// Take only the best N from --seeding
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    top: Option<u32>,

    /// The source of all chance [default: random]
    #[arg(long, value_name = "N", value_parser = args::seed())]
    seed: Option<u64>,

    /// Matches played at once; it never changes a result [default: the cores]
    #[arg(long, short, value_name = "N", value_parser = args::jobs())]
    jobs: Option<NonZero<u16>>,

    /// Let each bot also meet itself
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", hide_possible_values = true, ignore_case = true)]
    self_play: Option<bool>,

    /// Rank only this bot (a label, or a further bot) against the others. If repeated, the
    /// candidates meet the same opponents and not each other
    #[arg(long, value_name = "BOT")]
    gauntlet: Vec<String>,

    /// Play only the Ith of N equal parts, for `arena merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// Store the actions of the shipped bots' matches too, and an outside game's side
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", hide_possible_values = true, ignore_case = true)]
    record: Option<bool>,

    /// Store the end of what each bot prints in its first matches, for `replay` to show
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", hide_possible_values = true, ignore_case = true)]
    keep_output: Option<bool>,

    /// The database; only what it lacks is played [default: a new one in leagues/]
    #[arg(long, short, value_name = "FILE", value_hint = ValueHint::FilePath)]
    out: Option<PathBuf>,

    /// Faults that a bot may have before it is disqualified, or a rate of its scheduled matches
    /// such as 5% [default: 10]
    #[arg(long, value_name = "N")]
    max_faults: Option<FaultLimit>,

    /// Play the stored matches that were forfeited again, and judge disqualifications afresh
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", hide_possible_values = true, ignore_case = true)]
    retry_faults: Option<bool>,

    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    folders: PluginArgs,

    #[command(flatten)]
    view: ViewArgs,
}

/// All that the command is asked for.
#[derive(Default)]
pub(crate) struct Request {
    pub(crate) spec: LeagueSpec,
    pub(crate) view: ViewArgs,
    /// Whether the league is only to be timed.
    pub(crate) estimate: bool,
}

impl LeagueArgs {
    /// What a league file says, with these flags in the place of its keys. Bots and programs add up.
    pub(super) fn over(self, file: Request) -> Request {
        let Request { spec: file, view, estimate } = file;
        let view = self.view.or(view);
        let spec = LeagueSpec {
            game: file.game,
            bots: [file.bots, self.bots].concat(),
            entries: if self.entries.is_empty() { file.entries } else { self.entries },
            sources: self.folders.after(file.sources),
            cycles: self.cycles.or(file.cycles),
            duration: self.duration.or(file.duration),
            pairing: self.pairing.or(file.pairing),
            rounds: self.rounds.or(file.rounds),
            seeding: self.seeding.or(file.seeding),
            top: self.top.or(file.top),
            seed: self.seed.or(file.seed),
            jobs: self.jobs.or(file.jobs),
            self_play: self.self_play.or(file.self_play),
            gauntlet: if self.gauntlet.is_empty() { file.gauntlet } else { self.gauntlet },
            shard: self.shard.or(file.shard),
            record: self.record.or(file.record),
            keep_output: self.keep_output.or(file.keep_output),
            out: self.out.or(file.out),
            max_faults: self.max_faults.or(file.max_faults),
            retry_faults: self.retry_faults.unwrap_or(file.retry_faults),
            limits: self.limits.or(file.limits),
            score: view.score,
            file: file.file,
        };
        Request { spec, view, estimate: self.estimate.unwrap_or(estimate) }
    }
}
