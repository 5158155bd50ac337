//! Turns jobs into verdicts, whatever the bots do to their worker.

use std::sync::Once;
use std::time::Duration;

use arena_games::referee::{Fault, FaultKind, Verdict};
use arena_games::{Game, Seat};

use super::beacon::Phase;
use super::process::{Lost, Process};
use super::protocol::{Reply, Request};
use super::{Answers, Booths, BotSource, Job, Limits, Reuse, Venue};
use crate::error::{Error, Result};
use crate::output;

/// How long the threads that a suspect leaves running are watched, at most.
const GRACE: Duration = Duration::from_millis(250);

/// The verdicts of consecutive jobs of a batch. Only the last can have a fault.
pub(crate) struct Played {
    /// The position of the first of them.
    pub(crate) first: usize,
    pub(crate) verdicts: Vec<Verdict>,
    /// One for each verdict, if the venue has a question.
    pub(crate) answers: Vec<Answers>,
    /// If there was a fault, the end of what each seat printed in that match.
    pub(crate) output: Vec<String>,
}

/// One thread's worker, which is replaced whenever it is lost.
pub(crate) struct Runner<'a> {
    booths: Booths<'a>,
    shared: Option<Process>,
    /// The bots that may have ended a process. Their next match goes apart at once, which also
    /// saves waiting for the same time-out twice.
    suspects: Vec<bool>,
}

impl<'a> Runner<'a> {
    pub(crate) fn new(game: &'a dyn Game, venue: Venue, limits: Limits) -> Self {
        let suspects = vec![false; venue.bots.len()];
        let reuse = if limits.sandbox { Reuse::Nobody } else { Reuse::Programs };
        Self { booths: Booths::new(game, venue, limits, reuse), shared: None, suspects }
    }

    /// Makes later jobs refer to `bots`. Those that the worker has already stay loaded.
    pub(crate) fn replace_bots(&mut self, bots: Vec<BotSource>) -> Result<()> {
        self.suspects = vec![false; bots.len()];
        let request = Request::Bots(bots);
        match self.shared.as_mut().map(|process| process.ask(&request, Phase::Host)) {
            None | Some(Ok(Reply::Done)) => {}
            Some(Err(Lost::Stop(error))) => return Err(error),
            Some(_) => self.shared = None,
        }
        let Request::Bots(bots) = request else { unreachable!("it was made just above") };
        self.booths.replace_bots(bots);
        Ok(())
    }

    /// Plays at least one of `jobs`, which must not be empty. The rest should be offered again.
    pub(crate) fn play(&mut self, mut jobs: Vec<Job>) -> Result<Played> {
        let is_apart = |&(bot, _): &(usize, _)| self.suspects[bot] || self.booths.is_loner(bot);
        match jobs.iter().position(|job| job.seats.iter().any(is_apart)) {
            Some(0) => return self.play_apart(&jobs, 0),
            Some(trusted) => jobs.truncate(trusted),
            None => {}
        }
        let mut process = match self.shared.take() {
            Some(process) => process,
            None => Process::shared(&self.booths.venue, self.booths.limits)?,
        };
        let request = Request::Play(jobs);
        process.meter.begin_match();
        let reply = process.ask(&request, Phase::Host);
        let Request::Play(jobs) = request else { unreachable!("it was made just above") };
        let has_crashed = match reply {
            Ok(Reply::Played { verdicts, answers, has_children }) if self.fit(&verdicts, &jobs) => {
                if process.meter.check_memory().is_ok() {
                    self.shared = (!has_children).then_some(process);
                    return self.confirm(&jobs, verdicts, answers);
                }
                false
            }
            Ok(Reply::Broken(reason)) => return Err(Error::Failure(reason)),
            Err(Lost::Stop(error)) => return Err(error),
            Err(Lost::Fault(fault)) => fault.kind == FaultKind::Crash,
            Ok(_) => true,
        };
        let reached = process.job().min(jobs.len() - 1);
        drop(process);
        let played = self.play_apart(&jobs, reached)?;
        // Then a thread that an earlier match left behind may have done it.
        if has_crashed && !played.verdicts.iter().any(Verdict::has_fault) {
            self.suspects.fill(true);
        }
        Ok(played)
    }

    fn fit(&self, verdicts: &[Verdict], jobs: &[Job]) -> bool {
        (1..=jobs.len()).contains(&verdicts.len())
            && verdicts.iter().all(|verdict| verdict.seats.len() == self.booths.game.info().seats())
    }

    /// In a shared worker nobody can tell who printed what, nor whether another bot prepared the
    /// fall. So a match with a fault is played again, and only that counts.
    fn confirm(
        &mut self,
        jobs: &[Job],
        mut verdicts: Vec<Verdict>,
        mut answers: Vec<Answers>,
    ) -> Result<Played> {
        let last = verdicts.len() - 1;
        let Some((seat, fault)) =
            verdicts[last].faults().next().map(|(seat, fault)| (seat, fault.clone()))
        else {
            return Ok(Played { first: 0, verdicts, answers, output: Vec::new() });
        };
        let Played { verdicts: again, answers: anew, output, .. } = self.play_apart(jobs, last)?;
        if !again.iter().any(Verdict::has_fault) {
            static TOLD: Once = Once::new();
            let name = &self.booths.venue.bots[jobs[last].seats[seat.index()].0].name;
            TOLD.call_once(|| output::warn(format_args!(
                "`{name}` failed in a shared worker ({fault}) but not alone, so that does not count. \
                 Some bot keeps state or is not deterministic; try `arena check`"
            )));
            self.shared = None;
        }
        verdicts.splice(last.., again);
        answers.truncate(last);
        answers.extend(anew);
        Ok(Played { first: 0, verdicts, answers, output })
    }

    fn play_apart(&mut self, jobs: &[Job], index: usize) -> Result<Played> {
        let job = &jobs[index];
        let has_suspect = job.seats.iter().any(|&(bot, _)| self.suspects[bot]);
        self.booths.grace = if has_suspect && !self.booths.limits.sandbox {
            GRACE.min(self.booths.limits.move_time)
        } else {
            Duration::ZERO
        };
        let (verdict, answers) = self.booths.play(job)?;
        let conduct = self.booths.take_conduct();
        // Earlier matches may have left some of that memory, and which they were is chance.
        let is_doubtful = |(seat, fault): (Seat, &Fault)| {
            fault.kind == FaultKind::Memory && conduct[seat.index()].was_warm
        };
        if verdict.faults().any(is_doubtful) {
            self.booths.cool();
            return self.play_apart(jobs, index);
        }
        job.seats.iter().for_each(|&(bot, _)| self.suspects[bot] = false);
        for (seat, fault) in verdict.faults() {
            use FaultKind::{Crash, Memory, Timeout};
            self.suspects[job.seats[seat.index()].0] |=
                matches!(fault.kind, Crash | Memory | Timeout);
        }
        let output =
            conduct.into_iter().filter(|_| verdict.has_fault()).map(|seat| seat.output).collect();
        Ok(Played { first: index, verdicts: vec![verdict], answers: vec![answers], output })
    }
}
