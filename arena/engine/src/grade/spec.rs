//! A rubric, and the class that it is for.
//!
//! As for a league, a field is the one declaration of a setting: its flag, its key in the file, and its help.

use std::num::NonZero;
use std::path::PathBuf;

use arena_scoring::Pairing;
use clap::{Args, ValueHint, value_parser};

use crate::flags::{self, Switch};
use crate::input::InputText;
use crate::league::LeagueSpec;
use crate::limits::LimitsSpec;
use crate::roster::BotSources;

const MOST_CYCLES: i64 = 1_000_000;

/// What is to be graded, and how.
#[derive(Clone, Debug, Default, Args)]
pub struct GradeSpec {
    /// What was handed in: an export of Canvas or Moodle, or a folder or archive of entries
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub entries: Vec<PathBuf>,

    /// Grade only this folder, archive or file, as one student's
    #[arg(long, value_name = "PATH", conflicts_with_all = ["entries", "roster"], value_hint = ValueHint::AnyPath)]
    pub submission: Option<PathBuf>,

    /// The gradebook's own export, so that every student of the class has a row
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub roster: Option<PathBuf>,

    /// The folder for grades, feedback and matches; only what it lacks is played [default: graded]
    #[arg(long, short, value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    pub out: Option<PathBuf>,

    /// The game, as for `league`
    #[arg(long, value_name = "GAME")]
    pub game: Option<InputText>,

    /// The assignment's name in the gradebook [default: the rubric's file name]
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,

    /// Give every entry this file, or the files of this folder, unless it has its own
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub provide: Vec<PathBuf>,

    /// Times that each student meets each opponent in each seat order [default: 20]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MOST_CYCLES))]
    pub cycles: Option<u32>,

    /// The most cycles for a score that is too near its threshold to call [default: 8 times --cycles]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MOST_CYCLES))]
    pub max_cycles: Option<u32>,

    /// The source of all chance [default: random, and then kept in --out]
    #[arg(long, value_name = "N", value_parser = flags::seed())]
    pub seed: Option<u64>,

    /// Matches played at once; it never changes a result [default: the cores]
    #[arg(long, short, value_name = "N", value_parser = flags::jobs())]
    pub jobs: Option<NonZero<u16>>,

    /// Play the stored matches that were forfeited again
    #[arg(long, switch(), default_value = "false")]
    pub retry_faults: bool,

    /// What a student must achieve.
    #[arg(skip)]
    pub checks: Vec<CheckRule>,
    /// What a place among the others earns, if anything.
    #[arg(skip)]
    pub league: Option<LeagueRule>,
    /// Further bots to know.
    #[arg(skip)]
    pub sources: BotSources,
    /// What each bot is allowed.
    #[arg(skip)]
    pub limits: LimitsSpec,
    /// The rubric. It may hold the seed, so no confined bot may read it.
    #[arg(skip)]
    pub file: PathBuf,
}

/// One `[[check]]` of a rubric. Only `name` may be left out.
#[derive(Clone, Debug, Default, Args)]
pub struct CheckRule {
    /// The opponent, which takes every other seat.
    #[arg(long)]
    pub against: Option<InputText>,
    /// The score that passes.
    #[arg(long, value_parser = flags::number(-1e12))]
    pub at_least: Option<f64>,
    /// What passing earns.
    #[arg(long, value_parser = flags::number(0.0))]
    pub points: Option<f64>,
    /// What students are told that it is called.
    #[arg(long)]
    pub name: Option<String>,
    /// Where it is written, for errors.
    #[arg(skip)]
    pub place: String,
}

/// The `[league]` of a rubric.
#[derive(Clone, Debug, Default, Args)]
pub struct LeagueRule {
    /// What the first place earns. The last earns none of it, and those between are spaced evenly.
    #[arg(long, value_parser = flags::number(0.0))]
    pub points: Option<f64>,
    /// What the first few places earn, beside that.
    #[arg(long, value_parser = flags::number(0.0))]
    pub places: Vec<f64>,
    /// The staff's bots, which take no place from a student.
    #[arg(long)]
    pub bots: Vec<InputText>,
    /// As for any league.
    #[arg(long, value_parser = value_parser!(u32).range(1..=MOST_CYCLES))]
    pub cycles: Option<u32>,
    /// As for any league.
    #[arg(long, ignore_case = true, value_parser = flags::one_of(&Pairing::ALL, Pairing::name))]
    pub pairing: Option<Pairing>,
    /// As for any league.
    #[arg(long, value_parser = value_parser!(u32).range(1..=LeagueSpec::MOST_ROUNDS.into()))]
    pub rounds: Option<u32>,
}

impl GradeSpec {
    /// The folder that it fills.
    pub fn out(&self) -> PathBuf {
        self.out.clone().unwrap_or_else(|| "graded".into())
    }

    pub(super) fn title(&self) -> String {
        self.title
            .clone()
            .unwrap_or_else(|| self.file.file_stem().unwrap_or_default().to_string_lossy().into())
    }

    pub(super) fn cycles(&self) -> u32 {
        self.cycles.unwrap_or(20)
    }

    pub(super) fn max_cycles(&self) -> u32 {
        self.max_cycles.unwrap_or(8 * self.cycles())
    }
}
