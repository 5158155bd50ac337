//! `arena solve`

mod matrix;
mod render;
mod report;
mod tree;

use std::io::Read;
use std::path::{Path, PathBuf};

use arena_algorithms::solving::cfr::Method;
use arena_algorithms::solving::policy_file;
use arena_games::Family;
use arena_games::catalog::Listing;
use arena_games::matrix::Matrix;
use arena_games::tree::Tree;
use clap::{Args, ValueEnum, ValueHint, value_parser};

use crate::cli::FormatArgs;
use crate::error::{Error, Result};
use crate::game::GameChoice;
use crate::input::Typed;
use crate::output;

/// Find the equilibria of a game tree or a matrix game
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  arena solve kuhn
  arena solve leduc --method dcfr --iterations 1000 --save leduc.toml
  arena solve leduc --policy leduc.toml
  arena solve examples/games/chicken.nfg")]
pub(crate) struct SolveArgs {
    #[arg(help = "NAME[:key=value,...] or a Gambit file (.efg or .nfg)")]
    game: String,

    /// How to solve it [default: exact where that applies, else cfr+]
    #[arg(long, ignore_case = true)]
    method: Option<Approach>,

    /// Run this many iterations of CFR, or at most this many with --tolerance
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000_000_000))]
    iterations: Option<u64>,

    /// Run CFR until the value is good to this much [default: 1e-4]
    #[arg(long, value_name = "X", value_parser = tolerance, allow_negative_numbers = true)]
    tolerance: Option<f64>,

    /// Write the policy, for the bots `cfr:policy=FILE` and `policy:file=FILE`
    #[arg(long, alias = "out", value_name = "FILE", value_hint = ValueHint::FilePath)]
    save: Option<PathBuf>,

    /// Do not solve; give the value and exploitability of this policy
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    #[arg(conflicts_with_all = ["method", "iterations"])]
    policy: Option<PathBuf>,

    #[command(flatten)]
    output: FormatArgs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Approach {
    Cfr,
    #[value(name = "cfr+", alias = "cfr-plus")]
    CfrPlus,
    Dcfr,
    Exact,
}

impl SolveArgs {
    /// The variant of CFR to run, or `None` for an exact method.
    fn variant(&self, has_exact_method: bool) -> Result<Option<Method>> {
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

pub(super) fn run(args: &SolveArgs) -> Result<()> {
    let choice = GameChoice::parse(&Typed::argument(&args.game))?;
    let game = choice.build(2)?;
    let (family, title) = (game.info().family, &choice.title);
    let unreadable = |error| Error::failure("read the game", error);
    let report = if Tree::reads(family) {
        let tree = Tree::decode(family, game.rules()).map_err(unreadable)?;
        args.save.as_deref().map(check_destination).transpose()?;
        let (policy, report) = tree::solve(title, &tree, args)?;
        if let Some(path) = &args.save {
            std::fs::write(path, policy_file::write(&tree, &policy))
                .map_err(|error| Error::failure(&format!("write {}", path.display()), error))?;
            output::note(format_args!("Saved the policy as {}", output::quoted(path)));
        }
        report
    } else if Matrix::reads(family) {
        if args.save.is_some() || args.policy.is_some() {
            return Err(Error::input(
                "policy files are for trees; in a matrix game, the bot `biased` plays any mixture",
            ));
        }
        let matrix = Matrix::decode(family, game.rules()).map_err(unreadable)?;
        matrix::solve(title, &matrix, &game.info().sides, args)?
    } else {
        let name = &choice.name;
        return Err(Error::input(format!("{name} is neither a game tree nor a matrix game")));
    };
    // The names of our own games' sets tell their history; those in a file need not.
    let with_history = Listing::find(&choice.name)?.is_file_type;
    output::print(&render::report(&report, args.output.format, with_history))
}

/// Refuses, before any work is done, a place where a policy cannot go or would destroy something.
fn check_destination(path: &Path) -> Result<()> {
    let refuse = |reason| Err(Error::input(reason).at(path.display()));
    if path.is_dir() {
        return refuse("this is a folder, not a file");
    }
    if path.parent().is_some_and(|folder| folder != Path::new("") && !folder.is_dir()) {
        return refuse("its folder does not exist");
    }
    if path.is_file() {
        let (heading, mut start) = (policy_file::HEADING.as_bytes(), Vec::new());
        std::fs::File::open(path)
            .and_then(|file| file.take(heading.len() as u64).read_to_end(&mut start))
            .map_err(|error| Error::input(error).at(path.display()))?;
        if !heading.starts_with(&start) {
            return refuse("this file is not a saved policy, so it is not overwritten");
        }
    }
    Ok(())
}

fn tolerance(typed: &str) -> Result<f64, &'static str> {
    let tolerance = typed.parse().ok().filter(|x: &f64| x.is_finite() && *x > 0.0);
    tolerance.ok_or("expected a number above 0, such as 1e-6")
}
