//! A worker that is a template: its forks take its place on its pipes, one at a time.

use std::time::Duration;

use super::{Forks, Process};
use crate::system::keeper::Exit;
use crate::system::{self, ProcessTree, SameCore, Template, Wanted};

impl Process {
    /// Turns to the fork that has just answered. Returns false if there is none, or if it could leave its
    /// template a message.
    pub(crate) fn turn_to_fork(&mut self) -> bool {
        let (Some(keeper), Some(output)) = (&self.keeper, &self.output) else { return false };
        let pipes = [&self.requests, &self.replies, output];
        if self.forks.is_none() {
            let template = Template::new(keeper.id(), self.id, &pipes, self.mailbox.as_ref()).ok();
            self.forks =
                template.map(|template| Forks { template, resting: None, was_quick: false });
        }
        let Some(Forks { template, resting, was_quick }) = &mut self.forks else { return false };
        let Some(fork) = template.part_from_fork() else { return false };
        let tree =
            ProcessTree::new(&self.engine.processes, &keeper.family(), fork).without(self.id);
        let own = self.meter.of_fork(Box::new(tree));
        *resting =
            Some((std::mem::replace(&mut self.id, fork), std::mem::replace(&mut self.meter, own)));
        self.same_core = SameCore::resume(fork, *was_quick);
        true
    }

    /// Kills the fork. Returns whether the template can have learnt nothing from it, and may be used again.
    pub(crate) fn end_fork(&mut self) -> bool {
        let forks = self.forks.as_mut().filter(|_| self.keeper.is_some());
        let Some(Forks { template, resting, was_quick }) = forks else { return false };
        *was_quick = self.same_core.was_always_quick();
        let Some((id, meter)) = resting.take().filter(|_| template.end_fork()) else {
            return false;
        };
        (self.id, self.meter, self.same_core) = (id, meter, SameCore::resume(id, *was_quick));
        // No process runs that could fill the pipes again.
        self.take_printed();
        let unread = self.output.as_ref().map(Wanted::Read);
        self.inbox.waiting().is_empty()
            && self.mailbox.iter().all(|mailbox| mailbox.wipe().is_ok())
            && system::wait_for(Wanted::Read(&self.replies), unread, Duration::ZERO) == [false; 2]
    }

    /// Lets a template run again, after [`Process::end_fork`].
    pub(crate) fn resume(&self) {
        self.forks.iter().for_each(|forks| forks.template.resume());
    }

    pub(super) fn exit_of_fork(&self) -> Option<Exit> {
        self.forks.as_ref()?.template.exit_of_fork()
    }
}
