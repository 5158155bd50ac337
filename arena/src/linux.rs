//! Everything that the host needs from Linux in particular.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{self, Child, Command, ExitStatus};
use std::time::Duration;

use nix::fcntl::{FcntlArg, SealFlag, fcntl};
use nix::sys::memfd::{MFdFlags, memfd_create};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::{Signal, killpg};
use nix::sys::wait::{Id, WaitPidFlag, WaitStatus, waitid};
use nix::sys::{prctl, time::TimeValLike};
use nix::time::{clock_getcpuclockid, clock_gettime};
use nix::unistd::{self, Pid};

/// Tells a worker which process started it.
const PARENT_VARIABLE: &str = "ARENA_PARENT";

/// A file in memory that holds `contents` and can never change its size. It needs no cleaning up.
pub(crate) fn memory_file(contents: &[u8]) -> io::Result<File> {
    let flags = MFdFlags::MFD_CLOEXEC | MFdFlags::MFD_ALLOW_SEALING;
    let mut file = File::from(memfd_create("arena", flags)?);
    file.write_all(contents)?;
    fcntl(&file, FcntlArg::F_ADD_SEALS(SealFlag::F_SEAL_SHRINK | SealFlag::F_SEAL_GROW))?;
    Ok(file)
}

/// A path by which this process's children can open `file`, for as long as it stays open here.
pub(crate) fn shared_path(file: &File) -> PathBuf {
    format!("/proc/{}/fd/{}", process::id(), file.as_raw_fd()).into()
}

/// Each library and worker holds a descriptor, so the usual limit of 1024 can be too few.
pub(crate) fn allow_many_files() {
    if let Ok((_, hard)) = getrlimit(Resource::RLIMIT_NOFILE) {
        setrlimit(Resource::RLIMIT_NOFILE, hard, hard).ok();
    }
}

/// Runs this very program, even if its file has been replaced. The child gets a process group of
/// its own, so that Ctrl-C misses it and [`kill_group`] reaches whatever it starts.
pub(crate) fn own_program() -> Command {
    let mut command = Command::new("/proc/self/exe");
    command.arg0("arena").process_group(0).env(PARENT_VARIABLE, process::id().to_string());
    command
}

/// Sets up a process started by [`own_program`]: it dies with the thread that started it, and
/// leaves no core dump.
pub(crate) fn become_worker() -> io::Result<()> {
    prctl::set_pdeathsig(Signal::SIGKILL)?;
    if std::env::var(PARENT_VARIABLE) != Ok(unistd::getppid().to_string()) {
        return Err(io::Error::other("the arena that started this worker is gone"));
    }
    prctl::set_name(c"arena-worker")?;
    Ok(setrlimit(Resource::RLIMIT_CORE, 0, 0)?)
}

/// Takes what was passed as stdin and stdout, and points both at nothing, so that a bot that reads
/// or prints disturbs nobody.
pub(crate) fn take_standard_streams() -> io::Result<(OwnedFd, OwnedFd)> {
    let stdin = io::stdin().as_fd().try_clone_to_owned()?;
    let stdout = io::stdout().as_fd().try_clone_to_owned()?;
    let null = File::options().read(true).write(true).open("/dev/null")?;
    unistd::dup2_stdin(&null)?;
    unistd::dup2_stdout(&null)?;
    Ok((stdin, stdout))
}

/// Ends this process without running anything that a bot may have registered.
pub(crate) fn exit_now(status: i32) -> ! {
    signal_hook::low_level::exit(status)
}

fn pid(child: &Child) -> Pid {
    Pid::from_raw(child.id().cast_signed())
}

/// Whether `child` has ended. It is not reaped, so its id stays its own until [`kill_group`].
pub(crate) fn has_ended(child: &Child) -> bool {
    let flags = WaitPidFlag::WEXITED | WaitPidFlag::WNOHANG | WaitPidFlag::WNOWAIT;
    waitid(Id::Pid(pid(child)), flags) != Ok(WaitStatus::StillAlive)
}

/// Kills `child` and its group, and reaps it. Call it only once.
pub(crate) fn kill_group(child: &mut Child) -> io::Result<ExitStatus> {
    killpg(pid(child), Signal::SIGKILL).ok();
    // It may have moved to another group.
    child.kill().ok();
    child.wait()
}

pub(crate) fn describe_exit(status: ExitStatus) -> String {
    match (status.code(), status.signal().map(Signal::try_from)) {
        (Some(code), _) => format!("it exited with status {code}"),
        (None, Some(Ok(signal))) => format!("it was ended by {signal}"),
        _ => format!("it was ended by {status}"),
    }
}

/// The processor time that all of `child`'s threads have used.
pub(crate) fn cpu_time(child: &Child) -> Option<Duration> {
    let time = clock_getcpuclockid(pid(child)).and_then(clock_gettime).ok()?;
    Some(Duration::from_nanos(time.num_nanoseconds().cast_unsigned()))
}

/// Whether no thread of `child` is running, waiting for a processor or waiting for the disk.
pub(crate) fn is_asleep(child: &Child) -> bool {
    let Ok(threads) = fs::read_dir(format!("/proc/{}/task", child.id())) else { return false };
    threads.flatten().all(|thread| {
        // The state follows the thread's name, which is in brackets and may hold anything.
        let stat = fs::read(thread.path().join("stat")).unwrap_or_default();
        let after_name = stat.rsplit(|&byte| byte == b')').next();
        // A thread stopped by a debugger (`t`) is not the bot's doing.
        !matches!(after_name, Some([b' ', b'R' | b'D' | b't', ..]))
    })
}
