//! The flags of `arena evolve`.

use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use clap::{Args, value_parser};

use crate::cli::{FormatArgs, LimitArgs, PluginArgs};
use crate::evolve::{Fitness, Recipe};
use crate::seeds;

/// Evolve a bot's numeric parameters by the Red Tournament
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  arena evolve tactics
  arena evolve tactics:mode=raid ga chaser --cycles 30 --out raider.toml
  arena evolve ipd memory-one:first=1 tft grudger --patience 5
  arena league tactics:mode=raid raider.toml chaser")]
pub(crate) struct EvolveArgs {
    #[arg(help = "NAME[:key=value,...]")]
    pub(super) game: String,

    #[arg(
        value_name = "BOT",
        help = "The bot to evolve, in which given parameters stay fixed, then any fixed opponents \
                [default: the game's bot with the most genes]"
    )]
    pub(super) bots: Vec<String>,

    /// Times that each species evolves against each enemy
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..=100_000))]
    pub(super) cycles: u32,

    /// Stop early after this many cycles without a new best strength
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub(super) patience: Option<u32>,

    /// What selects
    #[arg(long, default_value = "result", ignore_case = true)]
    fitness: Fitness,

    /// Individuals in each species
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = between(3, 1000))]
    population: usize,

    /// Those of them that survive and breed
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = between(2, 999))]
    elite: usize,

    /// Generations against each enemy
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = between(1, 1000))]
    generations: usize,

    /// Games for each individual in a generation
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = between(1, 100))]
    games: usize,

    /// Games per species behind each figure of strength
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = between(1, 1000))]
    trials: usize,

    /// The source of all chance [default: random]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=seeds::LARGEST))]
    pub(super) seed: Option<u64>,

    /// Games played at once; it never changes a result [default: the cores]
    #[arg(long, short, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub(super) jobs: Option<u16>,

    /// The bot file (.toml) to write, or to go on with [default: a new one in evolved/]
    #[arg(long, short, value_name = "FILE")]
    pub(super) out: Option<PathBuf>,

    #[command(flatten)]
    pub(super) limits: LimitArgs,

    #[command(flatten)]
    pub(super) folders: PluginArgs,

    #[command(flatten)]
    pub(super) output: FormatArgs,
}

impl EvolveArgs {
    pub(super) fn recipe(&self) -> Recipe {
        let Self { fitness, population, elite, generations, games, trials, .. } = *self;
        Recipe { fitness, population, elite, generations, games, trials }
    }
}

fn between(least: u64, most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least..=most)
}
