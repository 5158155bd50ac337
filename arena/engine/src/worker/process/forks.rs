//! A worker that is a template: its forks take its place on its pipes, one at a time.

use std::os::fd::AsFd;
use std::time::Duration;

use arena_core::referee::{Fault, FaultKind};

use super::{Forks, Process};
use crate::system::{self, ProcessTree, SameCore, Template, Wanted};

impl Process {
    /// Turns to the fork that has just answered. Returns false if there is none, or if it could leave its
    /// template a message.
    pub(crate) fn turn_to_fork(&mut self) -> bool {
        let (Some(keeper), Some(output)) = (&self.keeper, &self.output) else { return false };
        let (keeper, pipes) =
            (keeper.id(), [self.requests.as_fd(), self.replies.as_fd(), output.as_fd()]);
        if self.forks.is_none() {
            let template = Template::new(keeper, self.id, &pipes).ok();
            self.forks = template.map(|template| Forks { template, meter: None, was_quick: false });
        }
        let Some(Forks { template, meter, was_quick }) = &mut self.forks else { return false };
        let Some(fork) = template.part_from_fork() else { return false };
        let tree = ProcessTree::new(&self.engine.processes, keeper, fork).without(self.id);
        let own = self.meter.of_fork(Box::new(tree));
        *meter = Some(std::mem::replace(&mut self.meter, own));
        self.same_core = SameCore::resume(fork, *was_quick);
        true
    }

    /// Kills the fork. Returns whether the template can have learnt nothing from it, and may be used again.
    pub(crate) fn end_fork(&mut self) -> bool {
        let Some(Forks { template, meter, was_quick }) = &mut self.forks else { return false };
        *was_quick = self.same_core.was_always_quick();
        let Some(own) = meter.take().filter(|_| template.end_fork()) else { return false };
        (self.meter, self.same_core) = (own, SameCore::resume(self.id, *was_quick));
        // No process runs that could fill the pipes again.
        self.take_printed();
        let unread = self.output.as_ref().map(|output| Wanted::Read(output.as_fd()));
        self.inbox.waiting().is_empty()
            && system::wait_for(Wanted::Read(self.replies.as_fd()), unread, Duration::ZERO)
                == [false; 2]
    }

    /// Lets a template run again, after [`Process::end_fork`].
    pub(crate) fn resume(&self) {
        self.forks.iter().for_each(|forks| forks.template.resume());
    }

    /// The fault of a fork that has ended by itself.
    pub(super) fn loss_of_fork(&self) -> Option<Fault> {
        let Forks { template, .. } =
            self.forks.as_ref().filter(|it| it.template.has_lost_fork())?;
        let detail = match template.was_fork_denied() {
            true => "it made a system call that is not permitted in a fork",
            false => "its process ended",
        };
        Some(Fault::new(FaultKind::Crash, detail))
    }

    /// Fails if this is a fork that has run another process. That may have failed only for being
    /// under a fork, and the bot may have played on without it.
    pub(crate) fn refuse_children_of_fork(&self) -> Result<(), Fault> {
        if self.forks.as_ref().is_some_and(|forks| forks.template.has_fork_had_children()) {
            return Err(Fault::new(
                FaultKind::Crash,
                "running a program is not permitted in a fork",
            ));
        }
        Ok(())
    }
}
