//! The flags of `arena evolve`.

use std::num::NonZero;
use std::path::PathBuf;

use arena_engine::{EvolutionSpec, Fitness, InputText, Recipe};
use clap::builder::RangedU64ValueParser;
use clap::{Args, value_parser};

use crate::args::{self, FormatArgs, LimitArgs, PluginArgs, one_of};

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
    pub(super) game: InputText,

    #[arg(
        value_name = "BOT",
        help = "The bot to evolve, in which given parameters stay fixed, then any fixed opponents \
                [default: the game's bot with the most genes]"
    )]
    pub(super) bots: Vec<InputText>,

    /// Times that each species evolves against each enemy
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..=100_000))]
    pub(super) cycles: u32,

    /// Stop early after this many cycles without a new best strength
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub(super) patience: Option<u32>,

    /// How individuals are scored: the game's payoff, the mill model as published or with each change counted,
    /// or chance alone as a control
    #[arg(long, default_value = "result", ignore_case = true)]
    #[arg(value_parser = one_of(&Fitness::ALL, Fitness::name))]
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

    /// Have each generation meet all the enemies, and select on the mean
    #[arg(long)]
    together: bool,

    /// Games for each individual and enemy in a generation
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = between(1, 100))]
    games: usize,

    /// Games per species behind each figure of strength
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = between(1, 1000))]
    trials: usize,

    /// The source of all chance [default: random]
    #[arg(long, value_name = "N", value_parser = args::seed())]
    pub(super) seed: Option<u64>,

    /// Games played at once; it never changes a result [default: the cores]
    #[arg(long, short, value_name = "N", value_parser = args::jobs())]
    pub(super) jobs: Option<NonZero<u16>>,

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
    pub(super) fn spec(&self) -> EvolutionSpec {
        let Self { fitness, population, elite, generations, together, games, trials, .. } = *self;
        EvolutionSpec {
            game: self.game.clone(),
            bots: self.bots.clone(),
            sources: self.folders.sources(),
            cycles: self.cycles,
            patience: self.patience,
            recipe: Recipe { fitness, population, elite, generations, together, games, trials },
            seed: self.seed,
            jobs: self.jobs,
            out: self.out.clone(),
            limits: self.limits.or_usual(),
        }
    }
}

fn between(least: u64, most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least..=most)
}
