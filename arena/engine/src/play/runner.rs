//! One thread's real processes.

use std::sync::Arc;
use std::time::Duration;

use super::blame::{Attempt, Care, Processes};
use super::context::MatchContext;
use super::idle::Room;
use super::own_processes::{OwnProcesses, Reuse};
use super::shared_worker::{SharedRun, SharedWorker};
use crate::bots::{Bot, Isolation};
use crate::error::Result;
use crate::event::Notice;
use crate::job::Job;

/// How long the threads that a suspect leaves running are watched, at most.
const GRACE: Duration = Duration::from_millis(250);

pub(super) struct Runner {
    context: MatchContext,
    bots: Arc<[Bot]>,
    shared: SharedWorker,
    apart: OwnProcesses,
}

impl Runner {
    pub(super) fn new(context: &MatchContext, room: Room) -> Self {
        let apart = OwnProcesses::new(context, Arc::default(), Reuse::AsIsolated).with_room(room);
        Self {
            context: context.clone(),
            bots: Arc::default(),
            shared: SharedWorker::new(context, Arc::default()),
            apart,
        }
    }

    /// How many bots' processes it has room to keep, if that has been too few.
    pub(super) fn capacity(&self) -> Option<usize> {
        self.apart.capacity()
    }

    /// Makes later jobs refer to `bots`. Those that it has already stay loaded.
    pub(super) fn replace_bots(&mut self, bots: &Arc<[Bot]>) -> Result<()> {
        self.bots = bots.clone();
        self.apart.replace_bots(bots.clone());
        self.shared.replace_bots(bots.clone())
    }
}

impl Processes for Runner {
    fn play_shared(&mut self, jobs: &[Job]) -> Result<SharedRun> {
        self.shared.play(jobs)
    }

    fn play_apart(&mut self, job: &Job, care: Care) -> Result<Attempt> {
        if care.is_fresh {
            self.apart.cool(job);
        }
        let grace = GRACE.min(self.context.limits().move_time);
        self.apart.grace = if care.watches_threads { grace } else { Duration::ZERO };
        self.apart.takes_shortcuts = !care.is_fresh;
        self.apart.play(job)
    }

    fn isolation(&self, bot: usize) -> Isolation {
        self.context.isolation(&self.bots[bot])
    }

    fn label(&self, bot: usize) -> &str {
        &self.bots[bot].label
    }

    fn verify(&self, bot: usize) -> Result<()> {
        self.bots[bot].kind.verify()
    }

    fn pause(&self, time: Duration) -> Result<()> {
        self.context.engine().pause(time)
    }

    fn notify(&self, notice: Notice) {
        self.context.engine().notify(notice);
    }

    fn is_sandboxed(&self) -> bool {
        self.context.limits().sandbox
    }
}
