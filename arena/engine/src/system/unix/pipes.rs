//! Talking to a child without ever waiting for it blindly.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

use crate::system::Wanted;

/// The least time after which [`wait_for`] can give up.
pub(crate) const SHORTEST_WAIT: Duration = Duration::from_millis(1);

/// Our end of a pipe to a child.
pub(crate) struct Pipe(File);

impl Pipe {
    pub(super) fn new(end: impl Into<OwnedFd>) -> Self {
        Self(end.into().into())
    }

    /// Makes reading or writing it fail instead of waiting.
    pub(super) fn never_block(&self) -> io::Result<()> {
        Ok(fcntl(self, FcntlArg::F_SETFL(OFlag::O_NONBLOCK)).map(drop)?)
    }
}

impl AsFd for Pipe {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

impl Read for Pipe {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.read(bytes)
    }
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Waits until a pipe is ready or closed, `timeout` has passed or a signal comes. Tells which of
/// the two are ready. The timeout is rounded up to a millisecond.
pub(crate) fn wait_for(
    first: Wanted<'_>,
    second: Option<Wanted<'_>>,
    timeout: Duration,
) -> [bool; 2] {
    let mut pipes = [first, second.unwrap_or(first)].map(|wanted| match wanted {
        Wanted::Read(pipe) => PollFd::new(pipe.as_fd(), PollFlags::POLLIN),
        Wanted::Write(pipe) => PollFd::new(pipe.as_fd(), PollFlags::POLLOUT),
    });
    let timeout = PollTimeout::try_from(timeout.as_micros().div_ceil(1000));
    poll(&mut pipes[..1 + usize::from(second.is_some())], timeout.unwrap_or(PollTimeout::MAX)).ok();
    pipes.map(|pipe| pipe.any().unwrap_or(true))
}
