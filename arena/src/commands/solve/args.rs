//! The flags of `arena solve`.

use std::num::NonZero;
use std::path::PathBuf;

use arena_algorithms::solving::cfr::Method;
use arena_engine::{Error, MemoryLimit, Result};
use clap::{Args, ValueEnum, ValueHint, value_parser};

use crate::args::{self, FormatArgs};

/// Find the equilibria of a game tree or a matrix game, or train a hold'em strategy
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  arena solve kuhn
  arena solve leduc --method dcfr --iterations 1000 --save leduc.toml
  arena solve leduc --policy leduc.toml
  arena solve examples/games/chicken.nfg
  arena solve holdem --depths 10 --iterations 100000 --save short.strategy")]
pub(crate) struct SolveArgs {
    #[arg(help = "NAME[:key=value,...] or a Gambit file (.efg or .nfg)")]
    pub(super) game: String,

    /// How to solve it [default: exact where that applies, else cfr+]
    #[arg(long, ignore_case = true)]
    pub(super) method: Option<Approach>,

    /// Run this many iterations of CFR, or at most this many with --tolerance. In hold'em each is a deal
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000_000_000))]
    pub(super) iterations: Option<u64>,

    /// Run CFR until the value is good to this much [default: 1e-4]
    #[arg(long, value_name = "X", value_parser = tolerance, allow_negative_numbers = true)]
    pub(super) tolerance: Option<f64>,

    /// Write the policy, for the bots `cfr:policy=FILE` and `policy:file=FILE`, or `cfr-holdem:strategy=FILE`
    #[arg(long, alias = "out", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) save: Option<PathBuf>,

    /// Do not solve; give the value and exploitability of this policy
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    #[arg(conflicts_with_all = ["method", "iterations"])]
    pub(super) policy: Option<PathBuf>,

    #[command(flatten)]
    pub(super) output: FormatArgs,

    #[command(flatten, next_help_heading = "Hold'em")]
    pub(super) training: TrainingArgs,
}

#[derive(Debug, Default, PartialEq, Args)]
pub(super) struct TrainingArgs {
    /// The stacks to train, in big blinds, the most important first [default: 100,2.5,4,7,11,17,28,50,200]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub(super) depths: Vec<f32>,

    /// The source of all chance [default: 0]
    #[arg(long, value_name = "N", value_parser = args::seed())]
    pub(super) seed: Option<u64>,

    /// The threads to use [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = args::jobs())]
    pub(super) jobs: Option<NonZero<u16>>,

    /// The most memory to use; less gives coarser buckets of hands [default: 1GiB]
    #[arg(long, value_name = "SIZE")]
    pub(super) memory: Option<MemoryLimit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Approach {
    Cfr,
    #[value(name = "cfr+", alias = "cfr-plus")]
    CfrPlus,
    Dcfr,
    Exact,
}

impl SolveArgs {
    /// The variant of CFR to run, or `None` for an exact method.
    pub(super) fn variant(&self, has_exact_method: bool) -> Result<Option<Method>> {
        let sets_a_goal = self.iterations.is_some() || self.tolerance.is_some();
        match self.method {
            Some(Approach::Exact) if sets_a_goal => {
                Err(Error::input("--iterations and --tolerance are for CFR, not --method exact"))
            }
            Some(Approach::Exact) if !has_exact_method => Err(Error::input(
                "--method exact is for matrix games for two, and trees of perfect information",
            )),
            Some(Approach::Exact) => Ok(None),
            None if has_exact_method && !sets_a_goal => Ok(None),
            None | Some(Approach::CfrPlus) => Ok(Some(Method::Plus)),
            Some(Approach::Cfr) => Ok(Some(Method::Plain)),
            Some(Approach::Dcfr) => Ok(Some(Method::Discounted)),
        }
    }
}

fn tolerance(typed: &str) -> Result<f64, &'static str> {
    let tolerance = typed.parse().ok().filter(|x: &f64| x.is_finite() && *x > 0.0);
    tolerance.ok_or("expected a number above 0, such as 1e-6")
}
