//! A process from which one match after another is forked.
//!
//! It has run a bot's set-up, so nothing that it says is believed. It is kept stopped while its fork
//! plays, and the kernel is asked whether the two share anything in which a message could be left.
//! In the sandbox, `syscalls.rs` forbids what cannot be seen from here.

#![expect(unsafe_code, reason = "processes are held by descriptors, for which `nix` has no calls")]

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use nix::errno::Errno;
use nix::libc;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

use super::mailbox::Mailbox;
use crate::system::Pipe;
use crate::system::keeper::Exit;

/// How long a process may take to stop or to die, however busy the machine.
const PATIENCE: Duration = Duration::from_secs(5);

/// Positions in `/proc/PID/stat`, counted from the state.
const STATE: usize = 0;
const THREADS: usize = 17;
const EXIT_STATUS: usize = 49;

pub(crate) struct Template {
    keeper: u32,
    process: Handle,
    fork: Option<Handle>,
    /// The device and inode of each file that it may have open.
    allowed: Vec<(u64, u64)>,
    /// Those of its descriptors, as they were before the first match.
    flags: Vec<(String, Option<Vec<u8>>)>,
    /// Its own end of the pipe of requests.
    requests: File,
}

impl Template {
    pub(crate) const IS_POSSIBLE: bool = true;

    /// `pipes` are our ends of its streams, that of the requests first. Its `mailbox` must be wiped after each fork.
    pub(crate) fn new(
        keeper: u32,
        id: u32,
        pipes: &[&Pipe],
        mailbox: Option<&Mailbox>,
    ) -> io::Result<Self> {
        let paths = pipes.iter().map(|pipe| format!("/proc/self/fd/{}", pipe.as_fd().as_raw_fd()));
        let mailbox = mailbox.and_then(Mailbox::path);
        let paths = Vec::from_iter(
            paths.map(PathBuf::from).chain(["/dev/null".into()]).chain(mailbox.clone()),
        );
        let identity = |path| fs::metadata(path).map(|file| (file.dev(), file.ino()));
        let maps = fs::read(format!("/proc/{id}/maps"))?;
        let mailbox = mailbox.as_ref().map(identity).transpose()?.map(|(device, inode)| {
            [format!("{:02x}:{:02x}", libc::major(device), libc::minor(device)), inode.to_string()]
        });
        let is_shared = |line: &str| match Vec::from_iter(line.split(' ').take(5))[..] {
            [_, rights, _, device, inode] => {
                matches!(rights.as_bytes(), [_, b'w', _, b's'])
                    && mailbox.as_ref().is_none_or(|own| *own != [device, inode])
            }
            _ => false,
        };
        if String::from_utf8_lossy(&maps).lines().any(is_shared) {
            return Err(io::Error::other("its forks would share memory"));
        }
        let descriptors = fs::read_dir(format!("/proc/{id}/fdinfo"))?.flatten();
        let descriptors = descriptors.map(|it| it.path().to_string_lossy().into_owned());
        Ok(Self {
            flags: descriptors.map(|path| (path.clone(), read_short(&path))).collect(),
            keeper,
            process: Handle::open(id)?,
            fork: None,
            allowed: paths.iter().map(identity).collect::<Result<_, _>>()?,
            requests: File::options().read(true).custom_flags(libc::O_NONBLOCK).open(&paths[0])?,
        })
    }

    /// Lets it run, once it has no fork.
    pub(crate) fn resume(&self) {
        self.process.signal(libc::SIGCONT);
    }

    /// Stops it after it has forked, and returns the fork's id. `None` unless the two are alone and
    /// share only their streams and their mailbox.
    pub(crate) fn part_from_fork(&mut self) -> Option<u32> {
        self.process.signal(libc::SIGSTOP);
        let started = Instant::now();
        while !self.is_stopped()? {
            match started.elapsed() {
                waited if waited > PATIENCE => return None,
                waited if waited > Duration::from_micros(200) => std::thread::sleep(waited / 4),
                _ => std::thread::yield_now(),
            }
        }
        for file in fs::read_dir(format!("/proc/{}/fd", self.process.id)).ok()? {
            let file = fs::metadata(file.ok()?.path()).ok()?;
            self.allowed.contains(&(file.dev(), file.ino())).then_some(())?;
        }
        let fork = only_child(self.process.id)?;
        self.fork = Some(Handle::open(fork).ok()?);
        Some(fork)
    }

