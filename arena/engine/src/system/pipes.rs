//! Talking to a child without ever waiting for it blindly.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

/// Makes reading or writing `pipe` fail instead of waiting.
pub(crate) fn never_block(pipe: &impl AsFd) -> io::Result<()> {
    Ok(fcntl(pipe, FcntlArg::F_SETFL(OFlag::O_NONBLOCK)).map(drop)?)
}

/// What a pipe is waited for.
#[derive(Clone, Copy)]
pub(crate) enum Wanted<'a> {
    Read(BorrowedFd<'a>),
    Write(BorrowedFd<'a>),
}

/// Waits until a pipe is ready or closed, `timeout` has passed or a signal comes. Tells which of
/// the two are ready. The timeout is rounded up to a millisecond.
pub(crate) fn wait_for(
    first: Wanted<'_>,
    second: Option<Wanted<'_>>,
    timeout: Duration,
) -> [bool; 2] {
    let mut pipes = [first, second.unwrap_or(first)].map(|wanted| match wanted {
        Wanted::Read(pipe) => PollFd::new(pipe, PollFlags::POLLIN),
        Wanted::Write(pipe) => PollFd::new(pipe, PollFlags::POLLOUT),
    });
    let timeout = PollTimeout::try_from(timeout.as_micros().div_ceil(1000));
    poll(&mut pipes[..1 + usize::from(second.is_some())], timeout.unwrap_or(PollTimeout::MAX)).ok();
    pipes.map(|pipe| pipe.any().unwrap_or(true))
}
