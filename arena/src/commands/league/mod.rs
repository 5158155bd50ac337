//! `arena league`

mod args;
mod file;

use std::path::PathBuf;
use std::time::Instant;

use arena_engine::{Engine, Error, GameFinder, InputText, LeagueRun, LeagueSpec, Result, files};
use arena_games::catalog::Listing;
use arena_results::render::{count, headline};
pub(crate) use args::LeagueArgs;

use super::epilogue;
use super::show::{self, ViewArgs};
use crate::{interrupt, output};

pub(crate) fn run(engine: &Engine, args: LeagueArgs) -> Result<()> {
    let (spec, view) = specify(args)?;
    let mut run = LeagueRun::prepare(engine, &spec)?;
    let (league, bots) = (run.settings(), count(run.roster().len() as u64, "bot", "bots"));
    let cycles = count(league.cycles.into(), "cycle", "cycles");
    output::note(headline(&league.title, &format!(": {bots}, {cycles}, seed {}", league.seed)));
    output::note(format_args!("Storing in {}", run.store().path().display()));

    let started = Instant::now();
    let outcome = interrupt::deferred(|| run.play());
    let (played, seconds) =
        (count(run.played(), "match", "matches"), started.elapsed().as_secs_f64());
    output::note(format_args!("Played {played} in {seconds:.1} s."));
    let store = run.store();
    match outcome {
        Ok(()) => show::print(store, &view),
        Err(_) if let Err(gone) = store.require_in_place() => Err(gone.into()),
        Err(Error::Failure(reason)) if store.league().is_ok_and(|league| league.is_some()) => {
            let hint = epilogue::resume_hint(store.path());
            Err(Error::Failure(format!("{reason}. What was stored is safe. {hint}")))
        }
        Err(Error::Cancelled) => {
            // The interruption is what the exit status must tell, even if the output is gone too.
            show::print(store, &view).ok();
            if store.league()?.is_some_and(|league| league.shard.is_some()) {
                output::note(epilogue::resume_hint(store.path()));
            }
            Err(Error::Cancelled)
        }
        Err(other) => Err(other),
    }
}

/// Reads GAME as a game, a league file or a stored league, and adds the flags.
fn specify(args: LeagueArgs) -> Result<(LeagueSpec, ViewArgs)> {
    let (game, path) = (InputText::from(args.game.as_str()), PathBuf::from(&args.game));
    let is_file =
        Listing::find(game.head()).is_err() && path.is_file() && !GameFinder::is_game(&path);
    if is_file && files::has_extension(&path, "toml") {
        let (spec, view) = file::read(&path)?;
        return Ok(args.over(spec, view));
    }
    let (spec, view) = args.over(LeagueSpec::default(), ViewArgs::default());
    if !is_file {
        return Ok((LeagueSpec { game: Some(game), ..spec }, view));
    }
    if spec.out.as_ref().is_some_and(|out| out.canonicalize().ok() != path.canonicalize().ok()) {
        return Err(Error::input("a stored league goes on in its own file; leave out --out"));
    }
    Ok((LeagueSpec { out: Some(path), ..spec }, view))
}