    /// How its fork has ended, if that has.
    pub(crate) fn exit_of_fork(&self) -> Option<Exit> {
        self.fork.as_ref()?.exit_within(Duration::ZERO)
    }

    /// Kills the fork. Returns whether nothing is left of it, but for what it wrote to the other pipes.
    pub(crate) fn end_fork(&mut self) -> bool {
        let Some(fork) = self.fork.take() else { return false };
        fork.signal(libc::SIGKILL);
        // The status of a fork that ended by itself would be a message, and so would a stream's mode.
        fork.exit_within(PATIENCE).is_some_and(Exit::is_by_kill)
            && self.flags.iter().all(|(path, flags)| read_short(path) == *flags)
            && self.is_stopped() == Some(true)
            && only_child(self.process.id) == Some(fork.id)
            && only_child(self.keeper) == Some(self.process.id)
            && self.requests.read(&mut [0]).is_err_and(|it| it.kind() == io::ErrorKind::WouldBlock)
    }

    /// `None` if it has ended or has other threads.
    fn is_stopped(&self) -> Option<bool> {
        stat(self.process.id, |field| {
            (*field.get(THREADS)? == "1" && field[STATE] != "Z").then(|| field[STATE] == "T")
        })
    }
}

fn stat<T>(id: u32, read: impl FnOnce(&[&str]) -> Option<T>) -> Option<T> {
    // The fields follow the process's name, which is in brackets and may hold anything.
    let line = read_short(&format!("/proc/{id}/stat"))?;
    let after_name = str::from_utf8(line.rsplit(|&byte| byte == b')').next()?).ok()?;
    read(&Vec::from_iter(after_name.split_ascii_whitespace()))
}

/// Of a process with one thread.
fn only_child(id: u32) -> Option<u32> {
    let children = read_short(&format!("/proc/{id}/task/{id}/children"))?;
    str::from_utf8(children.trim_ascii()).ok()?.parse().ok()
}

/// In one call, since each has the kernel write the file anew.
fn read_short(path: &str) -> Option<Vec<u8>> {
    let mut bytes = vec![0; 1024];
    let count = File::open(path).ok()?.read(&mut bytes).ok()?;
    bytes.truncate(count);
    Some(bytes)
}

/// One process, even after another has got its id.
struct Handle {
    id: u32,
    descriptor: OwnedFd,
}

impl Handle {
    fn open(id: u32) -> io::Result<Self> {
        // SAFETY: the call takes no pointer, and returns a new descriptor.
        let descriptor = unsafe {
            OwnedFd::from_raw_fd(Errno::result(libc::syscall(libc::SYS_pidfd_open, id, 0))? as _)
        };
        Ok(Self { id, descriptor })
    }

    fn signal(&self, signal: libc::c_int) {
        let (descriptor, no_details) = (self.descriptor.as_raw_fd(), std::ptr::null::<u8>());
        // SAFETY: the only pointer is null, as it may be.
        unsafe { libc::syscall(libc::SYS_pidfd_send_signal, descriptor, signal, no_details, 0) };
    }

    /// Its parent must be stopped, so that it is not reaped.
    fn exit_within(&self, time: Duration) -> Option<Exit> {
        let mut ending = [PollFd::new(self.descriptor.as_fd(), PollFlags::POLLIN)];
        (poll(&mut ending, PollTimeout::try_from(time).ok()?) == Ok(1)).then_some(())?;
        stat(self.id, |field| field.get(EXIT_STATUS)?.trim().parse().ok()).map(Exit::from_status)
    }
}
