//! `arena solve`

mod args;
mod destination;
mod holdem;
mod matrix;
mod onca;
mod render;
mod report;
mod solver;
mod tree;

use arena_engine::{Engine, Error, GameFinder, Limits, Result};
pub(crate) use args::SolveArgs;
use solver::{Solver, Task};

const SOLVERS: [Solver; 4] = [tree::SOLVER, matrix::SOLVER, holdem::SOLVER, onca::SOLVER];

pub(crate) fn run(engine: &Engine, args: &SolveArgs) -> Result<()> {
    let mut task = task(engine, args)?;
    let Some(solver) = SOLVERS.iter().find(|solver| (solver.reads)(task.family)) else {
        let [others @ .., last] = SOLVERS.map(|solver| solver.kind);
        return Err(Error::input(format!("{} is not {} or {last}", task.name, others.join(", "))));
    };
    if let Some(stray) = args.given().find(|flag| !solver.takes.contains(flag)) {
        return Err(Error::input(format!("{stray} is not for {}", task.name)));
    }
    (solver.run)(&mut task)
}

/// The game and its file, which may be large, are not kept.
fn task<'a>(engine: &'a Engine, args: &'a SolveArgs) -> Result<Task<'a>> {
    let choice =
        GameFinder::new(engine, &[], Limits::default()).find(&args.game.as_str().into())?;
    let (game, name, title) = (choice.build(2)?, choice.name.clone(), choice.title.clone());
    let (family, sides) = (game.info().family, game.info().sides.clone());
    Ok(Task { engine, args, name, title, sides, family, rules: game.rules().to_vec() })
}
