//! The keeper: a process between the arena and each worker, which runs no bot and so stays sane.
//!
//! When the arena dies in any way, or the worker ends, it kills all that is below it and ends as
//! the worker did.

#![expect(unsafe_code, reason = "this is where processes are forked")]

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{self, Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use nix::libc;
use nix::sys::resource::{Resource, setrlimit};
use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, kill, killpg, sigaction};
use nix::sys::wait::{WaitStatus, waitpid};
use nix::unistd::{self, ForkResult, Pid, alarm};

use super::lifetime;
use super::pipes::Pipe;
use super::process_tree::{Family, ProcessList};
use crate::system::{Pipes, Printing, last_words};

/// How a worker ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Exit(ExitStatus);

impl Exit {
    /// From a status as `wait` gives it.
    #[allow(dead_code, reason = "not every back end has forks")]
    pub(crate) fn from_status(status: i32) -> Self {
        Self(ExitStatus::from_raw(status))
    }

    /// Whether a signal ended it that people and schedulers send. Shells and Java report one as 128
    /// plus its number.
    pub(crate) fn is_by_outside_signal(self) -> bool {
        use libc::{SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};
        let signal = self.0.signal().or(self.0.code().map(|code| code - 128));
        matches!(
            signal,
            Some(SIGHUP | SIGINT | SIGKILL | SIGQUIT | SIGTERM | SIGUSR1 | SIGUSR2 | SIGXCPU)
        )
    }

    /// Whether the sandbox ended it, for a call that a template and its forks may not make.
    pub(crate) fn is_by_denial(self) -> bool {
        self.0.signal() == Some(libc::SIGSYS)
    }

    pub(crate) fn is_by_kill(self) -> bool {
        self.0.signal() == Some(libc::SIGKILL)
    }

    pub(crate) fn is_success(self) -> bool {
        self.0.success()
    }
}

impl std::fmt::Display for Exit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.0.code(), self.0.signal().map(Signal::try_from)) {
            (Some(code), _) => write!(f, "it exited with status {code}"),
            (None, Some(Ok(signal))) => write!(f, "it was ended by {signal}"),
            _ => write!(f, "it was ended by {}", self.0),
        }
    }
}

/// Runs this very program with `argument` and our process id, which it must pass to
/// [`become_worker`]. Its process group is its own, so Ctrl-C misses it.
pub(crate) fn command(argument: &str) -> io::Result<Command> {
    let mut command = Command::new(lifetime::own_program()?);
    // Not named for the arena, so that `pkill -9 -f arena` leaves the keeper to do its work.
    command.arg0("bot-host").args([argument, &process::id().to_string()]).process_group(0);
    Ok(command)
}

/// The arena's handle on a keeper.
pub(crate) struct Keeper(Child);

impl Keeper {
    /// Runs a [`command`].
    pub(crate) fn start(mut command: Command, printing: Printing) -> io::Result<(Self, Pipes)> {
        let printed = match printing {
            Printing::Dropped => Stdio::null(),
            Printing::Echoed => Stdio::inherit(),
            Printing::Kept => Stdio::piped(),
        };
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(printed).spawn()?;
        let (requests, replies) = child.stdin.take().zip(child.stdout.take()).expect("piped");
        let (requests, output) = (Pipe::new(requests), child.stderr.take().map(Pipe::new));
        output.iter().chain([&requests]).try_for_each(Pipe::never_block)?;
        Ok((Self(child), Pipes { requests, replies: Pipe::new(replies), output }))
    }

    pub(crate) fn id(&self) -> u32 {
        self.0.id()
    }

    pub(crate) fn family(&self) -> Family {
        self.id()
    }

    /// It is not reaped, so its id stays its own until it is dismissed.
    pub(crate) fn has_ended(&self) -> bool {
        !matches!(peek(libc::P_PID, self.id()), Ok(None))
    }

    /// Has it end its worker, and waits for that.
    pub(crate) fn dismiss(mut self) -> io::Result<Exit> {
        for signal in [Signal::SIGTERM, Signal::SIGCONT] {
            // Some systems refuse to signal a process that has ended.
            kill(Pid::from_raw(self.id().cast_signed()), signal).ok();
        }
        self.0.wait().map(Exit)
    }
}

/// Sends a worker the signal on which it tells where it is. Its keeper must not have ended, so that the
/// id is still the worker's.
pub(crate) fn ask_for_last_words(worker: u32) {
    kill(Pid::from_raw(worker.cast_signed()), Signal::SIGUSR2).ok();
}

/// Has this process tell its last words when it is asked for them, or crashes.
pub(crate) fn catch_endings() {
    use Signal::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP, SIGUSR2};
    extern "C" fn on_signal(_: libc::c_int) {
        last_words::tell();
    }
    // The handler is used once, so the crash then repeats itself and ends the process.
    let flags = SaFlags::SA_RESETHAND | SaFlags::SA_ONSTACK;
    let action = SigAction::new(SigHandler::Handler(on_signal), flags, SigSet::empty());
    for signal in [SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP, SIGUSR2] {
        // SAFETY: last words are fit for a signal handler.
        unsafe { sigaction(signal, &action) }.ok();
    }
}

/// Whether this worker has started any process that it has not reaped.
pub(crate) fn has_children() -> bool {
    peek(libc::P_ALL, 0).is_ok()
}

