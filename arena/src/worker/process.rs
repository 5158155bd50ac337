//! The supervisor's handle on one worker process.

use std::collections::VecDeque;
use std::io::{ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use arena_games::referee::{Fault, FaultKind};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::beacon::{Marks, Phase};
use super::inbox::{self, Inbox};
use super::launch::{Launch, Launched};
use super::meter::Meter;
use super::protocol::{Reply, Request};
use super::{ARGUMENT, Body, Limits, Venue};
use crate::error::Error;
use crate::interrupt;
use crate::linux::{self, Confinement, Family, Wanted, keeper};

/// How many of the last bytes that a bot printed are kept.
const KEPT_OUTPUT: usize = 8 << 10;

/// The most that is believed of a process in which one bot could write anything.
const LARGEST_REPLY: u32 = 16 << 20;

/// Why a request got no answer.
pub(super) enum Lost {
    /// The worker died or was killed, and a bot in it is to blame.
    Fault(Fault),
    /// The command cannot go on.
    Stop(Error),
}

impl From<Error> for Lost {
    fn from(error: Error) -> Self {
        Self::Stop(error)
    }
}

/// A worker. It is killed with all that it started when this is dropped, or when the thread that
/// started it ends.
pub(super) struct Process {
    /// `None` once it has been killed.
    keeper: Option<Child>,
    requests: ChildStdin,
    replies: ChildStdout,
    inbox: Inbox,
    /// `None` if what it prints is not kept, or has ended.
    output: Option<ChildStderr>,
    printed: VecDeque<u8>,
    marks: Marks,
    pub(super) meter: Meter,
    tick: Duration,
    /// Since the last sample. It adds up over calls, so that many short sleeps are seen too.
    waited: Duration,
}

impl Process {
    /// A worker that plays whole matches at `venue`. What its bots print is dropped.
    pub(super) fn shared(venue: &Venue, limits: Limits) -> Result<Self, Error> {
        let (marks, file) = Marks::create().map_err(cannot_start)?;
        let launch = Launch::Shared(linux::shared_path(&file));
        Self::spawn(&launch, marks, limits, Stdio::null())?.open(venue.clone())
    }

    /// A worker for one bot. What it prints goes to `output`, and is kept if that is piped.
    pub(super) fn alone(body: &Body, limits: Limits, output: Stdio) -> Result<Self, Error> {
        let launch = Launch::Alone { body: body.clone(), is_confined: limits.sandbox };
        Self::spawn(&launch, Marks::private(), limits, output)
    }

    /// No bot has run yet, so any failure is the arena's.
    pub(super) fn open(mut self, venue: Venue) -> Result<Self, Error> {
        match self.ask(&Request::Open(venue), Phase::Host).map_err(Lost::at_start)? {
            Reply::Done => self.meter.tare(),
            other => return Err(cannot_start(format!("{other:?}"))),
        }
        Ok(self)
    }

    fn spawn(launch: &Launch, marks: Marks, limits: Limits, output: Stdio) -> Result<Self, Error> {
        let mut command = keeper::command(ARGUMENT);
        if limits.sandbox {
            let kept = |name| Some((name, std::env::var_os(name)?));
            command.env_clear().envs(Confinement::ENVIRONMENT.into_iter().filter_map(kept));
        }
        command.env("RUST_BACKTRACE", "0").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut keeper = command.stderr(output).spawn().map_err(cannot_start)?;
        let (requests, replies) = keeper.stdin.take().zip(keeper.stdout.take()).expect("piped");
        let (id, output) = (keeper.id(), keeper.stderr.take());
        let mut process = Self {
            keeper: Some(keeper),
            requests,
            replies,
            inbox: Inbox::default(),
            output,
            printed: VecDeque::new(),
            marks,
            // Until the worker tells its id, the keeper stands in for it.
            meter: Meter::new(Limits::LIFTED, Family::new(id, id)),
            tick: limits.tick(),
            waited: Duration::ZERO,
        };
        linux::never_block(&process.requests).map_err(cannot_start)?;
        process.output.iter().try_for_each(linux::never_block).map_err(cannot_start)?;
        let launched: Launched = process.call(launch, Phase::Host).map_err(Lost::at_start)?;
        process.meter = Meter::new(limits, Family::new(id, launched.map_err(Error::Failure)?));
        Ok(process)
    }

    /// Sends a request and waits for the reply. A shared worker marks its own phases from there on.
    pub(super) fn ask(&mut self, request: &Request, phase: Phase) -> Result<Reply, Lost> {
        self.call(request, phase)
    }

    fn call<T: DeserializeOwned>(
        &mut self,
        sent: &impl Serialize,
        phase: Phase,
    ) -> Result<T, Lost> {
        let frame = inbox::frame(sent).map_err(|why| Error::failure("ask a worker", why))?;
        let limit = if self.marks.is_shared() { u32::MAX } else { LARGEST_REPLY };
        self.exchange(&frame, phase, |inbox| inbox.take(limit).map_err(|_| corruption()))
    }

    /// Sends bytes and reads until `parse` has a reply, watching the limits and for Ctrl-C.
    pub(super) fn exchange<T>(
        &mut self,
        mut unsent: &[u8],
        phase: Phase,
        mut parse: impl FnMut(&mut Inbox) -> Result<Option<T>, Fault>,
    ) -> Result<T, Lost> {
        if self.keeper.is_none() {
            return Err(self.crashed());
        }
        self.marks.beacon().set_job(0);
        self.marks.beacon().begin(phase);
        self.meter.note_message();
        let mut has_news = !self.inbox.waiting().is_empty();
        let mut since = Instant::now();
        loop {
            interrupt::check()?;
            self.send(&mut unsent);
            if has_news
                && unsent.is_empty()
                && let Some(reply) = parse(&mut self.inbox).map_err(|fault| self.condemn(fault))?
            {
                return Ok(reply);
            }
            if self.waited >= self.tick {
                self.sample()?;
            }
            let is_ready = self.wait(unsent.is_empty(), self.tick - self.waited);
            self.waited += since.elapsed();
            since = Instant::now();
            if is_ready && unsent.is_empty() {
                match self.inbox.fill(&mut self.replies) {
                    Err(error) if error.kind() != ErrorKind::Interrupted => {
                        return Err(self.crashed());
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
    fn wait(&mut self, is_for_reply: bool, timeout: Duration) -> bool {
        let channel = if is_for_reply {
            Wanted::Read(self.replies.as_fd())
        } else {
            Wanted::Write(self.requests.as_fd())
        };
        let output = self.output.as_ref().map(|output| Wanted::Read(output.as_fd()));
        let [is_ready, has_printed] = linux::wait_for(channel, output, timeout);
        if has_printed {
            self.take_output();
        }
        is_ready
    }

    fn sample(&mut self) -> Result<(), Lost> {
        let replies = Wanted::Read(self.replies.as_fd());
        let has_answered = || linux::wait_for(replies, None, Duration::ZERO)[0];
        let gap = std::mem::take(&mut self.waited);
        let verdict = self.meter.sample(self.marks.beacon(), gap, has_answered);
        verdict.map_err(|fault| self.condemn(fault))
    }

    /// Reads one pipe's worth, so that a flood cannot keep the supervisor from its samples.
    fn take_output(&mut self) {
        const PIPE_SIZE: u64 = 64 << 10;
        let Some(output) = &mut self.output else { return };
        let mut bytes = Vec::new();
        if output.take(PIPE_SIZE).read_to_end(&mut bytes).is_ok_and(|count| count == 0) {
            self.output = None;
        }
        self.printed.extend(bytes);
        self.printed.drain(..self.printed.len().saturating_sub(KEPT_OUTPUT));
    }

    /// The end of what it has printed since this was last asked.
    pub(super) fn printed(&mut self) -> String {
        self.take_output();
        String::from_utf8_lossy(&Vec::from(std::mem::take(&mut self.printed))).into_owned()
    }

    /// The position in the latest batch of the match that the worker reached.
    pub(super) fn job(&self) -> usize {
        self.marks.beacon().job()
    }

    fn is_alive(&self) -> bool {
        self.keeper.as_ref().is_some_and(|keeper| !keeper::has_ended(keeper))
    }

    /// Waits for up to `grace` on threads that a bot left running, in case they end its process.
    pub(super) fn await_threads(&mut self, grace: Duration) -> Result<(), Lost> {
        let started = Instant::now();
        while self.meter.has_other_threads() && started.elapsed() < grace {
            self.wait(true, Duration::from_millis(2));
        }
        // Only a living worker answers.
        self.ask(&Request::Ping, Phase::Host).map(drop)
    }

    /// Kills the worker for `fault`.
    fn condemn(&mut self, fault: Fault) -> Lost {
        self.kill();
        Lost::Fault(fault)
    }

    /// Kills a worker that answered something other than what was asked.
    pub(super) fn confused(&mut self) -> Lost {
        self.condemn(corruption())
    }

    fn crashed(&mut self) -> Lost {
        // A program may close its output some time before it exits.
        const PATIENCE: Duration = Duration::from_millis(500);
        let started = Instant::now();
        while self.is_alive() && started.elapsed() < PATIENCE {
            self.take_output();
            std::thread::sleep(Duration::from_micros(500));
        }
        let was_alive = self.is_alive();
        let cause = match self.kill().map(keeper::describe_exit) {
            Some(cause) if was_alive && cause.ends_with("SIGKILL") => "it closed its output".into(),
            Some(cause) => cause,
            None => "its process ended".to_owned(),
        };
        Lost::Fault(Fault::new(FaultKind::Crash, cause))
    }

    /// Returns how the worker ended, the first time.
    fn kill(&mut self) -> Option<ExitStatus> {
        keeper::dismiss(self.keeper.take()?).ok()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

impl Lost {
    fn at_start(self) -> Error {
        match self {
            Self::Fault(fault) => cannot_start(fault),
            Self::Stop(error) => error,
        }
    }
}

fn cannot_start(reason: impl std::fmt::Display) -> Error {
    Error::failure("start a worker", reason)
}

fn corruption() -> Fault {
    Fault::new(FaultKind::Crash, "it corrupted its process")
}
