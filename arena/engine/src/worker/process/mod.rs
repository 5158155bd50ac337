//! The supervisor's handle on one worker process.

mod calls;
mod forks;

use std::collections::VecDeque;
use std::io::Read;
use std::os::fd::AsFd;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use arena_core::Seat;
use arena_core::referee::{Fault, FaultKind, Stop};

use super::beacon::{BeaconMemory, Phase};
use super::inbox::Inbox;
use super::launch::{ARGUMENT, Launch, Launched, Purpose};
use super::meter::Meter;
use super::protocol::{Reply, Request};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::system::keeper::{self, Exit};
use crate::system::{self, ProcessTree, SameCore, SharedFile, Template, Wanted};

/// How many of the last bytes that a bot printed are kept.
const KEPT_OUTPUT: usize = 8 << 10;

/// The variables that a confined process keeps.
const CONFINED_ENVIRONMENT: [&str; 6] =
    ["PATH", "HOME", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "PYTHONUSERBASE"];

/// Who watches a process, and for what.
#[derive(Clone)]
pub(crate) struct Supervision {
    pub(crate) engine: Engine,
    pub(crate) limits: Limits,
    /// Whether what a bot prints goes straight to stderr, instead of being kept.
    pub(crate) echoes: bool,
}

/// What the way in which a process failed says about the cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum FaultCause {
    /// Any code in it may have done it, also a thread that was left running.
    #[default]
    Own,
    /// The call that was running did it: it was too slow, or the processor refused it.
    InCall,
    /// It exited, or is a program that gave up, which may have been its answer to a signal.
    MaybeSignalled,
    /// It was killed, stopped or held up in a way that is more often done to a bot than by it.
    Outside,
}

/// What is kept of a worker that is a template.
struct Forks {
    template: Template,
    /// The template's, while a fork has the process's own.
    meter: Option<Meter>,
    /// Whether every call to the latest fork was.
    was_quick: bool,
}

/// A worker. It is killed with all that it started when this is dropped, and on Linux also when the
/// thread that started it ends.
pub(crate) struct Process {
    engine: Engine,
    /// `None` once it has been killed.
    keeper: Option<Child>,
    is_program: bool,
    /// That of the worker, or of the program that it has become.
    id: u32,
    /// Whether it prints its stack when asked.
    prints_stack: bool,
    exit: Option<Exit>,
    requests: ChildStdin,
    replies: ChildStdout,
    inbox: Inbox,
    /// The calls that wait to be sent with the next one, and their number.
    deferred: (Vec<u8>, usize),
    /// Whether a move of this match has taken longer than a tick, which is at most an eighth of its limit.
    has_been_slow: bool,
    same_core: SameCore,
    /// If it is a template.
    forks: Option<Forks>,
    /// `None` if what it prints is not kept, or has ended.
    output: Option<ChildStderr>,
    printed: VecDeque<u8>,
    memory: BeaconMemory,
    pub(crate) meter: Meter,
    tick: Duration,
    /// Since the last sample. It adds up over calls, so that many short sleeps are seen too.
    waited: Duration,
}

