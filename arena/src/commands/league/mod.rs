//! `arena league`

mod args;
mod budget;
mod estimate;

use std::path::PathBuf;
use std::time::Instant;

use arena_engine::{Engine, Error, GameFinder, Result, files};
use arena_games::catalog::Listing;
use arena_portable::RealPath;
use arena_results::render::{count, headline, rounds_of};
use args::Flags;
pub(crate) use args::{LeagueArgs, Request};

use super::epilogue;
use super::show::{self, ViewArgs};
use crate::{interrupt, messages, output};

pub(crate) fn run(engine: &Engine, args: LeagueArgs) -> Result<()> {
    let Request { spec, view, estimate } = specify(args)?;
    if estimate {
        return estimate::run(engine, &spec, view.output.format());
    }
    let mut run = budget::prepare(engine, &spec)?;
    let (league, bots) = (run.settings(), count(run.roster().len() as u64, "bot", "bots"));
    let length = match (league.pairing, spec.duration) {
        (Some(pairing), _) => {
            rounds_of(pairing, pairing.rounds(run.roster().len(), league.rounds), league.cycles)
        }
        (None, Some(duration)) => format!("for {duration}"),
        (None, None) => count(league.cycles.into(), "cycle", "cycles"),
    };
    output::note(headline(&league.caption(), &format!(": {bots}, {length}, seed {}", league.seed)));
    output::note(format_args!("Storing in {}", run.store().path().display()));

    messages::send_file(run.store().path());

    let started = Instant::now();
    let outcome = interrupt::deferred(|| run.play());
    output::sum_up_repeats();
    let (played, seconds) =
        (count(run.played(), "match", "matches"), started.elapsed().as_secs_f64());
    output::note(format_args!("Played {played} in {seconds:.1} s."));
    let outcome = epilogue::unless_over_budget(&run, outcome)
        .and_then(|()| run.summary(view.score, &view.options()));
    let store = run.store();
    match outcome {
        Ok(summary) => {
            show::print_summary(engine, store, summary, &ViewArgs { is_own_league: true, ..view })
        }
        Err(_) if let Err(gone) = store.require_in_place() => Err(gone.into()),
        Err(Error::Failure(reason)) if store.league().is_ok_and(|league| league.is_some()) => {
            let hint = epilogue::resume_hint(store.path());
            Err(Error::Failure(format!("{reason}. What was stored is safe. {hint}")))
        }
        Err(Error::Cancelled) => {
            // The interruption is what the exit status must tell, even if the output is gone too.
            show::print(engine, store, &ViewArgs { stats: None, ..view }).ok();
            if store.league()?.is_some_and(|league| league.shard.is_some()) {
                output::note(epilogue::resume_hint(store.path()));
            }
            Err(Error::Cancelled)
        }
        Err(other) => Err(other),
    }
}

/// Reads GAME as a game, a league file or a stored league, and adds the flags.
pub(super) fn specify(args: LeagueArgs) -> Result<Request> {
    let game = args.flags.spec.game.clone().unwrap_or_default();
    let path = PathBuf::from(&game.text);
    let is_file =
        Listing::find(game.head()).is_err() && path.is_file() && !GameFinder::is_game(&path);
    if is_file && files::has_extension(&path, "toml") {
        return args.over(Flags::read(&path)?);
    }
    let mut request = args.over(Flags::default())?;
    if !is_file {
        request.spec.game = Some(game);
        return Ok(request);
    }
    let out = request.spec.out.as_ref();
    if out.is_some_and(|out| out.real_path().ok() != path.real_path().ok()) {
        return Err(Error::input("a stored league goes on in its own file; leave out --out"));
    }
    request.spec.out = Some(path);
    Ok(request)
}
