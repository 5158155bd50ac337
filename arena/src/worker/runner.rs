//! Turns jobs into verdicts, whatever the bots do to their worker.

use std::cell::OnceCell;

use arena_games::referee::{FaultKind, Verdict};
use arena_games::{Game, Seat};

use super::process::{Lost, Process};
use super::protocol::{Reply, Request};
use super::{BotSource, Job, Limits, Remote, Venue};
use crate::error::{Error, Result};

/// The verdicts of consecutive jobs of a batch.
pub(crate) struct Played {
    /// The position of the first of them.
    pub(crate) first: usize,
    pub(crate) verdicts: Vec<Verdict>,
}

/// One thread's worker, which is replaced whenever it is lost.
pub(crate) struct Runner<'a> {
    game: &'a dyn Game,
    venue: Venue,
    limits: Limits,
    shared: Option<Process>,
    /// The bots whose latest match ended their process. Their next goes apart at once, which saves
    /// waiting for the same time-out twice.
    suspects: Vec<bool>,
}

impl<'a> Runner<'a> {
    pub(crate) fn new(game: &'a dyn Game, venue: Venue, limits: Limits) -> Self {
        Self { game, suspects: vec![false; venue.bots.len()], venue, limits, shared: None }
    }

    /// Makes later jobs refer to `bots`. Those that the worker has already stay loaded.
    pub(crate) fn replace_bots(&mut self, bots: Vec<BotSource>) -> Result<()> {
        self.suspects = vec![false; bots.len()];
        let request = Request::Bots(bots);
        match self.shared.as_mut().map(|process| process.ask(&request)) {
            None | Some(Ok(Reply::Done)) => {}
            Some(Err(Lost::Stop(error))) => return Err(error),
            Some(_) => self.shared = None,
        }
        let Request::Bots(bots) = request else { unreachable!("it was made just above") };
        self.venue.bots = bots;
        Ok(())
    }

    /// Plays at least one of `jobs`, which must not be empty. The rest should be offered again.
    pub(crate) fn play(&mut self, mut jobs: Vec<Job>) -> Result<Played> {
        let is_suspect = |job: &Job| job.seats.iter().any(|&(bot, _)| self.suspects[bot]);
        match jobs.iter().position(is_suspect) {
            Some(0) => return self.play_apart(&jobs, 0),
            Some(trusted) => jobs.truncate(trusted),
            None => {}
        }
        let mut process = match self.shared.take() {
            Some(process) => process,
            None => Process::open(self.venue.clone(), self.limits)?,
        };
        let request = Request::Play(jobs);
        let reply = process.ask(&request);
        let Request::Play(jobs) = request else { unreachable!("it was made just above") };
        match reply {
            Ok(Reply::Played(verdicts)) if self.fit(&verdicts, &jobs) => {
                self.shared = Some(process);
                Ok(Played { first: 0, verdicts })
            }
            Ok(Reply::Broken(reason)) => Err(Error::Failure(reason)),
            Err(Lost::Stop(error)) => Err(error),
            Ok(_) | Err(Lost::Fault(_)) => {
                let reached = process.job().min(jobs.len() - 1);
                drop(process);
                self.play_apart(&jobs, reached)
            }
        }
    }

    fn fit(&self, verdicts: &[Verdict], jobs: &[Job]) -> bool {
        (1..=jobs.len()).contains(&verdicts.len())
            && verdicts.iter().all(|verdict| verdict.seats.len() == self.game.info().seats())
    }

    fn play_apart(&mut self, jobs: &[Job], index: usize) -> Result<Played> {
        let (job, stop) = (&jobs[index], OnceCell::new());
        let players = Seat::all(job.seats.len()).zip(&job.seats).map(|(seat, &entry)| {
            Remote::sit(
                &self.venue,
                self.limits,
                entry,
                (seat, self.game.role(job.deal, seat)),
                &stop,
            )
        });
        let verdict = job.play(self.game, players);
        if let Some(error) = stop.into_inner() {
            return Err(error);
        }
        for (&(bot, _), seat) in job.seats.iter().zip(&verdict.seats) {
            let kind = seat.fault.as_ref().map(|fault| fault.kind);
            self.suspects[bot] = matches!(kind, Some(FaultKind::Crash | FaultKind::Timeout));
        }
        Ok(Played { first: index, verdicts: vec![verdict] })
    }
}
