//! What a league is asked to be.
//!
//! A field is the one declaration of a setting: its flag, its key in a league file, its check, and
//! in its comment the help.

use std::num::NonZero;
use std::path::PathBuf;

use arena_results::{FaultLimit, League, Shard};
use arena_scoring::{Pairing, Score};
use clap::{Args, ValueHint, value_parser};

use crate::flags::{self, Switch};
use crate::input::InputText;
use crate::limits::{Limits, LimitsSpec, TimeLimit};
use crate::remote::RemoteSpec;
use crate::roster::BotSources;

/// What a league is asked to be. What is left out is as stored in `out`, or else has its default.
#[derive(Clone, Debug, Default, PartialEq, Args)]
pub struct LeagueSpec {
    /// `None` goes on with the league in `out`, whose bots then take part without being named.
    #[arg(
        required = true,
        help = "NAME[:key=value,...], a league file (.toml) or a stored league (.db)"
    )]
    pub game: Option<InputText>,

    /// With none, every known bot that plays the game takes part.
    #[arg(
        value_name = "BOT",
        help = "NAME[:key=value,...], a library's PATH, or PATH@NAME[:key=value,...]. Any bot \
                takes name= and copies= [default: every bot that plays the game]"
    )]
    pub bots: Vec<InputText>,

    /// Enter each bot in this folder, archive or export of Canvas or Moodle, and no shipped bot unless named
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub entries: Vec<PathBuf>,

    /// Give every entry this file, or the files of this folder, unless it has its own
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub provide: Vec<PathBuf>,

    /// Times that each pairing is played in each seat order [default: by game]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=LeagueSpec::MOST_CYCLES.into()))]
    pub cycles: Option<u32>,

    /// Add whole cycles for this long, such as 2h; --cycles is then the most
    #[arg(long = "for", value_name = "TIME")]
    pub duration: Option<TimeLimit>,

    /// Play in rounds, each paired by the results so far [default: all against all]
    #[arg(long, ignore_case = true, value_parser = flags::one_of(&Pairing::ALL, Pairing::name))]
    pub pairing: Option<Pairing>,

    /// Rounds of a Swiss league [default: as many as a knockout has]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=LeagueSpec::MOST_ROUNDS.into()))]
    pub rounds: Option<u32>,

    /// Enter the bots of a finished league, seeded by their places and under its limits
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub seeding: Option<PathBuf>,

    /// Take only the best N from --seeding
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub top: Option<u32>,

    /// The source of all chance [default: random]
    #[arg(long, value_name = "N", value_parser = flags::seed())]
    pub seed: Option<u64>,

    /// Matches played at once; it never changes a result [default: the cores]
    #[arg(long, short, value_name = "N", value_parser = flags::jobs())]
    pub jobs: Option<NonZero<u16>>,

    /// Let each bot also meet itself
    #[arg(long, switch())]
    pub self_play: Option<bool>,

    /// Rank only this bot (a label, or a further bot) against the others. If repeated, the
    /// candidates meet the same opponents and not each other
    #[arg(long, value_name = "BOT")]
    pub gauntlet: Vec<String>,

    /// Play only the Ith of N equal parts, for `arena merge` to join
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,

    /// Store the actions of the shipped bots' matches too, and an outside game's side
    #[arg(long, switch())]
    pub record: Option<bool>,

    /// Store the end of what each bot prints in its first matches, for `replay` to show
    #[arg(long, switch())]
    pub keep_output: Option<bool>,

    /// The database; only what it lacks is played [default: a new one in leagues/]
    #[arg(long, short, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub out: Option<PathBuf>,

    /// Faults that a bot may have before it is disqualified, or a rate of its scheduled matches
    /// such as 5% [default: 10]
    #[arg(long, value_name = "N")]
    pub max_faults: Option<FaultLimit>,

    /// Play the stored matches that were forfeited again, and judge disqualifications afresh
    #[arg(long, switch(), default_value = "false")]
    pub retry_faults: bool,

    /// What the bots that ask a service are allowed.
    #[command(flatten)]
    pub remote: RemoteSpec,

    // Other commands have flags for these three too, so the command line declares those.
    /// Further bots to know.
    #[arg(skip)]
    pub sources: BotSources,

    /// What each bot is allowed.
    #[arg(skip)]
    pub limits: LimitsSpec,

    /// What the league is ranked by, unless a reader says otherwise.
    #[arg(skip)]
    pub score: Option<Score>,

    /// Whether, in a new league, all matches of a cycle have one deal and each seat one seed.
    #[arg(skip)]
    pub common_luck: bool,

    /// The file that this was read from. It may hold the seed, so no confined bot may read it.
    #[arg(skip)]
    pub file: Option<PathBuf>,
}

impl LeagueSpec {
    /// Where leagues go unless told otherwise.
    pub const FOLDER: &str = "leagues";

    /// The most that `cycles` can be.
    pub const MOST_CYCLES: u32 = 1_000_000_000;

    /// The most that `rounds` can be.
    pub const MOST_ROUNDS: u32 = 100;

    /// Those of `league`. Trust changes no result, so it is not stored, and is given for each run.
    pub(super) fn limits_in(&self, league: &League) -> Limits {
        Limits { trust: self.limits.trust == Some(true), ..league.into() }
    }
}
