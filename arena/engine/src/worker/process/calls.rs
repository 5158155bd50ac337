//! Calls to a worker, each of which is watched until it is answered.

use std::io::{ErrorKind, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use arena_core::Seat;
use arena_core::referee::{Fault, FaultKind, Stop};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Process, corruption};
use crate::error::Error;
use crate::system::{self, Wanted};
use crate::worker::beacon::Phase;
use crate::worker::inbox::{self, Inbox};
use crate::worker::protocol::{Reply, Request};

/// The most that is believed of a process in which one bot could write anything.
const LARGEST_REPLY: u32 = 16 << 20;

/// So that the receipts cannot fill their pipe while the calls are still being sent.
const MOST_DEFERRED_BYTES: usize = 8 << 10;

impl Process {
    /// Sends a request and waits for the reply. A shared worker marks its own phases from there on.
    pub(crate) fn ask(&mut self, request: &Request<'_>, phase: Phase) -> Result<Reply, Stop> {
        self.call(request, phase, |reply| matches!(reply, Reply::Done))
    }

    pub(super) fn call<T: DeserializeOwned>(
        &mut self,
        sent: &impl Serialize,
        phase: Phase,
        is_receipt: fn(&T) -> bool,
    ) -> Result<T, Stop> {
        let frame = inbox::frame(sent).map_err(|why| Error::failure("ask a worker", why))?;
        let limit = if self.memory.is_shared() { u32::MAX } else { LARGEST_REPLY };
        self.exchange(&frame, phase, |inbox, is_deferred| {
            match inbox.take(limit).map_err(|_| corruption())? {
                Some(reply) if is_deferred && !is_receipt(&reply) => {
                    Err(Fault::new(FaultKind::Panic, "it failed as it saw an ending").into())
                }
                reply => Ok(reply),
            }
        })
    }

    /// Keeps a call whose answer is a mere receipt, to be sent with the next. They share one time limit,
    /// since the bot sees them together. Returns false if there is no room, or if the bot may need more time.
    pub(crate) fn defer(&mut self, call: &[u8]) -> bool {
        let (bytes, count) = &mut self.deferred;
        let may_wait = !self.has_been_slow && bytes.len() + call.len() <= MOST_DEFERRED_BYTES;
        if may_wait {
            bytes.extend_from_slice(call);
            *count += 1;
            self.meter.note_message();
        }
        may_wait
    }

    /// Sends bytes and reads until `parse` has their answer, watching the limits and for cancelling.
    /// `parse` is told if the next answer is that to a deferred call.
    pub(crate) fn exchange<T>(
        &mut self,
        call: &[u8],
        phase: Phase,
        parse: impl FnMut(&mut Inbox, bool) -> Result<Option<T>, Stop>,
    ) -> Result<T, Stop> {
        if self.keeper.is_none() {
            return Err(Fault::new(FaultKind::Crash, "its process ended").into());
        }
        let (mut bytes, deferred) = std::mem::take(&mut self.deferred);
        if deferred > 0 {
            bytes.extend_from_slice(call);
        }
        let answer =
            self.await_answers(if deferred > 0 { &bytes } else { call }, deferred, phase, parse);
        bytes.clear();
        self.deferred.0 = bytes;
        answer
    }

    fn await_answers<T>(
        &mut self,
        mut unsent: &[u8],
        mut deferred: usize,
        phase: Phase,
        mut parse: impl FnMut(&mut Inbox, bool) -> Result<Option<T>, Stop>,
    ) -> Result<T, Stop> {
        self.memory.beacon().set_job(0);
        self.memory.beacon().begin(phase, Seat::new(0));
        self.meter.note_message();
        let started = Instant::now();
        if phase != Phase::Host {
            self.same_core.begin_call(started);
        }
        let (mut since, mut has_news) = (started, !self.inbox.waiting().is_empty());
        loop {
            self.engine.check()?;
            self.send(&mut unsent);
            while has_news
                && unsent.is_empty()
                && let Some(answer) =
                    parse(&mut self.inbox, deferred > 0).inspect_err(|_| _ = self.kill())?
            {
                if deferred == 0 {
                    self.same_core.note(since - started);
                    self.has_been_slow =
                        phase == Phase::Move && (self.has_been_slow || since - started > self.tick);
                    return Ok(answer);
                }
                deferred -= 1;
            }
            if self.waited >= self.tick {
                self.same_core.note(since - started);
                self.sample()?;
            }
            let is_ready = self.wait(unsent.is_empty(), self.tick - self.waited);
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
        let channel = if is_for_reply {
            Wanted::Read(self.replies.as_fd())
        } else {
            Wanted::Write(self.requests.as_fd())
        };
        let output = self.output.as_ref().map(|output| Wanted::Read(output.as_fd()));
        let [is_ready, has_printed] = system::wait_for(channel, output, timeout);
        if has_printed {
            self.take_output();
        }
        is_ready
    }

    fn sample(&mut self) -> Result<(), Stop> {
        // Its pipes stay open, since its template has them too.
        if let Some(fault) = self.loss_of_fork() {
            return Err(self.end_with(fault.into()));
        }
        let replies = Wanted::Read(self.replies.as_fd());
        let has_answered = || system::wait_for(replies, None, Duration::ZERO)[0];
        let gap = std::mem::take(&mut self.waited);
        let verdict = self.meter.sample(self.memory.beacon(), gap, has_answered);
        verdict.map_err(|fault| self.end_with(fault.into()))
    }
}
