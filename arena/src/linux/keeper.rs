//! The keeper: a process between the arena and each worker, which runs no bot and so stays sane.
//!
//! The kernel hands it every orphan below it, and signals it when the arena dies in any way. Then,
//! or when the worker ends, it kills all that is below it and ends as the worker did.

#![expect(unsafe_code, reason = "this is where processes are forked")]

use std::fs::{self, File};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{self, Child, Command, ExitStatus};
use std::time::Duration;

use nix::errno::Errno;
use nix::libc;
use nix::sys::prctl;
use nix::sys::resource::{Resource, setrlimit};
use nix::sys::signal::{SigSet, Signal, kill, killpg};
use nix::sys::wait::{Id, WaitPidFlag, WaitStatus, waitid, waitpid};
use nix::unistd::{self, ForkResult, Pid};

use super::{exit_now, family};

/// Runs this very program, even if its file has been replaced, with `argument` and our process id.
/// It must pass that id to [`fork_worker`]. Its process group is its own, so Ctrl-C misses it.
pub(crate) fn command(argument: &str) -> Command {
    let mut command = Command::new("/proc/self/exe");
    // Not named for the arena, so that `pkill -9 -f arena` leaves the keeper to do its work.
    command.arg0("bot-host").args([argument, &process::id().to_string()]).process_group(0);
    command
}

/// Has a keeper end its worker, and waits for that.
pub(crate) fn dismiss(mut keeper: Child) -> io::Result<ExitStatus> {
    for signal in [Signal::SIGTERM, Signal::SIGCONT] {
        kill(Pid::from_raw(keeper.id().cast_signed()), signal)?;
    }
    keeper.wait()
}

/// Whether `keeper` has ended. It is not reaped, so its id stays its own until [`dismiss`].
pub(crate) fn has_ended(keeper: &Child) -> bool {
    peek(Id::Pid(Pid::from_raw(keeper.id().cast_signed()))) != Ok(WaitStatus::StillAlive)
}

/// Whether this worker has started any process that it has not reaped.
pub(crate) fn has_children() -> bool {
    peek(Id::All) != Err(Errno::ECHILD)
}

fn peek(whom: Id<'_>) -> nix::Result<WaitStatus> {
    waitid(whom, WaitPidFlag::WEXITED | WaitPidFlag::WNOHANG | WaitPidFlag::WNOWAIT)
}

pub(crate) fn describe_exit(status: ExitStatus) -> String {
    match (status.code(), status.signal().map(Signal::try_from)) {
        (Some(code), _) => format!("it exited with status {code}"),
        (None, Some(Ok(signal))) => format!("it was ended by {signal}"),
        _ => format!("it was ended by {status}"),
    }
}

/// Makes this process the keeper, and returns only in its worker. There must be no other thread.
pub(crate) fn fork_worker(arena: &str) -> io::Result<()> {
    let signals = Signal::SIGTERM | Signal::SIGCHLD | Signal::SIGINT | Signal::SIGHUP;
    signals.thread_block()?;
    prctl::set_pdeathsig(Signal::SIGTERM)?;
    if unistd::getppid().to_string() != arena {
        return Err(io::Error::other("the arena that started it is gone"));
    }
    prctl::set_child_subreaper(true)?;
    setrlimit(Resource::RLIMIT_CORE, 0, 0)?;
    // SAFETY: nothing in this process owns a descriptor yet; these are what the arena inherited.
    // The disposition of a signal that we never handle is safe to reset, and if it were left
    // ignored, the kernel would reap the worker without telling us.
    unsafe {
        libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0);
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
    }
    // SAFETY: there is one thread, so the child may do whatever the parent could.
    if let ForkResult::Parent { child } = unsafe { unistd::fork() }? {
        keep(child, signals);
    }
    SigSet::empty().thread_set_mask()?;
    prctl::set_pdeathsig(Signal::SIGKILL)?;
    unistd::setpgid(Pid::from_raw(0), Pid::from_raw(0))?;
    // If the machine runs out of memory, the kernel is to take a worker and not the arena.
    fs::write("/proc/self/oom_score_adj", "1000").ok();
    Ok(prctl::set_name(c"arena-worker")?)
}

fn keep(worker: Pid, signals: SigSet) -> ! {
    prctl::set_name(c"bot-keeper").ok();
    // The arena learns of the worker's end when the last copy of these pipes closes.
    for stream in 0..=2 {
        unistd::close(stream).ok();
    }
    while signals.wait() == Ok(Signal::SIGCHLD) && reap_orphans(worker) {}

    // The worker is not reaped yet, so its id is still its own.
    killpg(worker, Signal::SIGKILL).ok();
    kill(worker, Signal::SIGKILL).ok();
    let ending = waitpid(worker, None);
    while reap_orphans(worker) && has_children() {
        for stray in family::descendants(unistd::getpid(), Duration::ZERO) {
            kill(stray, Signal::SIGKILL).ok();
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    match ending {
        Ok(WaitStatus::Exited(_, status)) => exit_now(status),
        Ok(WaitStatus::Signaled(_, signal, _)) => {
            signal_hook::low_level::emulate_default_handler(signal as i32).ok();
            exit_now(128 + signal as i32)
        }
        _ => exit_now(128),
    }
}

/// Reaps the children that have ended, and returns false on finding `worker` among them.
fn reap_orphans(worker: Pid) -> bool {
    loop {
        // SAFETY: `waitid` only fills in the record, for which zeros are a valid value, and it sets
        // the id on success. `nix` would refuse a record whose signal it has no name for.
        let ended = unsafe {
            let mut record: libc::siginfo_t = std::mem::zeroed();
            let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
            libc::waitid(libc::P_ALL, 0, &raw mut record, flags);
            Pid::from_raw(record.si_pid())
        };
        if ended.as_raw() == 0 || ended == worker {
            return ended != worker;
        }
        waitpid(ended, None).ok();
    }
}

/// Takes what was passed as stdin and stdout for the worker's own use. A bot then reads nothing,
/// and all that it prints goes to stderr, unbuffered so that a crash loses none of it.
pub(crate) fn take_standard_streams() -> io::Result<(File, File)> {
    unsafe extern "C" {
        static stdout: *mut libc::FILE;
    }
    let requests = io::stdin().as_fd().try_clone_to_owned()?;
    let replies = io::stdout().as_fd().try_clone_to_owned()?;
    unistd::dup2_stdin(File::open("/dev/null")?)?;
    unistd::dup2_stdout(io::stderr())?;
    // SAFETY: the C library defines `stdout`, and nothing has been written to it.
    unsafe { libc::setvbuf(stdout, std::ptr::null_mut(), libc::_IONBF, 0) };
    // So that `has_children` also sees what a bot's children leave behind.
    prctl::set_child_subreaper(true)?;
    Ok((requests.into(), replies.into()))
}
