//! `arena solve`

mod args;
mod holdem;
mod matrix;
mod render;
mod report;
mod tree;

use std::io::Read;
use std::path::Path;

use arena_algorithms::solving::policy_file;
use arena_engine::{Engine, Error, GameFinder, Limits, Result};
use arena_games::Family;
use arena_games::catalog::Listing;
use arena_games::holdem::Holdem;
use arena_games::matrix::Matrix;
use arena_games::tree::Tree;
pub(crate) use args::SolveArgs;
use args::TrainingArgs;

use crate::output;

pub(crate) fn run(engine: &Engine, args: &SolveArgs) -> Result<()> {
    let choice =
        GameFinder::new(engine, &[], Limits::default()).find(&args.game.as_str().into())?;
    let game = choice.build(2)?;
    let (family, title) = (game.info().family, &choice.title);
    let unreadable = |error| Error::failure("read the game", error);
    if Holdem::reads(family) {
        return holdem::train(
            engine,
            &Holdem::decode(family, game.rules()).map_err(unreadable)?,
            args,
        );
    }
    if args.training != TrainingArgs::default() {
        return Err(Error::input("--depths, --seed, --jobs and --memory are for holdem"));
    }
    let report = if Tree::reads(family) {
        let tree = Tree::decode(family, game.rules()).map_err(unreadable)?;
        let check = |path| check_destination(path, policy_file::HEADING, "a saved policy");
        args.save.as_deref().map(check).transpose()?;
        let (policy, report) = tree::solve(title, &tree, args)?;
        if let Some(path) = &args.save {
            arena_engine::files::replace(path, &policy_file::write(&tree, &policy))?;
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
        return Err(Error::input(format!("{name} is not a game tree, a matrix game or hold'em")));
    };
    // The names of our own games' sets tell their history; those in a file need not.
    let with_history = Listing::find(&choice.name)?.is_file_type;
    output::print(&render::report(&report, args.output.format(), with_history))
}

/// Refuses, before any work is done, a place where a file cannot go or would destroy something.
/// An earlier file of its `kind` begins with `heading`.
fn check_destination(path: &Path, heading: &str, kind: &str) -> Result<()> {
    let refuse = |reason: &str| Err(Error::input(reason).at(path.display()));
    if path.is_dir() {
        return refuse("this is a folder, not a file");
    }
    if path.parent().is_some_and(|folder| folder != Path::new("") && !folder.is_dir()) {
        return refuse("its folder does not exist");
    }
    if path.is_file() {
        let (heading, mut start) = (heading.as_bytes(), Vec::new());
        std::fs::File::open(path)
            .and_then(|file| file.take(heading.len() as u64).read_to_end(&mut start))
            .map_err(|error| Error::input(error).at(path.display()))?;
        if !heading.starts_with(&start) {
            return refuse(&format!("this file is not {kind}, so it is not overwritten"));
        }
    }
    Ok(())
}
