//! Starts a worker in a job of its own, and ends it.
//!
//! A worker's stdout and stderr are where a bot prints, from its first moment on, since each C library in
//! a process keeps its own copy of them. Its stdin brings only the handles of its two pipes.

use std::ffi::c_void;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle};
use std::os::windows::process::CommandExt;
use std::process::{self, Child, Command, Stdio};
use std::ptr::null_mut;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{
    DUPLICATE_SAME_ACCESS, DuplicateHandle, STATUS_ACCESS_VIOLATION, STATUS_CONTROL_C_EXIT,
    STATUS_DLL_NOT_FOUND, STATUS_ILLEGAL_INSTRUCTION, STATUS_INTEGER_DIVIDE_BY_ZERO,
    STATUS_STACK_BUFFER_OVERRUN, STATUS_STACK_OVERFLOW, WAIT_TIMEOUT,
};
use windows_sys::Win32::System::Console::{
    CTRL_BREAK_EVENT, GenerateConsoleCtrlEvent, SetConsoleCtrlHandler,
};
use windows_sys::Win32::System::Diagnostics::Debug::{
    EXCEPTION_POINTERS, SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
    SetUnhandledExceptionFilter,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, GetCurrentProcess, TerminateProcess, WaitForSingleObject,
};

use super::check;
use super::job::Job;
use super::pipes::Pipe;
use super::process_tree::Family;
use crate::system::{Pipes, Printing, last_words};

/// The status of a worker that we have ended. Its upper bits say that it is an error, and not the system's.
const KILLED: u32 = 0xE0A2_0009;

/// How a worker ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Exit(i32);

impl Exit {
    pub(crate) fn is_by_outside_signal(self) -> bool {
        self.0 == STATUS_CONTROL_C_EXIT
    }

    pub(crate) fn is_by_denial(self) -> bool {
        false
    }

    pub(crate) fn is_by_kill(self) -> bool {
        self.0.cast_unsigned() == KILLED
    }

    pub(crate) fn is_success(self) -> bool {
        self.0 == 0
    }
}

impl std::fmt::Display for Exit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let cause = match self.0 {
            STATUS_ACCESS_VIOLATION => "an access violation",
            STATUS_STACK_OVERFLOW => "a stack overflow",
            STATUS_INTEGER_DIVIDE_BY_ZERO => "a division by zero",
            STATUS_ILLEGAL_INSTRUCTION => "an illegal instruction",
            STATUS_STACK_BUFFER_OVERRUN => "an abort",
            STATUS_DLL_NOT_FOUND => "a missing DLL",
            STATUS_CONTROL_C_EXIT => "Ctrl-Break",
            status @ 0.. => return write!(f, "it exited with status {status}"),
            status => return write!(f, "it exited with status {status:#X}"),
        };
        write!(f, "it was ended by {cause}")
    }
}

/// Its process group is its own, so Ctrl-C misses it.
pub(crate) fn command(argument: &str) -> io::Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args([argument, &process::id().to_string()]).creation_flags(CREATE_NEW_PROCESS_GROUP);
    Ok(command)
}

pub(crate) struct Keeper {
    worker: Child,
    job: Arc<Job>,
}

impl Keeper {
    pub(crate) fn start(mut command: Command, printing: Printing) -> io::Result<(Self, Pipes)> {
        let (output, printed) = match printing {
            Printing::Dropped => (None, File::options().write(true).open("NUL")?),
            Printing::Echoed => (None, io::stderr().as_handle().try_clone_to_owned()?.into()),
            Printing::Kept => Pipe::from_child().map(|(ours, theirs)| (Some(ours), theirs))?,
        };
        let ((requests, asked), (replies, answered)) = (Pipe::to_child()?, Pipe::from_child()?);
        command.stdin(Stdio::piped()).stdout(printed.try_clone()?).stderr(printed);
        // It does nothing until it has its pipes, so all that it starts is in the job. If we fail before
        // that, it reads the end of its input, and leaves.
        let mut worker = command.spawn()?;
        let (job, mut input) = (Job::around(&worker)?.into(), worker.stdin.take().expect("piped"));
        for end in [asked, answered] {
            let (ours, target, mut theirs) =
                (end.as_raw_handle(), worker.as_raw_handle(), null_mut());
            // SAFETY: the handles are open, and the new one is only passed on.
            check(unsafe {
                let access = DUPLICATE_SAME_ACCESS;
                DuplicateHandle(GetCurrentProcess(), ours, target, &raw mut theirs, 0, 0, access)
            })?;
            input.write_all(&(theirs as usize).to_ne_bytes())?;
        }
        Ok((Self { worker, job }, Pipes { requests, replies, output }))
    }

