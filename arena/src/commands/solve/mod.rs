//! `arena solve`

mod args;
mod destination;
mod holdem;
mod matrix;
mod onca;
mod render;
mod report;
mod tree;

use arena_algorithms::solving::policy_file;
use arena_engine::{Engine, Error, GameFinder, Limits, Result};
use arena_games::Family;
use arena_games::catalog::Listing;
use arena_games::holdem::Holdem;
use arena_games::matrix::Matrix;
use arena_games::onca::Onca;
use arena_games::tree::Tree;
pub(crate) use args::SolveArgs;
use destination::check_destination;

use crate::output;

pub(crate) fn run(engine: &Engine, args: &SolveArgs) -> Result<()> {
    let choice =
        GameFinder::new(engine, &[], Limits::default()).find(&args.game.as_str().into())?;
    let game = choice.build(2)?;
    let (family, title) = (game.info().family, &choice.title.clone());
    // The names of our own games' sets tell their history; those in a file need not.
    let with_history = Listing::find(&choice.name).is_ok_and(|listing| listing.is_file_type);
    let unreadable = |error| Error::failure("read the game", error);
    if Holdem::reads(family) {
        return holdem::train(
            engine,
            &Holdem::decode(family, game.rules()).map_err(unreadable)?,
            args,
        );
    }
    if Onca::reads(family) {
        return onca::solve(args);
    }
    args.allow_only(
        &choice.name,
        &["--method", "--iterations", "--tolerance", "--policy", "--beliefs"],
    )?;
    let tree;
    let report = if Tree::reads(family) {
        // A large tree is not to be held twice, nor its file.
        let rules = game.rules().to_vec();
        drop((game, choice));
        tree = Tree::decode(family, &rules).map_err(unreadable)?;
        drop(rules);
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
        tree = matrix::round(&matrix, &game.info().sides);
        matrix::solve(title, &matrix, &tree, args)?
    } else {
        let name = &choice.name;
        return Err(Error::input(format!(
            "{name} is not a game tree, a matrix game, holdem or onca"
        )));
    };
    output::print(&render::report(&report, args.output.format(), with_history))
}
