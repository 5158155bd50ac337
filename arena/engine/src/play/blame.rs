//! Decides which faults count. A fault counts only if the bot has it alone, in a new process, with
//! its files in place, and if nothing from outside can explain it.

use std::time::Duration;

use arena_core::Seat;
use arena_core::referee::{Fault, FaultKind, Verdict};

use super::remote_player::Conduct;
use super::shared_worker::{SharedRun, Trouble};
use crate::bots::Isolation;
use crate::error::{Error, Result};
use crate::event::Notice;
use crate::job::{Job, JobResult};
use crate::thinking::Thinking;
use crate::worker::FaultCause;

/// How long a signal that was sent to every process of a job may take to reach ours.
const SIGNAL_DELAY: Duration = Duration::from_millis(50);

/// The waits before each further try of a match that seems to have been ended from outside. If the
/// last try too ends at the very same point, the bot does it itself.
const WAITS: [Duration; 3] = [SIGNAL_DELAY, Duration::from_millis(150), Duration::from_millis(450)];

/// After so many tries that end at different points, nothing can be played on this machine.
const MOST_TRIES: usize = 12;

/// The processes in which matches are played. Bots are known by their positions.
pub(super) trait Processes {
    fn play_shared(&mut self, jobs: &[Job]) -> Result<SharedRun>;
    /// Plays with each bot in its own process.
    fn play_apart(&mut self, job: &Job, care: Care) -> Result<Attempt>;
    fn isolation(&self, bot: usize) -> Isolation;
    fn label(&self, bot: usize) -> &str;
    /// Fails if the bot's files are gone or have changed.
    fn verify(&self, bot: usize) -> Result<()>;
    /// Waits, and fails if the work is cancelled.
    fn pause(&self, time: Duration) -> Result<()>;
    fn notify(&self, notice: Notice);
    fn is_sandboxed(&self) -> bool;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Care {
    /// Whether every process must be new, with no shortcut taken.
    pub(super) is_fresh: bool,
    /// Whether to wait for the threads that bots leave running.
    pub(super) watches_threads: bool,
}

/// A match that counts.
#[derive(Debug)]
pub(crate) struct Played {
    pub(crate) outcome: JobResult,
    /// If there was a fault or the job keeps that, the end of what each seat printed.
    pub(crate) output: Vec<String>,
    /// Of some bots, in this match and perhaps in others of its batch.
    pub(crate) thinking: Vec<(usize, Thinking)>,
    /// Its bots that think by the clock. If there are any, it was recorded.
    pub(crate) clocked: Vec<usize>,
}

/// What has been learnt of a bot that may share a worker.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Trust {
    #[default]
    Trusted,
    /// It may have ended a process. Its next match goes apart at once, which also saves waiting for
    /// the same time-out twice.
    Suspected,
    /// It has failed in a shared worker and not alone, so it is never seated in one again.
    Withdrawn,
}

/// By bot.
#[derive(Default)]
pub(super) struct Blame(Vec<Trust>);

impl Blame {
    pub(super) fn new(bots: usize) -> Self {
        Self(vec![Trust::Trusted; bots])
    }

    /// Plays at least one of `jobs`, which must not be empty. Returns consecutive matches, and the
    /// position of the first. The rest should be offered again.
    pub(super) fn play(
        &mut self,
        processes: &mut impl Processes,
        jobs: &[Job],
    ) -> Result<(usize, Vec<Played>)> {
        let sharing = jobs.iter().take_while(|job| self.may_share(processes, job)).count();
        if sharing == 0 {
            return Ok((0, vec![self.play_apart(processes, &jobs[0])?]));
        }
        let SharedRun { outcomes, trouble, thinking } = processes.play_shared(&jobs[..sharing])?;
        let clean = |outcome| Played {
            outcome,
            output: Vec::new(),
            thinking: Vec::new(),
            clocked: Vec::new(),
        };
        let mut played = Vec::from_iter(outcomes.into_iter().map(clean));
        played.first_mut().into_iter().for_each(|first| first.thinking.clone_from(&thinking));
        let Some(Trouble { job, fault, cause, seat }) = trouble else { return Ok((0, played)) };
        let again = self.play_apart(processes, &jobs[job])?;
        match seat.map(|seat| jobs[job].bot_in(seat)) {
            _ if again.outcome.verdict.has_fault() => {}
            Some(bot) => {
                self.0[bot] = Trust::Withdrawn;
                let bot = processes.label(bot).to_owned();
                processes.notify(Notice::FailedOnlyInSharedWorker { bot, fault });
            }
            // Then a thread that an earlier match left behind may have done it.
            None if fault.kind == FaultKind::Crash && cause != FaultCause::Outside => {
                let trusted = self.0.iter_mut().filter(|trust| **trust == Trust::Trusted);
                trusted.for_each(|trust| *trust = Trust::Suspected);
                processes.notify(Notice::SharedWorkerLost { fault });
            }
            None => {}
        }
        let first = job - played.len();
        played.push(again);
        Ok((first, played))
    }

    /// Whether `job` may be played in a shared worker.
    pub(super) fn may_share(&self, processes: &impl Processes, job: &Job) -> bool {
        let is_trusted = |&(bot, _): &(usize, _)| {
            self.0[bot] == Trust::Trusted && processes.isolation(bot) == Isolation::Shared
        };
        !job.keeps_output && job.seats.iter().all(is_trusted)
    }

