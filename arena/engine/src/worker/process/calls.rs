//! Calls to a worker, each of which is watched until it is answered.

use std::io::{ErrorKind, Write};
use std::time::{Duration, Instant};

use arena_core::Seat;
use arena_core::referee::{Fault, FaultKind, Stop};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Process, corruption};
use crate::error::Error;
use crate::system::{self, Mailbox, SHORTEST_WAIT, SameCore, Wanted};
use crate::worker::beacon::Phase;
use crate::worker::inbox::{self, Inbox};

/// The most that is believed of a process in which one bot could write anything.
const LARGEST_REPLY: u32 = 16 << 20;

/// How a reply is expected.
enum Way {
    Mailbox,
    /// The mailbox has just been closed. A late post wakes nobody, so the wait is short.
    Either,
    Pipe,
}

impl Process {
    /// Sends a request and waits for the reply. A shared worker marks its own phases from there on.
    pub(crate) fn ask<T: DeserializeOwned>(
        &mut self,
        sent: &impl Serialize,
        phase: Phase,
    ) -> Result<T, Stop> {
        let frame = inbox::frame(sent).map_err(|why| Error::failure("ask a worker", why))?;
        self.ask_with(&frame, phase)
    }

    /// With no bytes, it waits for a further reply.
    pub(crate) fn ask_with<T: DeserializeOwned>(
        &mut self,
        frame: &[u8],
        phase: Phase,
    ) -> Result<T, Stop> {
        let limit = if self.memory.is_shared() { u32::MAX } else { LARGEST_REPLY };
        self.exchange(frame, phase, |inbox| Ok(inbox.take(limit).map_err(|_| corruption())?))
    }

    /// A reply that came as it was being ended.
    pub(crate) fn last_words<T: DeserializeOwned>(&mut self) -> Option<T> {
        self.inbox.take(LARGEST_REPLY).ok()?
    }

    /// Sends bytes and reads until `parse` has their answer, watching the limits and for cancelling.
    pub(in crate::worker) fn exchange<T>(
        &mut self,
        unsent: &[u8],
        phase: Phase,
        parse: impl FnMut(&mut Inbox) -> Result<Option<T>, Stop>,
    ) -> Result<T, Stop> {
        let answer = self.await_answer(unsent, phase, parse);
        if !self.posts {
            self.posts = self.mailbox.as_ref().is_some_and(Mailbox::is_used);
            if !self.keeps_thread {
                SameCore::release_thread();
            }
        }
        answer
    }

    fn await_answer<T>(
        &mut self,
        mut unsent: &[u8],
        phase: Phase,
        mut parse: impl FnMut(&mut Inbox) -> Result<Option<T>, Stop>,
    ) -> Result<T, Stop> {
        if self.keeper.is_none() {
            return Err(Fault::new(FaultKind::Crash, "its process ended").into());
        }
        self.memory.beacon().set_job(0);
        self.memory.beacon().begin(phase, Seat::new(0));
        self.meter.note_message();
        let started = Instant::now();
        let may_be_held = self.keeps_thread || !self.posts;
        let is_on_one_core =
            phase != Phase::Host && self.same_core.begin_call(started, may_be_held);
        let mut way = self.choose_way(is_on_one_core && phase == Phase::Move && !unsent.is_empty());
        let (mut since, mut has_news) = (started, !self.inbox.waiting().is_empty());
        loop {
            self.engine.check()?;
            self.send(&mut unsent);
            if has_news
                && unsent.is_empty()
                && let Some(answer) = parse(&mut self.inbox).inspect_err(|_| _ = self.kill())?
            {
                self.same_core.note(since - started);
                self.advice = None;
                return Ok(answer);
            }
            if self.waited >= self.tick {
                self.same_core.note(since - started);
                self.sample()?;
            }
            let is_ready = self.wait_by(&mut way, unsent.is_empty());
            if let Some(mailbox) = self.mailbox.as_ref().filter(|it| self.posts && it.has_reply()) {
                self.inbox.add(mailbox.take());
                has_news = true;
            }
            let before = std::mem::replace(&mut since, Instant::now());
            self.waited += since - before;
            if is_ready && unsent.is_empty() {
                match self.inbox.fill(&mut self.replies) {
                    Err(error) if error.kind() != ErrorKind::Interrupted => {
                        return Err(self.crashed().into());
                    }
                    _ => has_news = true,
                }
            }
        }
    }

    fn choose_way(&self, is_quick: bool) -> Way {
        let Some(mailbox) = self.mailbox.as_ref().filter(|_| self.posts) else { return Way::Pipe };
        mailbox.set_open(is_quick);
        if is_quick { Way::Mailbox } else { Way::Pipe }
    }

    /// Waits once, and moves `way` on. Returns whether the pipe is ready, as [`Self::wait`] does.
    fn wait_by(&mut self, way: &mut Way, is_sent: bool) -> bool {
        let timeout = match (std::mem::replace(way, Way::Pipe), &self.mailbox) {
            (Way::Mailbox, Some(mailbox)) if is_sent => {
                mailbox.await_reply();
                *way = Way::Either;
                return false;
            }
            (Way::Mailbox, Some(mailbox)) => {
                mailbox.set_open(false);
                SHORTEST_WAIT
            }
            (Way::Either, _) => SHORTEST_WAIT,
            _ => self.tick - self.waited,
        };
        self.wait(is_sent, timeout)
    }

    fn send(&mut self, unsent: &mut &[u8]) {
        if unsent.is_empty() {
            return;
        }
        *unsent = match self.requests.write(unsent).map_err(|error| error.kind()) {
            Ok(count) => &unsent[count..],
            Err(ErrorKind::WouldBlock | ErrorKind::Interrupted) => unsent,
            // It has stopped reading, but what it wrote before may say why.
            Err(_) => &[],
        };
    }

    /// Whether a reply can be read, or else a request written. Meanwhile it takes what is printed.
    pub(super) fn wait(&mut self, is_for_reply: bool, timeout: Duration) -> bool {
        let channel =
            if is_for_reply { Wanted::Read(&self.replies) } else { Wanted::Write(&self.requests) };
        let output = self.output.as_ref().map(Wanted::Read);
        let [is_ready, has_printed] = system::wait_for(channel, output, timeout);
        if has_printed {
            self.take_output();
        }
        is_ready
    }

    fn sample(&mut self) -> Result<(), Stop> {
        let replies = Wanted::Read(&self.replies);
        let mailbox = self.mailbox.as_ref().filter(|_| self.posts);
        let has_answered = || {
            mailbox.is_some_and(Mailbox::has_reply)
                || system::wait_for(replies, None, Duration::ZERO)[0]
        };
        let gap = std::mem::take(&mut self.waited);
        // A fork's pipes stay open, since its template has them too.
        if let Some(exit) = self.exit_of_fork().filter(|_| !has_answered()) {
            self.exit = Some(exit);
            self.kill();
            return Err(Fault::new(FaultKind::Crash, exit.to_string()).into());
        }
        // So may what a program has started, where no keeper ends that.
        if !self.is_alive() && !has_answered() {
            return Err(self.crashed().into());
        }
        let verdict = self.meter.sample(self.memory.beacon(), gap, has_answered);
        verdict.and_then(|()| self.require_room()).map_err(|fault| self.end_with(fault.into()))
    }
}