impl Process {
    /// A worker that plays whole matches. What its bots print is dropped.
    pub(crate) fn shared(supervision: &Supervision, setup: &[Request<'_>]) -> Result<Self> {
        let beacon = SharedFile::writable(&BeaconMemory::BLANK).map_err(cannot_start)?;
        let launch = Launch { purpose: Purpose::Shared(beacon.path()), confinement: None };
        Self::start(supervision, &launch, setup)
    }

    /// Starts a worker and sends it `setup`. No bot runs yet, so any failure is the arena's.
    pub(crate) fn start(
        supervision: &Supervision,
        launch: &Launch,
        setup: &[Request<'_>],
    ) -> Result<Self> {
        const ATTEMPTS: usize = 5;
        let mut faults = Vec::new();
        while faults.len() < ATTEMPTS {
            match Self::try_start(supervision, launch, setup) {
                Ok(process) => return Ok(process),
                Err(stop) => faults.push(stop.into_fault()?),
            }
            // The signal that ended it may be on its way to us.
            supervision.engine.pause(Duration::from_millis(100))?;
        }
        Err(cannot_start(&faults[0].detail))
    }

    fn try_start(
        supervision: &Supervision,
        launch: &Launch,
        setup: &[Request<'_>],
    ) -> Result<Self, Stop> {
        let &Supervision { ref engine, limits, echoes } = supervision;
        let (beacon, output) = match &launch.purpose {
            Purpose::Shared(beacon) => (Some(beacon.as_path()), Stdio::null()),
            _ => (None, if echoes { Stdio::inherit() } else { Stdio::piped() }),
        };
        let memory = BeaconMemory::open(beacon).map_err(cannot_start)?;
        let mut command = keeper::command(ARGUMENT).map_err(cannot_start)?;
        if launch.confinement.is_some() {
            let kept = |name| Some((name, std::env::var_os(name)?));
            command.env_clear().envs(CONFINED_ENVIRONMENT.into_iter().filter_map(kept));
            // The list of users cannot be read in there.
            let user = system::user_name();
            command.env("USER", &user).env("LOGNAME", user);
        }
        command.env("RUST_BACKTRACE", "0").stdin(Stdio::piped()).stdout(Stdio::piped());
        SameCore::release_thread();
        let mut keeper = command.stderr(output).spawn().map_err(cannot_start)?;
        let (requests, replies) = keeper.stdin.take().zip(keeper.stdout.take()).expect("piped");
        let (id, output) = (keeper.id(), keeper.stderr.take());
        let tree = |worker| Box::new(ProcessTree::new(&engine.processes, id, worker));
        let mut process = Self {
            engine: engine.clone(),
            keeper: Some(keeper),
            is_program: matches!(launch.purpose, Purpose::Exec(_)),
            id,
            prints_stack: false,
            exit: None,
            requests,
            replies,
            inbox: Inbox::default(),
            deferred: Default::default(),
            has_been_slow: false,
            same_core: SameCore::with(id),
            forks: None,
            output,
            printed: VecDeque::new(),
            memory,
            // Until the worker tells its id, the keeper stands in for it.
            meter: Meter::new(Limits::LIFTED, tree(id)),
            tick: Meter::tick(limits),
            waited: Duration::ZERO,
        };
        system::never_block(&process.requests).map_err(cannot_start)?;
        process.output.iter().try_for_each(system::never_block).map_err(cannot_start)?;
        let launched: Launched = process.call(launch, Phase::Host, |_| false)?;
        let worker = launched.map_err(Error::Failure)?;
        process.meter = Meter::new(limits, tree(worker));
        process.prints_stack = matches!(&launch.purpose, Purpose::Exec(exec) if exec.prints_stack);
        (process.id, process.same_core) = (worker, SameCore::with(worker));
        for request in setup {
            match process.ask(request, Phase::Host)? {
                Reply::Done => {}
                other => return Err(cannot_start(format!("{other:?}")).into()),
            }
        }
        // A program's interpreter counts as its own, but our worker does not.
        if !process.is_program {
            process.meter.tare();
        }
        Ok(process)
    }

    /// For a process whose sleep, which only samples can see, is to be known to a few milliseconds.
    pub(crate) fn sample_often(&mut self) {
        self.tick = self.tick.min(Duration::from_millis(2));
    }

    /// Kills it, and passes on the reason. One that was too slow may first print where it is.
    pub(crate) fn end_with(&mut self, stop: Stop) -> Stop {
        const PATIENCE: Duration = Duration::from_millis(100);
        let is_timeout = matches!(&stop, Stop::Fault(fault) if fault.kind == FaultKind::Timeout);
        if let Some(worker) = self
            .prints_stack
            .then_some(self.id)
            .filter(|_| is_timeout && self.forks.is_none() && self.is_alive())
        {
            self.take_output();
            keeper::ask_for_stack(worker);
            // It writes a frame at a time.
            let (started, mut patience) = (Instant::now(), PATIENCE);
            while let Some(output) = self.output.as_ref().filter(|_| started.elapsed() < PATIENCE)
                && system::wait_for(Wanted::Read(output.as_fd()), None, patience)[0]
            {
                self.take_output();
                patience = PATIENCE / 10;
            }
        }
        self.kill();
        stop
    }

    /// Watches a program that answers nothing, as one long move, until it ends. It is a fault unless that
    /// is with status 0, or if `check`, which is called often, finds one.
    pub(crate) fn await_exit(
        &mut self,
        mut check: impl FnMut() -> Result<(), Fault>,
    ) -> Result<(), Stop> {
        const POLL: Duration = Duration::from_millis(5);
        self.memory.beacon().begin(Phase::Move, Seat::new(0));
        let mut since = Instant::now();
        while self.is_alive() {
            self.engine.check()?;
            std::thread::sleep(POLL);
            self.take_output();
            if since.elapsed() >= self.tick {
                let gap = std::mem::replace(&mut since, Instant::now()).elapsed();
                let sampled = self.meter.sample(self.memory.beacon(), gap, || false);
                sampled.and_then(|()| check()).map_err(|fault| self.end_with(fault.into()))?;
            }
        }
        let fault = self.crashed();
        if self.exit.is_some_and(Exit::is_success) { Ok(()) } else { Err(fault.into()) }
    }

    /// What its match had been charged when the latest call began.
    pub(super) fn charged_before_call(&mut self) -> Duration {
        self.meter.charged_before(self.memory.beacon().call())
    }

    /// Reads one pipe's worth, so that a flood cannot keep the supervisor from its samples.
    fn take_output(&mut self) {
        const PIPE_SIZE: u64 = 64 << 10;
        let Some(output) = &mut self.output else { return };
        let mut bytes = Vec::new();
        if output.take(PIPE_SIZE).read_to_end(&mut bytes).is_ok_and(|count| count == 0) {
            self.output = None;
        }
        self.printed.extend(bytes);
        self.printed.drain(..self.printed.len().saturating_sub(KEPT_OUTPUT));
    }

    /// The end of what it has printed since that was last taken.
    pub(crate) fn printed(&mut self) -> String {
        self.take_output();
        String::from_utf8_lossy(self.printed.make_contiguous()).into_owned()
    }

    pub(crate) fn take_printed(&mut self) -> String {
        let printed = self.printed();
        self.printed.clear();
        printed
    }

    /// What is known about the cause of `fault`, which this process has had.
    pub(crate) fn cause(&self, fault: &Fault) -> FaultCause {
        match (fault.kind, self.exit) {
            (FaultKind::Timeout, _) if self.meter.was_held_up() => FaultCause::Outside,
            (FaultKind::Timeout, _) => FaultCause::InCall,
            (FaultKind::Crash, Some(exit)) if exit.is_by_outside_signal() => FaultCause::Outside,
            (FaultKind::Crash, Some(exit)) if exit.is_by_trap() => FaultCause::InCall,
            (FaultKind::Crash, Some(exit)) if exit.has_status() => FaultCause::MaybeSignalled,
            (FaultKind::Panic | FaultKind::Protocol, _) if self.is_program => {
                FaultCause::MaybeSignalled
            }
            _ => FaultCause::Own,
        }
    }

    /// Where a shared worker was when it had `fault`: the position of the match in its batch, and
    /// the seat whose call was running. A bot may have overwritten either.
    pub(crate) fn place_of(&self, fault: &Fault) -> (usize, Option<Seat>) {
        let (beacon, is_timeout) = (self.memory.beacon(), fault.kind == FaultKind::Timeout);
        let call = self.meter.sampled.filter(|_| is_timeout).unwrap_or_else(|| beacon.call());
        (beacon.job(), matches!(call.phase(), Phase::StartUp | Phase::Move).then(|| call.seat()))
    }

    fn is_alive(&self) -> bool {
        self.keeper.as_ref().is_some_and(|keeper| !keeper::has_ended(keeper))
    }

    /// Waits for up to `grace` on threads that a bot left running, in case they end its process.
    pub(crate) fn await_threads(&mut self, grace: Duration) -> Result<(), Stop> {
        let started = Instant::now();
        while self.meter.may_have_other_threads() && started.elapsed() < grace {
            self.wait(true, Duration::from_millis(2));
        }
        // Only a living worker answers.
        self.ask(&Request::Ping, Phase::Host).map(drop)
    }

    /// Kills a worker that answered something other than what was asked.
    pub(crate) fn confused(&mut self) -> Stop {
        self.kill();
        corruption().into()
    }

    fn crashed(&mut self) -> Fault {
        // A program may close its output some time before it exits.
        const PATIENCE: Duration = Duration::from_millis(500);
        let started = Instant::now();
        while self.is_alive() && started.elapsed() < PATIENCE {
            self.take_output();
            std::thread::sleep(Duration::from_micros(500));
        }
        let was_alive = self.is_alive();
        self.exit = self.kill().filter(|exit| !(was_alive && exit.is_by_kill()));
        let cause = self.exit.map(|exit| exit.to_string());
        Fault::new(FaultKind::Crash, cause.unwrap_or_else(|| "it closed its output".to_owned()))
    }

    /// Returns how the worker ended, the first time.
    fn kill(&mut self) -> Option<Exit> {
        keeper::dismiss(self.keeper.take()?).ok()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        SameCore::release_thread();
        self.kill();
    }
}

fn cannot_start(reason: impl std::fmt::Display) -> Error {
    Error::failure("start a worker", reason)
}

fn corruption() -> Fault {
    Fault::new(FaultKind::Crash, "it corrupted its process")
}
