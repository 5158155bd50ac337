//! What workers do outside matches.

use std::path::Path;
use std::process::Stdio;

use arena_games::referee::{Fault, Player};
use arena_games::{Game, Rng, Seat, Seed};
use arena_sdk::host::NoStart;

use super::beacon::Phase;
use super::process::{Lost, Process};
use super::protocol::{Reply, Request};
use super::{Body, Booths, BotSource, Limits, Reuse, Venue};
use crate::error::{Error, Result};
use crate::library::Code;

/// A question costs a program a thousand times what it costs a library.
const QUESTIONS_FOR_PROGRAMS: u32 = 20_000;

/// Loads a library in a worker and returns its manifest, or why that failed.
pub(crate) fn describe(code: &Code, limits: Limits) -> Result<Result<String, String>> {
    let mut process = Process::alone(&Body::Library(code.clone()), limits, Stdio::null())?;
    process.meter.tare();
    let lost = match process.ask(&Request::Describe, Phase::StartUp) {
        Ok(Reply::Manifest(json)) => return Ok(Ok(json)),
        Ok(Reply::Broken(reason)) => return Ok(Err(reason)),
        Ok(_) => process.confused(),
        Err(lost) => lost,
    };
    Ok(Err(format!("loading it failed: {}", blame(lost)?.detail)))
}

/// Tries each bot in each of its seats, and returns its reason if it refuses. A bot that fails
/// instead is let through, to have its faults in the league.
pub(crate) fn refusals(
    venue: &Venue,
    game: &dyn Game,
    limits: Limits,
) -> Result<Vec<Option<String>>> {
    let booths = Booths::new(game, venue.clone(), limits, Reuse::Everybody);
    let (seed, mut shared) = (Rng::new(0).seed(), None);
    let mut try_bot = |(bot, source): (usize, &BotSource)| {
        let info = game.info();
        for seat in Seat::all(info.seats()).filter(|&seat| source.plays_in(info, seat)) {
            let tried = if booths.is_loner(bot) {
                try_apart(&booths, bot, seat, seed)
            } else {
                try_shared(&booths, &mut shared, bot, seat, seed)
            };
            match tried? {
                Ok(()) => {}
                Err(NoStart::Refused(reason)) => return Ok(Some(reason)),
                Err(NoStart::Fault(_)) => break,
            }
        }
        Ok(None)
    };
    venue.bots.iter().enumerate().map(&mut try_bot).collect()
}

type Tried = Result<Result<(), NoStart>>;

fn try_apart(booths: &Booths<'_>, bot: usize, seat: Seat, seed: Seed) -> Tried {
    match booths.sit((bot, seed), seat, seed)?.map(|mut player| player.finish()) {
        Ok(Ok(())) => Ok(Ok(())),
        Ok(Err(stop)) => Ok(Err(NoStart::Fault(stop.into_fault()?))),
        Err(no_start) => Ok(Err(no_start)),
    }
}

fn try_shared(
    Booths { game, venue, limits, .. }: &Booths<'_>,
    worker: &mut Option<Process>,
    bot: usize,
    seat: Seat,
    seed: Seed,
) -> Tried {
    let mut process = worker.take().map_or_else(|| Process::shared(venue, *limits), Ok)?;
    let sit = Request::Sit { bot, seat, seed, role: game.role(seed, seat) };
    let reply = match process.ask(&sit, Phase::Host) {
        Ok(Reply::Done) => process.ask(&Request::Leave, Phase::Host),
        other => other,
    };
    let lost = match reply {
        Ok(Reply::Done) => {
            *worker = Some(process);
            return Ok(Ok(()));
        }
        Ok(Reply::NoStart(no_start)) => return Ok(Err(no_start)),
        Ok(Reply::Broken(reason)) => return Err(Error::Failure(reason)),
        Ok(_) => process.confused(),
        Err(lost) => lost,
    };
    Ok(Err(NoStart::Fault(blame(lost)?)))
}

/// Asks the game how exploitable `bot` is. The inner error is the bot's.
pub(crate) fn probe(
    venue: &Venue,
    game: &dyn Game,
    limits: Limits,
    bot: usize,
    seed: Seed,
) -> Result<Result<Option<f64>, Fault>> {
    let venue = venue.only(bot);
    let (mut process, phase) = match &venue.bots[0].body {
        Body::Program(_) => {
            let booths = Booths::new(game, venue, limits, Reuse::Everybody);
            let found = game.exploitability(seed, QUESTIONS_FOR_PROGRAMS, &mut |seat, seed| {
                Ok(Box::new(booths.sit((0, seed), seat, seed)??))
            });
            return found.map(Ok).or_else(|stop| Ok(Err(stop.into_fault()?)));
        }
        // It gets no beacon to tamper with, so the whole probe is timed as one call.
        body if limits.sandbox => {
            let limits = Limits { move_time: limits.match_time, ..limits };
            (Process::alone(body, limits, Stdio::null())?.open(venue)?, Phase::Move)
        }
        _ => (Process::shared(&venue, limits)?, Phase::Host),
    };
    match process.ask(&Request::Probe { bot: 0, seed }, phase) {
        Ok(Reply::Probed(found)) => Ok(Ok(found.filter(|figure| figure.is_finite()))),
        Ok(Reply::Fault(fault)) => Ok(Err(fault)),
        Ok(_) => blame(process.confused()).map(Err),
        Err(lost) => blame(lost).map(Err),
    }
}

/// Refuses a `secret` file that `bot` could read although it is confined.
pub(crate) fn require_hidden(secret: &Path, bot: &BotSource) -> Result<()> {
    let Some(root) = bot.body.confinement().exposes(secret) else { return Ok(()) };
    let (name, root) = (&bot.name, root.display());
    let reason = format!("--sandbox cannot hide it, since `{name}` may read {root}; move it");
    Err(Error::Input(reason).at(secret.display()))
}

fn blame(lost: Lost) -> Result<Fault> {
    match lost {
        Lost::Fault(fault) => Ok(fault),
        Lost::Stop(error) => Err(error),
    }
}
