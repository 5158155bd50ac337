//! The supervisor's handle on one worker process.

use std::io::{self, ErrorKind, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, Stdio};
use std::time::Duration;

use arena_games::referee::{Fault, FaultKind};

use super::beacon::Mapping;
use super::protocol::{self, Inbox, Reply, Request};
use super::stopwatch::Stopwatch;
use super::{ARGUMENT, Limits, Venue};
use crate::error::Error;
use crate::{interrupt, linux};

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

/// A worker. It is killed when this is dropped, or when the thread that started it ends.
pub(super) struct Process {
    /// `None` once it has been killed.
    child: Option<Child>,
    channel: UnixStream,
    inbox: Inbox,
    mapping: Mapping,
    limits: Limits,
}

impl Process {
    pub(super) fn spawn(limits: Limits) -> Result<Self, Error> {
        let spawn = || -> io::Result<Self> {
            let (channel, far_end) = UnixStream::pair()?;
            channel.set_read_timeout(Some(limits.tick()))?;
            channel.set_write_timeout(Some(limits.tick()))?;
            let (mapping, beacon_file) = Mapping::create()?;
            // The worker moves both streams out of the way before it loads a bot.
            let child = linux::own_program()
                .arg(ARGUMENT)
                .env("RUST_BACKTRACE", "0")
                .stdin(OwnedFd::from(far_end))
                .stdout(beacon_file)
                .stderr(Stdio::null())
                .spawn()?;
            Ok(Self { child: Some(child), channel, inbox: Inbox::default(), mapping, limits })
        };
        spawn().map_err(|error| Error::failure("start a worker", error))
    }

    /// Starts a worker for `venue`. No bot has run in it yet, so any failure is the arena's.
    pub(super) fn open(venue: Venue, limits: Limits) -> Result<Self, Error> {
        let mut process = Self::spawn(limits)?;
        match process.ask(&Request::Open(venue)) {
            Ok(Reply::Done) => Ok(process),
            Ok(other) => Err(Error::failure("start a worker", format!("{other:?}"))),
            Err(Lost::Fault(fault)) => Err(Error::failure("start a worker", fault)),
            Err(Lost::Stop(error)) => Err(error),
        }
    }

    /// Sends a request and waits for the reply, watching the time limits and for Ctrl-C.
    pub(super) fn ask(&mut self, request: &Request) -> Result<Reply, Lost> {
        let frame = protocol::frame(request).map_err(|why| Error::failure("ask a worker", why))?;
        let mut unsent = frame.as_slice();
        let mut stopwatch = Stopwatch::new(self.limits);
        self.mapping.beacon().set_job(0);
        loop {
            interrupt::check()?;
            let step = if unsent.is_empty() {
                self.inbox.read(&mut self.channel)
            } else {
                self.channel.write(unsent).map(|count| {
                    unsent = &unsent[count..];
                    None
                })
            };
            match step.map_err(|error| error.kind()) {
                Ok(Some(reply)) => return Ok(reply),
                Ok(None) | Err(ErrorKind::Interrupted) => {}
                Err(ErrorKind::WouldBlock) => self.watch(&mut stopwatch)?,
                Err(_) => return Err(self.crashed()),
            }
        }
    }

    /// The position in the latest batch of the match that the worker reached.
    pub(super) fn job(&self) -> usize {
        self.mapping.beacon().job()
    }

    /// Kills a worker that answered something other than what was asked.
    pub(super) fn confused(&mut self) -> Fault {
        self.kill();
        Fault::new(FaultKind::Crash, "it corrupted its process")
    }

    fn watch(&mut self, stopwatch: &mut Stopwatch) -> Result<(), Lost> {
        // A child that the bot forked can hold the channel open after the worker's death.
        let Some(child) = self.child.as_ref().filter(|child| !linux::has_ended(child)) else {
            return Err(self.crashed());
        };
        stopwatch.sample(child, || self.mapping.beacon().call()).map_err(|overrun| {
            self.kill();
            Lost::Fault(Fault::new(FaultKind::Timeout, overrun))
        })
    }

    fn crashed(&mut self) -> Lost {
        // The channel closes a moment before the process has its own exit status.
        let is_alive = |child: &Child| !linux::has_ended(child);
        for _ in (0..200).take_while(|_| self.child.as_ref().is_some_and(is_alive)) {
            std::thread::sleep(Duration::from_millis(1));
        }
        let cause = self.kill().unwrap_or_else(|| "its process ended".to_owned());
        Lost::Fault(Fault::new(FaultKind::Crash, cause))
    }

    /// Returns how the worker ended, the first time.
    fn kill(&mut self) -> Option<String> {
        linux::kill_group(&mut self.child.take()?).ok().map(linux::describe_exit)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
