//! A worker in which modules and shipped and trusted bots play whole matches. It is replaced after any trouble.

use std::sync::Arc;

use arena_core::referee::{Fault, FaultKind, Stop};

use super::runtimes::depends_on_load;
use crate::bots::Bot;
use crate::context::MatchContext;
use crate::error::{Error, Result};
use crate::games::GameSource;
use crate::job::{Job, JobResult};
use crate::thinking::Thinking;
use crate::worker::{Phase, Process, Reply, Request, WorkerConfig};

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
    /// Whether bots that keep nothing between matches would have it again.
    pub(crate) must_recur: bool,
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
        match process.ask(&listing(&self.context, &self.bots), Phase::Host) {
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
                let trouble = trouble.map(|(_, fault)| Trouble {
                    job: outcomes.len(),
                    must_recur: !depends_on_load(fault.kind),
                });
                self.process = (trouble.is_none() && !has_children).then_some(process);
                Ok(SharedRun { outcomes, trouble, thinking })
            }
            Err(fault) => {
                let must_recur =
                    !depends_on_load(fault.kind) && !process.was_ended_from_outside(&fault);
                let trouble = Trouble { job: process.job().min(jobs.len() - 1), must_recur };
                Ok(SharedRun { trouble: Some(trouble), ..SharedRun::default() })
            }
        }
    }

    fn take_process(&mut self) -> Result<Process> {
        self.process.take().map(Ok).unwrap_or_else(|| {
            let MatchContext { config, supervision, .. } = &self.context;
            config.game.verify()?;
            let setup = [
                Request::Open(Box::new(WorkerConfig::clone(config))),
                listing(&self.context, &self.bots),
            ];
            Process::shared(supervision, &setup)
        })
    }
}

fn listing(context: &MatchContext, bots: &[Bot]) -> Request<'static> {
    let sharing = |bot: &Bot| bot.may_share(context.limits()).then(|| bot.in_worker()).flatten();
    Request::Bots(bots.iter().map(sharing).collect())
}