    pub(crate) fn id(&self) -> u32 {
        self.worker.id()
    }

    pub(crate) fn family(&self) -> Family {
        Family(self.job.clone())
    }

    pub(crate) fn has_ended(&self) -> bool {
        // SAFETY: the handle is open.
        unsafe { WaitForSingleObject(self.worker.as_raw_handle(), 0) != WAIT_TIMEOUT }
    }

    pub(crate) fn dismiss(mut self) -> io::Result<Exit> {
        const PATIENCE: Duration = Duration::from_secs(5);
        self.job.end(KILLED);
        let (status, started) = (self.worker.wait()?, Instant::now());
        // Their files cannot be removed until they are gone.
        while !self.job.members().is_empty() && started.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(Exit(status.code().unwrap_or_default()))
    }
}

/// Ctrl-Break is the one signal that can be sent to a single group of processes. It needs a console.
pub(crate) fn ask_for_last_words(worker: u32) {
    // SAFETY: the call takes no pointer.
    unsafe { GenerateConsoleCtrlEvent(CTRL_BREAK_EVENT, worker) };
}

/// A worker does so from its start.
pub(crate) fn catch_endings() {}

pub(crate) fn has_children() -> bool {
    // A worker with no console to share gets a process for one, from its start.
    Job::members_of_own().len() > *FIRST_MEMBERS.get().unwrap_or(&1)
}

static FIRST_MEMBERS: OnceLock<usize> = OnceLock::new();

pub(crate) fn exit_now(status: i32) -> ! {
    loop {
        // SAFETY: the call takes no pointer.
        unsafe { TerminateProcess(GetCurrentProcess(), status.cast_unsigned()) };
    }
}

pub(crate) fn become_worker(_: &str) -> io::Result<[File; 2]> {
    /// It keeps this process alive, so that a program that it has started can answer the signal.
    unsafe extern "system" fn on_signal(signal: u32) -> i32 {
        last_words::tell();
        (signal == CTRL_BREAK_EVENT).into()
    }
    /// It ends this process before any debugger is started.
    unsafe extern "system" fn on_crash(crash: *const EXCEPTION_POINTERS) -> i32 {
        last_words::tell();
        // SAFETY: the system passes whole records.
        exit_now(unsafe { (*(*crash).ExceptionRecord).ExceptionCode })
    }
    let mut handles = [[0; size_of::<usize>()]; 2];
    io::stdin().read_exact(handles.as_flattened_mut())?;
    FIRST_MEMBERS.get_or_init(|| Job::members_of_own().len());
    // SAFETY: the arena has made these handles for us, and last words are fit for the handlers.
    unsafe {
        // No failure may open a window and wait for a click. Programs inherit this.
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
        SetUnhandledExceptionFilter(Some(on_crash));
        SetConsoleCtrlHandler(Some(on_signal), 1);
        Ok(handles.map(|bytes| File::from_raw_handle(usize::from_ne_bytes(bytes) as *mut c_void)))
    }
}

/// Windows cannot replace a process, so this one waits for the program and ends as that did.
pub(crate) fn become_program(command: &mut Command) -> io::Error {
    command
        .status()
        .map_or_else(|error| error, |status| exit_now(status.code().unwrap_or_default()))
}

pub(crate) fn fork_and_wait() -> io::Result<bool> {
    Err(io::ErrorKind::Unsupported.into())
}

/// They are as they should be already.
pub(crate) fn redirect_standard_streams() -> io::Result<()> {
    Ok(())
}
