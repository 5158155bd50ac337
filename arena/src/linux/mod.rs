//! Everything that the host needs from Linux in particular.

mod family;
pub(crate) mod keeper;
mod sandbox;
mod syscalls;

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::path::PathBuf;
use std::process;
use std::time::Duration;

pub(crate) use family::{Family, Footprint};
use nix::fcntl::{FcntlArg, OFlag, SealFlag, fcntl};
use nix::poll::{PollFd, PollFlags, ppoll};
use nix::sys::memfd::{MFdFlags, memfd_create};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
pub(crate) use sandbox::{Confinement, Grant};

/// A file in memory that holds `contents` and can never change. It needs no cleaning up.
pub(crate) fn frozen_file(contents: &[u8]) -> io::Result<File> {
    let file = memory_file(contents)?;
    fcntl(&file, FcntlArg::F_ADD_SEALS(SealFlag::F_SEAL_WRITE | SealFlag::F_SEAL_SEAL))?;
    Ok(file)
}

/// A file in memory that starts with `contents` and can never change its size.
pub(crate) fn memory_file(contents: &[u8]) -> io::Result<File> {
    let flags = MFdFlags::MFD_CLOEXEC | MFdFlags::MFD_ALLOW_SEALING;
    let mut file = File::from(memfd_create("arena", flags)?);
    file.write_all(contents)?;
    fcntl(&file, FcntlArg::F_ADD_SEALS(SealFlag::F_SEAL_SHRINK | SealFlag::F_SEAL_GROW))?;
    Ok(file)
}

/// A path by which this process and its children can open `file`, for as long as it is open here.
pub(crate) fn shared_path(file: &File) -> PathBuf {
    format!("/proc/{}/fd/{}", process::id(), file.as_raw_fd()).into()
}

/// Each library and worker holds descriptors, so the usual limit of 1024 can be too few.
pub(crate) fn allow_many_files() {
    if let Ok((_, hard)) = getrlimit(Resource::RLIMIT_NOFILE) {
        setrlimit(Resource::RLIMIT_NOFILE, hard, hard).ok();
    }
}

/// Ends this process without running anything that a bot may have registered.
pub(crate) fn exit_now(status: i32) -> ! {
    signal_hook::low_level::exit(status)
}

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
/// the two are ready.
pub(crate) fn wait_for(
    first: Wanted<'_>,
    second: Option<Wanted<'_>>,
    timeout: Duration,
) -> [bool; 2] {
    let mut pipes = [first, second.unwrap_or(first)].map(|wanted| match wanted {
        Wanted::Read(pipe) => PollFd::new(pipe, PollFlags::POLLIN),
        Wanted::Write(pipe) => PollFd::new(pipe, PollFlags::POLLOUT),
    });
    ppoll(&mut pipes[..1 + usize::from(second.is_some())], Some(timeout.into()), None).ok();
    pipes.map(|pipe| pipe.any().unwrap_or(true))
}
