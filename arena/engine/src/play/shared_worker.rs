//! A worker in which many bots play whole matches. It is replaced after any trouble.

use std::sync::Arc;

use arena_core::Seat;
use arena_core::referee::{Fault, FaultKind, Stop};

use super::context::MatchContext;
use crate::bots::Bot;
use crate::error::{Error, Result};
use crate::games::GameSource;
use crate::job::{Job, JobResult, Seating};
use crate::thinking::Thinking;
use crate::worker::{FaultCause, Phase, Process, Reply, Request, WorkerConfig};

/// What a shared worker made of a batch.
#[derive(Default)]
pub(crate) struct SharedRun {
    /// Of the first jobs. None has a fault.
    pub(crate) outcomes: Vec<JobResult>,
    /// With no outcomes, there is trouble.
    pub(crate) trouble: Option<Trouble>,
    /// By bot, in the whole batch.
    pub(crate) thinking: Vec<(usize, Thinking)>,
}

/// A fault in a shared worker. It says little, since any bot there may have prepared it.
pub(crate) struct Trouble {
    /// The position of the match in the batch. It follows the outcomes, if there are any.
    pub(crate) job: usize,
    pub(crate) fault: Fault,
    pub(crate) cause: FaultCause,
    /// Whose call went wrong, if that is known.
    pub(crate) seat: Option<Seat>,
}

pub(crate) struct SharedWorker {
    context: MatchContext,
    bots: Arc<[Bot]>,
    process: Option<Process>,
}

impl SharedWorker {
    pub(crate) fn new(context: &MatchContext, bots: Arc<[Bot]>) -> Self {
        Self { context: context.clone(), bots, process: None }
    }

    /// Those that the worker has already stay loaded.
    pub(super) fn replace_bots(&mut self, bots: Arc<[Bot]>) -> Result<()> {
        self.bots = bots;
        let Some(process) = &mut self.process else { return Ok(()) };
        match process.ask(&listing(&self.bots), Phase::Host) {
            Ok(Reply::Done) => {}
            Err(Stop::Abort(abort)) => return Err(abort.into()),
            _ => self.process = None,
        }
        Ok(())
    }

    /// Plays the first of `jobs`, which must not be empty, and as many more as fit its time slice.
    pub(crate) fn play(&mut self, jobs: &[Job]) -> Result<SharedRun> {
        let (mut process, seats) = (self.take_process()?, jobs[0].seats.len());
        let fit = |outcomes: &[JobResult]| {
            (1..=jobs.len()).contains(&outcomes.len())
                && outcomes.iter().all(|outcome| outcome.verdict.seats.len() == seats)
        };
        process.meter.begin_match();
        let reply = match process.ask(&Request::Play(jobs.into()), Phase::Host) {
            Ok(Reply::Played { outcomes, has_children, thinking }) if fit(&outcomes) => {
                process.meter.check_memory().map(|()| (outcomes, has_children, thinking))
            }
            Ok(Reply::Broken(reason)) => return Err(Error::Failure(reason)),
            // A game in the worker's own memory may have been spoilt by a bot, as a program cannot.
            Ok(Reply::GameFailed(error)) => match self.context.config.game.source() {
                Some(GameSource::Library(_)) => {
                    Err(Fault::new(FaultKind::Crash, Error::Game(error).to_string()))
                }
                _ => return Err(Error::Game(error)),
            },
            Ok(Reply::Fault(fault)) => Err(fault),
            Ok(_) => Err(process.confused().into_fault()?),
            Err(stop) => Err(stop.into_fault()?),
        };
        match reply {
            Ok((mut outcomes, has_children, mut thinking)) => {
                thinking.retain(|&(bot, _)| bot < self.bots.len());
                // The worker times only a sample of a quick bot's moves, and may miss its one slow one.
                for (job, seat, longest) in process.meter.long_moves() {
                    let bot = jobs.get(job).and_then(|job| job.seats.get(seat.index()));
                    thinking.extend(
                        bot.map(|&(bot, _)| (bot, Thinking { longest, ..Thinking::default() })),
                    );
                }
                let last = outcomes.pop_if(|last| last.verdict.has_fault());
                let trouble = last.as_ref().and_then(|last| last.verdict.faults().next());
                let trouble = trouble.map(|(seat, fault)| Trouble {
                    job: outcomes.len(),
                    fault: fault.clone(),
                    cause: FaultCause::InCall,
                    seat: Some(seat),
                });
                self.process = (trouble.is_none() && !has_children).then_some(process);
                Ok(SharedRun { outcomes, trouble, thinking })
            }
            Err(fault) => {
                let ((job, seat), cause) = (process.place_of(&fault), process.cause(&fault));
                let seat = seat.filter(|seat| cause == FaultCause::InCall && seat.index() < seats);
                let trouble = Trouble { job: job.min(jobs.len() - 1), fault, cause, seat };
                Ok(SharedRun { trouble: Some(trouble), ..SharedRun::default() })
            }
        }
    }

    /// Has a bot take a seat and leave it. The inner error is its reason for refusing.
    pub(super) fn offer_seat(
        &mut self,
        seating: Seating,
        role: String,
    ) -> Result<Result<(), String>, Stop> {
        let mut process = self.take_process()?;
        for request in [Request::Sit(seating, role), Request::Leave] {
            match process.ask(&request, Phase::Host)? {
                Reply::Done | Reply::Seated { .. } => {}
                Reply::Refused(reason) => return Ok(Err(reason)),
                Reply::Fault(fault) => return Err(fault.into()),
                Reply::Broken(reason) => return Err(Error::Failure(reason).into()),
                _ => return Err(process.confused()),
            }
        }
        self.process = Some(process);
        Ok(Ok(()))
    }

    pub(super) fn take_process(&mut self) -> Result<Process> {
        self.process.take().map(Ok).unwrap_or_else(|| {
            let MatchContext { config, supervision, .. } = &self.context;
            config.game.verify()?;
            let setup = [Request::Open(Box::new(WorkerConfig::clone(config))), listing(&self.bots)];
            Process::shared(supervision, &setup)
        })
    }
}

fn listing(bots: &[Bot]) -> Request<'static> {
    Request::Bots(bots.iter().map(Bot::in_worker).collect())
}
