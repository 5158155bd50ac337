//! Bots in processes of their own, driven one call at a time.

use std::cell::OnceCell;

use arena_games::referee::{Fault, FaultKind, Player};
use arena_games::{Action, Assessment, Game, Legal, Rng, Seat, Seed, Word};
use arena_sdk::host::NoStart;

use super::process::{Lost, Process};
use super::protocol::{Reply, Request};
use super::{Limits, Venue};
use crate::error::{Error, Result};
use crate::library::Code;

/// Loads a library in a worker and returns its manifest, or why that failed.
pub(crate) fn describe(code: &Code, limits: Limits) -> Result<Result<String, String>> {
    let mut process = Process::spawn(limits)?;
    Ok(match process.ask(&Request::Describe(code.clone())) {
        Ok(Reply::Manifest(json)) => Ok(json),
        Ok(Reply::Broken(reason)) => Err(reason),
        Ok(_) => Err(format!("loading it failed: {}", process.confused().detail)),
        Err(Lost::Fault(fault)) => Err(format!("loading it failed: {}", fault.detail)),
        Err(Lost::Stop(error)) => return Err(error),
    })
}

/// Tries each bot in each of its seats, and returns its reason if it refuses. A bot that fails instead is
/// let through, to have its faults in the league.
pub(crate) fn refusals(
    venue: &Venue,
    game: &dyn Game,
    limits: Limits,
) -> Result<Vec<Option<String>>> {
    let mut worker = None;
    let mut try_bot = |bot: usize| {
        for seat in Seat::all(game.info().seats())
            .filter(|&seat| venue.bots[bot].plays_in(game.info(), seat))
        {
            let mut process =
                worker.take().map_or_else(|| Process::open(venue.clone(), limits), Ok)?;
            let seed = Rng::new(0).seed();
            let sit = Request::Sit { bot, seat, seed, role: game.role(seed, seat) };
            let reply = match process.ask(&sit) {
                Ok(Reply::Done) => process.ask(&Request::Leave),
                other => other,
            };
            match reply {
                Ok(Reply::Done) => worker = Some(process),
                Ok(Reply::NoStart(NoStart::Refused(reason))) => return Ok(Some(reason)),
                Ok(Reply::Broken(reason)) => return Err(Error::Failure(reason)),
                Err(Lost::Stop(error)) => return Err(error),
                Ok(_) | Err(Lost::Fault(_)) => break,
            }
        }
        Ok(None)
    };
    (0..venue.bots.len()).map(&mut try_bot).collect()
}

/// Asks the game how exploitable `bot` is. The inner error is the bot's.
pub(crate) fn probe(
    venue: &Venue,
    limits: Limits,
    bot: usize,
    seed: Seed,
) -> Result<Result<Option<f64>, Fault>> {
    let mut process = Process::open(venue.only(bot), limits)?;
    match process.ask(&Request::Probe { bot: 0, seed }) {
        Ok(Reply::Probed(found)) => Ok(Ok(found)),
        Ok(Reply::Fault(fault)) | Err(Lost::Fault(fault)) => Ok(Err(fault)),
        Ok(_) => Ok(Err(process.confused())),
        Err(Lost::Stop(error)) => Err(error),
    }
}

/// A player alone in a fresh process, so that whatever goes wrong there is its own doing.
///
/// What stops the whole command reaches the referee as a fault and is left in `stop`. The caller
/// must look there before it believes the verdict.
pub(crate) struct Remote<'a> {
    process: Process,
    stop: &'a OnceCell<Error>,
}

impl<'a> Remote<'a> {
    pub(crate) fn sit(
        venue: &Venue,
        limits: Limits,
        (bot, seed): (usize, Seed),
        (seat, role): (Seat, String),
        stop: &'a OnceCell<Error>,
    ) -> Result<Self, Fault> {
        let process =
            Process::open(venue.only(bot), limits).map_err(|error| Self::abandon(stop, error))?;
        let mut remote = Self { process, stop };
        remote.tell(&Request::Sit { bot: 0, seat, seed, role })?;
        Ok(remote)
    }

    /// Leaves `error` in `stop`, and returns the fault that makes the referee end the match.
    pub(crate) fn abandon(stop: &OnceCell<Error>, error: Error) -> Fault {
        stop.get_or_init(|| error);
        Fault::new(FaultKind::Crash, "the match was abandoned")
    }

    fn ask(&mut self, request: &Request) -> Result<Reply, Fault> {
        let reply = match self.stop.get() {
            Some(_) => Err(Lost::Stop(Error::Left)),
            None => self.process.ask(request),
        };
        match reply {
            Ok(Reply::Fault(fault)) | Err(Lost::Fault(fault)) => Err(fault),
            Ok(Reply::NoStart(no_start)) => Err(no_start.into()),
            Ok(Reply::Broken(reason)) => Err(Self::abandon(self.stop, Error::Failure(reason))),
            Err(Lost::Stop(error)) => Err(Self::abandon(self.stop, error)),
            Ok(reply) => Ok(reply),
        }
    }

    fn tell(&mut self, request: &Request) -> Result<(), Fault> {
        match self.ask(request)? {
            Reply::Done => Ok(()),
            _ => Err(self.process.confused()),
        }
    }
}

impl Player for Remote<'_> {
    fn act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Fault> {
        match self.ask(&Request::Act { view: view.to_vec(), legal: legal.as_words().to_vec() })? {
            Reply::Acted(action) => Ok(action),
            _ => Err(self.process.confused()),
        }
    }

    fn observe(&mut self, view: &[Word]) -> Result<(), Fault> {
        self.tell(&Request::Observe { view: view.to_vec() })
    }

    fn assessments(&mut self) -> Result<Vec<Assessment>, Fault> {
        match self.ask(&Request::Assess)? {
            Reply::Assessed(assessments) => Ok(assessments),
            _ => Err(self.process.confused()),
        }
    }

    fn finish(&mut self) -> Result<(), Fault> {
        self.tell(&Request::Leave)
    }
}