/// A child that has ended, which is left unreaped. It fails if there is no such child at all.
fn peek(kind: libc::idtype_t, id: libc::id_t) -> nix::Result<Option<Pid>> {
    // SAFETY: `waitid` only fills in the record, for which zeros are a valid value, and it sets the
    // id on success. `nix` would refuse a record whose signal it has no name for.
    unsafe {
        let mut record: libc::siginfo_t = std::mem::zeroed();
        let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
        nix::errno::Errno::result(libc::waitid(kind, id, &raw mut record, flags))?;
        Ok((record.si_pid() != 0).then(|| Pid::from_raw(record.si_pid())))
    }
}

/// Ends this process without running anything that a bot may have registered.
pub(crate) fn exit_now(status: i32) -> ! {
    signal_hook::low_level::exit(status)
}

/// Makes this process the keeper, and returns only in its worker, with the pipes of the requests and the
/// replies. There must be no other thread.
pub(crate) fn become_worker(arena: &str) -> io::Result<[File; 2]> {
    use Signal::{SIGALRM, SIGCHLD, SIGHUP, SIGINT, SIGTERM};
    extern "C" fn ignore(_: libc::c_int) {}
    let signals = SIGTERM | SIGCHLD | SIGINT | SIGHUP | SIGALRM;
    signals.thread_block()?;
    lifetime::become_keeper()?;
    let parent = unistd::getppid();
    if parent.to_string() != arena {
        return Err(io::Error::other("the arena that started it is gone"));
    }
    setrlimit(Resource::RLIMIT_CORE, 0, 0)?;
    // SAFETY: nothing in this process owns a descriptor yet; these are what the arena inherited.
    // The handler does nothing. Without one, macOS drops the signal before it can be waited for,
    // and if it were left ignored, the kernel would reap the worker without telling us.
    unsafe {
        lifetime::close_descriptors_from(3);
        let only_endings = SaFlags::SA_NOCLDSTOP;
        sigaction(
            SIGCHLD,
            &SigAction::new(SigHandler::Handler(ignore), only_endings, SigSet::empty()),
        )?;
    }
    // SAFETY: there is one thread, so the child may do whatever the parent could.
    if let ForkResult::Parent { child } = unsafe { unistd::fork() }? {
        keep(child, parent, signals);
    }
    // SAFETY: the default action needs no handler.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
    SigSet::empty().thread_set_mask()?;
    unistd::setpgid(Pid::from_raw(0), Pid::from_raw(0))?;
    lifetime::mark_worker()?;
    let requests = io::stdin().as_fd().try_clone_to_owned()?;
    Ok([requests, io::stdout().as_fd().try_clone_to_owned()?].map(File::from))
}

/// Turns this worker into a program. It returns only if that cannot be started.
pub(crate) fn become_program(command: &mut Command) -> io::Error {
    let (mut error, started) = (command.exec(), Instant::now());
    // Another worker that was being started may still hold a fresh copy open.
    while error.kind() == io::ErrorKind::ExecutableFileBusy && started.elapsed().as_secs() < 2 {
        std::thread::sleep(Duration::from_millis(5));
        error = command.exec();
    }
    error
}

/// Returns true in a fork of this worker, and false in the worker once that fork has ended.
pub(crate) fn fork_and_wait() -> io::Result<bool> {
    // SAFETY: if a bot has started a thread, the supervisor finds that out and uses neither process.
    let ForkResult::Parent { child } = unsafe { unistd::fork() }? else { return Ok(true) };
    while waitpid(child, None) == Err(nix::errno::Errno::EINTR) {}
    Ok(false)
}

fn keep(worker: Pid, arena: Pid, signals: SigSet) -> ! {
    // The arena learns of the worker's end when the last copy of these pipes closes.
    for stream in 0..=2 {
        unistd::close(stream).ok();
    }
    loop {
        // Not every system can signal the death of a parent.
        alarm::set(1);
        match signals.wait() {
            Ok(Signal::SIGCHLD) if reap_orphans(worker) => {}
            Ok(Signal::SIGALRM) if unistd::getppid() == arena => {}
            _ => break,
        }
    }
    // The worker is not reaped yet, so its id is still its own.
    killpg(worker, Signal::SIGKILL).ok();
    kill(worker, Signal::SIGKILL).ok();
    let ending = waitpid(worker, None);
    while reap_orphans(worker) && has_children() {
        for stray in ProcessList::default().descendants(unistd::getpid(), Duration::ZERO) {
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
    while let Ok(Some(ended)) = peek(libc::P_ALL, 0) {
        if ended == worker {
            return false;
        }
        waitpid(ended, None).ok();
    }
    true
}

/// Sees to it that a bot in this worker reads nothing, and that all that it prints goes to stderr,
/// unbuffered so that a crash loses none of it.
pub(crate) fn redirect_standard_streams() -> io::Result<()> {
    unsafe extern "C" {
        #[cfg_attr(not(target_os = "linux"), link_name = "__stdoutp")]
        static stdout: *mut libc::FILE;
    }
    unistd::dup2_stdin(File::open("/dev/null")?)?;
    unistd::dup2_stdout(io::stderr())?;
    // SAFETY: the C library defines `stdout`, and nothing has been written to it.
    unsafe { libc::setvbuf(stdout, std::ptr::null_mut(), libc::_IONBF, 0) };
    // So that `has_children` also sees what a bot's children leave behind.
    lifetime::adopt_orphans()
}