    pub(super) fn play_apart(
        &mut self,
        processes: &mut impl Processes,
        job: &Job,
    ) -> Result<Played> {
        let has_suspect = job.seats.iter().any(|&(bot, _)| self.0[bot] == Trust::Suspected);
        let care =
            Care { is_fresh: false, watches_threads: has_suspect && !processes.is_sandboxed() };
        // Only its start tells whether a program thinks by the clock.
        let (mut outcome, conduct) =
            confirm(processes, &Job { is_recorded: true, ..job.clone() }, care)?;
        let seats = || job.seats.iter().map(|seat| seat.0).zip(&conduct);
        let clocked = Vec::from_iter(seats().filter(|(_, own)| own.is_clocked).map(|(bot, _)| bot));
        let thinking = seats().map(|(bot, own)| (bot, own.thinking)).collect();
        if !job.is_recorded && clocked.is_empty() {
            outcome.verdict.seats.iter_mut().for_each(|seat| seat.track = None);
        }
        for (&(bot, _), seat) in job.seats.iter().zip(&outcome.verdict.seats) {
            use FaultKind::{Crash, Memory, Timeout};
            let kind = seat.fault.as_ref().map(|fault| fault.kind);
            self.0[bot] = match self.0[bot] {
                Trust::Withdrawn => Trust::Withdrawn,
                _ if matches!(kind, Some(Crash | Memory | Timeout)) => Trust::Suspected,
                _ => Trust::Trusted,
            };
        }
        let output =
            conduct.into_iter().filter(|_| job.keeps_output || outcome.verdict.has_fault());
        Ok(Played { output: output.map(|seat| seat.output).collect(), outcome, thinking, clocked })
    }
}

/// A match that was played apart, and what was seen of each seat.
pub(super) type Attempt = (JobResult, Vec<Conduct>);

/// Plays a match apart until it has no fault, or only faults that count.
fn confirm(processes: &mut impl Processes, job: &Job, mut care: Care) -> Result<Attempt> {
    let mut doubted = Vec::<Attempt>::new();
    loop {
        let attempt = processes.play_apart(job, care)?;
        let (verdict, conduct) = (&attempt.0.verdict, &attempt.1);
        verdict.faults().try_for_each(|(seat, _)| processes.verify(job.bot_in(seat)))?;
        // A confined bot must gain nothing by ending itself when it is behind.
        let strayed = doubted.iter().position(|(earlier, conduct)| {
            let mut seats = earlier.verdict.faults().map(|(seat, _)| seat);
            seats.any(|seat| {
                !conduct[seat.index()].is_excusable && has_strayed(seat, &earlier.verdict, verdict)
            })
        });
        if let Some(index) = strayed.filter(|_| processes.is_sandboxed()) {
            return Ok(doubted.swap_remove(index));
        }
        let doubt = |(seat, _): (Seat, _)| {
            let is_alike =
                |earlier: &&Attempt| last_step(earlier, seat) == last_step(&attempt, seat);
            let repeats = doubted.iter().rev().take_while(is_alike).count();
            Some((seat, wait_to_retry(&conduct[seat.index()], repeats)?))
        };
        let doubt = verdict.faults().find_map(doubt);
        match doubt {
            Some((_, wait)) if doubted.len() < MOST_TRIES => {
                processes.pause(wait)?;
                doubted.push(attempt);
                care.is_fresh = true;
                continue;
            }
            // A confined bot must have no way to stop the league.
            Some((seat, _)) if !processes.is_sandboxed() => {
                let doing = format!("finish a match of `{}`", processes.label(job.bot_in(seat)));
                let reason = "a signal ends it time and again, from outside or from the bot itself";
                return Err(Error::failure(&doing, reason));
            }
            _ if conduct.iter().any(|own| own.cause == Some(FaultCause::MaybeSignalled)) => {
                processes.pause(SIGNAL_DELAY)?;
            }
            _ => {}
        }
        // A fork is denied more than a new process is, so its faults say nothing of its bot,
        // unless that has had a second chance by one.
        let faults = doubted.iter().flat_map(|(earlier, conduct)| {
            earlier.verdict.faults().filter(|&(seat, _)| {
                !conduct[seat.index()].is_fork || has_strayed(seat, &earlier.verdict, verdict)
            })
        });
        for (seat, fault) in faults {
            // A leak is only the sum of matches that were each within the limit.
            if verdict.seats[seat.index()].fault.is_none() && fault.kind != FaultKind::Memory {
                let bot = processes.label(job.bot_in(seat)).to_owned();
                processes.notify(Notice::FailedOnlyOnce { bot, fault: fault.clone() });
            }
        }
        return Ok(attempt);
    }
}

/// The seat's fault, and how many of its moves came before it.
fn last_step((outcome, conduct): &Attempt, seat: Seat) -> (Option<&Fault>, u64) {
    (outcome.verdict.seats[seat.index()].fault.as_ref(), conduct[seat.index()].thinking.moves)
}

/// Whether `seat`, which had a fault `then`, has `now` played otherwise up to there.
fn has_strayed(seat: Seat, then: &Verdict, now: &Verdict) -> bool {
    match [then, now].map(|it| it.seats[seat.index()].track.as_ref()) {
        [Some(then), Some(now)] => !now.continues(then) && !then.continues(now),
        _ => false,
    }
}

/// `None` if the seat's fault counts. It has come just so `repeats` times before.
fn wait_to_retry(conduct: &Conduct, repeats: usize) -> Option<Duration> {
    match conduct.cause {
        Some(FaultCause::Outside) => WAITS.get(repeats).copied(),
        // Earlier matches may have prepared it, and which they were is chance.
        _ if conduct.took_shortcut => Some(Duration::ZERO),
        // What it starts from may have been missing for a moment.
        Some(FaultCause::MaybeSignalled) if conduct.startup.is_none() && repeats == 0 => {
            Some(SIGNAL_DELAY)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests;
