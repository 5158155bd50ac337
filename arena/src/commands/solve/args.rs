//! The flags of `arena solve`.

use std::num::NonZero;
use std::path::PathBuf;

use arena_algorithms::solving::cfr::Method;
use arena_engine::{Error, MemoryLimit, Result};
use clap::{Args, ValueEnum, ValueHint, value_parser};

use crate::args::{self, FormatArgs};

/// Find the equilibria of a game tree or a matrix game, train a hold'em strategy, or solve Jogo da Onça
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  arena solve kuhn
  arena solve leduc --method dcfr --iterations 1000 --save leduc.toml
  arena solve leduc --policy leduc.toml
  arena solve examples/games/chicken.nfg
  arena solve examples/games/threat.efg --method logit --beliefs
  arena solve holdem --depths 10 --iterations 100000 --save short.strategy
  arena solve onca --dogs 10 --save onca.table")]
pub(crate) struct SolveArgs {
    #[arg(help = "NAME[:key=value,...] or a Gambit file (.efg or .nfg)")]
    pub(super) game: String,

    /// How to solve it [default: exact where that applies, else cfr+, and logit if that fails]
    #[arg(long, ignore_case = true)]
    pub(super) method: Option<Approach>,

    /// Run this many iterations of CFR, or at most this many with --tolerance. In hold'em each is a deal
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000_000_000))]
    pub(super) iterations: Option<u64>,

    /// Run CFR until the value is good to this much [default: 1e-4]
    #[arg(long, value_name = "X", value_parser = tolerance, allow_negative_numbers = true)]
    pub(super) tolerance: Option<f64>,

    /// Write the result, for `cfr:policy=FILE`, `policy:file=FILE`, `cfr-holdem:strategy=FILE` or `hunter:table=FILE`
    #[arg(long, alias = "out", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) save: Option<PathBuf>,

    /// Do not solve; give the value and exploitability of this policy
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    #[arg(conflicts_with_all = ["method", "iterations"])]
    pub(super) policy: Option<PathBuf>,

    /// For each information set, also give the beliefs, each action's value and the chance of getting there
    #[arg(long)]
    pub(super) beliefs: bool,

    #[command(flatten)]
    pub(super) output: FormatArgs,

    #[command(flatten, next_help_heading = "Hold'em and Jogo da Onça")]
    pub(super) large: LargeGameArgs,
}

#[derive(Debug, Args)]
pub(super) struct LargeGameArgs {
    /// In hold'em, the stacks to train, in big blinds, the most important first [default: 100,2.5,4,7,11,17,28,50,200]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub(super) depths: Vec<f32>,

    /// In onca, stop after the positions with this many dogs [default: 14]
    #[arg(long, value_name = "K", value_parser = value_parser!(u8).range(10..=14))]
    pub(super) dogs: Option<u8>,

    /// In hold'em, the source of all chance [default: 0]
    #[arg(long, value_name = "N", value_parser = args::seed())]
    pub(super) seed: Option<u64>,

    /// The threads to use [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = args::jobs())]
    pub(super) jobs: Option<NonZero<u16>>,

    /// The most memory to use. In hold'em, less gives coarser buckets of hands [default: 1GiB there]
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
    Logit,
}

/// The flags that only some solvers take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flag {
    Method,
    Iterations,
    Tolerance,
    Policy,
    Beliefs,
    Depths,
    Dogs,
    Seed,
    Jobs,
    Memory,
}

impl std::fmt::Display for Flag {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "--{}", format!("{self:?}").to_lowercase())
    }
}

/// What is to be run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Algorithm {
    Cfr(Method),
    Exact,
    Logit,
}

impl SolveArgs {
    pub(super) fn algorithm(&self, has_exact_method: bool) -> Result<Algorithm> {
        let sets_a_goal = self.iterations.is_some() || self.tolerance.is_some();
        match self.method {
            Some(Approach::Exact) if sets_a_goal => {
                Err(Error::input("--iterations and --tolerance are for CFR, not --method exact"))
            }
            Some(Approach::Exact) if !has_exact_method => Err(Error::input(
                "--method exact is for matrix games for two, and trees of perfect information",
            )),
            Some(Approach::Logit) if self.iterations.is_some() => {
                Err(Error::input("--iterations is for CFR, not --method logit"))
            }
            Some(Approach::Exact) => Ok(Algorithm::Exact),
            Some(Approach::Logit) => Ok(Algorithm::Logit),
            None if has_exact_method && !sets_a_goal => Ok(Algorithm::Exact),
            None | Some(Approach::CfrPlus) => Ok(Algorithm::Cfr(Method::Plus)),
            Some(Approach::Cfr) => Ok(Algorithm::Cfr(Method::Plain)),
            Some(Approach::Dcfr) => Ok(Algorithm::Cfr(Method::Discounted)),
        }
    }

    pub(super) fn given(&self) -> impl Iterator<Item = Flag> {
        let Self {
            method,
            iterations,
            tolerance,
            policy,
            beliefs,
            large,
            game: _,
            save: _,
            output: _,
        } = self;
        let LargeGameArgs { depths, dogs, seed, jobs, memory } = large;
        let flags = [
            (Flag::Method, method.is_some()),
            (Flag::Iterations, iterations.is_some()),
            (Flag::Tolerance, tolerance.is_some()),
            (Flag::Policy, policy.is_some()),
            (Flag::Beliefs, *beliefs),
            (Flag::Depths, !depths.is_empty()),
            (Flag::Dogs, dogs.is_some()),
            (Flag::Seed, seed.is_some()),
            (Flag::Jobs, jobs.is_some()),
            (Flag::Memory, memory.is_some()),
        ];
        flags.into_iter().filter_map(|(flag, is_given)| is_given.then_some(flag))
    }

    /// Runs `work` with the threads of `--jobs` as rayon's.
    pub(super) fn on_threads<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let count = self.large.jobs.map_or(0, |jobs| jobs.get().into());
        let threads = rayon::ThreadPoolBuilder::new().num_threads(count).build();
        threads.map_err(|error| Error::failure("start threads", error))?.install(work)
    }
}

fn tolerance(typed: &str) -> Result<f64, &'static str> {
    let tolerance = typed.parse().ok().filter(|x: &f64| x.is_finite() && *x > 0.0);
    tolerance.ok_or("expected a number above 0, such as 1e-6")
}
