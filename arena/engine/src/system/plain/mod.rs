//! The back end for macOS and any other Unix, which needs only POSIX and `ps`. Its weaker
//! guarantees are listed in `docs/reference/platforms.md`.

use std::io::{self, Write};
use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use nix::libc;
use nix::unistd::Pid;
use tempfile::TempPath;

use crate::system::confinement::Confinement;
use crate::system::keeper::Exit;
use crate::system::usage::{Activity, Footprint};

/// The bytes of memory that can be had, which this back end cannot tell.
pub fn free_memory() -> Option<u64> {
    None
}

/// Runs `work`. This back end cannot tell which files that reads.
pub(crate) fn read_during(_: &[PathBuf], work: impl FnOnce()) -> Vec<PathBuf> {
    work();
    Vec::new()
}

/// How long a footprint stands for the next. Each costs a run of `ps`.
pub(crate) const FOOTPRINT_LIFE: Duration = Duration::from_millis(200);

/// A file that this process and its children can open for as long as this lives.
pub(crate) struct SharedFile {
    path: PathBuf,
    /// It removes the file, in the process that made it.
    _owned: Option<TempPath>,
}

impl SharedFile {
    /// One that starts with `contents`.
    pub(crate) fn writable(contents: &[u8]) -> io::Result<Self> {
        let mut file = tempfile::Builder::new().prefix("arena-").tempfile()?;
        file.write_all(contents)?;
        Ok(Self { path: file.path().to_owned(), _owned: Some(file.into_temp_path()) })
    }

    /// One that holds `contents`, and that nobody is to change.
    pub(crate) fn frozen(contents: &[u8]) -> io::Result<Self> {
        Self::writable(contents)
    }

    /// Another process's file.
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        Ok(Self { path: path.to_owned(), _owned: None })
    }

    pub(crate) fn path(&self) -> PathBuf {
        self.path.clone()
    }
}

/// POSIX cannot choose a core.
pub(crate) struct SameCore;

impl SameCore {
    pub(crate) fn with(_: u32) -> Self {
        Self
    }

    pub(crate) fn resume(_: u32, _: bool) -> Self {
        Self
    }

    pub(crate) fn was_always_quick(&self) -> bool {
        false
    }

    pub(crate) fn begin_call(&mut self, _: Instant) {}

    pub(crate) fn note(&mut self, _: Duration) {}

    pub(crate) fn release_thread() {}
}

/// POSIX cannot tell what a fork shares with its parent.
pub(crate) enum Template {}

impl Template {
    pub(crate) const IS_POSSIBLE: bool = false;

    pub(crate) fn new(_: u32, _: u32, _: &[BorrowedFd<'_>]) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(crate) fn resume(&self) {
        match *self {}
    }

    pub(crate) fn part_from_fork(&mut self) -> Option<u32> {
        match *self {}
    }

    pub(crate) fn exit_of_fork(&self) -> Option<Exit> {
        match *self {}
    }

    pub(crate) fn end_fork(&mut self) -> bool {
        match *self {}
    }
}

pub(crate) fn can_confine() -> io::Result<()> {
    Err(io::Error::other("it needs Linux"))
}

pub(crate) fn confine(_: &Confinement) -> io::Result<()> {
    can_confine()
}

pub(crate) fn readable_when_confined(_: &Confinement) -> Vec<PathBuf> {
    Vec::new()
}

pub(crate) fn own_program() -> io::Result<PathBuf> {
    std::env::current_exe()
}

// POSIX cannot signal the death of a parent, nor hand a process its orphans.
pub(crate) fn become_keeper() -> io::Result<()> {
    Ok(())
}

pub(crate) fn become_worker() -> io::Result<()> {
    Ok(())
}

pub(crate) fn adopt_orphans() -> io::Result<()> {
    Ok(())
}

/// Higher ones than these are left to close as a program starts.
///
/// # Safety
/// Nothing may own any of them.
#[expect(unsafe_code, reason = "it closes descriptors by number")]
pub(crate) unsafe fn close_descriptors_from(first: libc::c_int) {
    for descriptor in first..4096 {
        // SAFETY: the caller's promise.
        unsafe { libc::close(descriptor) };
    }
}

pub(crate) fn processes_with_parents() -> impl Iterator<Item = (Pid, Pid)> {
    let numbers: Vec<_> = ps(&["-A", "-o", "pid=", "-o", "ppid="]).map(Pid::from_raw).collect();
    Vec::from_iter(numbers.as_chunks().0.iter().map(|&[pid, parent]| (pid, parent))).into_iter()
}

/// Another process's is not to be had. With [`activity`], that leaves time by the clock.
pub(crate) fn cpu_time(_: Pid) -> Option<Duration> {
    None
}

pub(crate) fn activity(_: Pid) -> Activity {
    Activity::Asleep
}

/// Memory is what they have resident now.
pub(crate) fn footprint(pids: impl Iterator<Item = Pid>) -> Footprint {
    let pids = Vec::from_iter(pids.map(|pid| pid.to_string())).join(",");
    Footprint { memory: ps::<u64>(&["-o", "rss=", "-p", &pids]).sum::<u64>() << 10, threads: None }
}

/// The numbers that `ps` prints.
fn ps<N: std::str::FromStr>(arguments: &[&str]) -> impl Iterator<Item = N> + use<N> {
    let printed = Command::new("/bin/ps").args(arguments).output().map(|output| output.stdout);
    let printed = String::from_utf8_lossy(&printed.unwrap_or_default()).into_owned();
    Vec::from_iter(printed.split_whitespace().filter_map(|word| word.parse().ok())).into_iter()
}
