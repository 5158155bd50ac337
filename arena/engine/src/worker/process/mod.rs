//! The supervisor's handle on one worker process.

mod advice;
mod calls;
mod forks;

use std::collections::VecDeque;
use std::io::Read;
use std::sync::Arc;
use std::time::{Duration, Instant};

use arena_core::Seat;
use arena_core::referee::{Fault, FaultKind, Stop};

use super::beacon::{BeaconMemory, Phase};
use super::inbox::Inbox;
use super::launch::{ARGUMENT, Exec, Launch, Launched, Purpose};
use super::meter::Meter;
use super::protocol::{Reply, Request};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::limits::{Limits, Sandbox};
use crate::system::keeper::{self, Exit, Keeper};
use crate::system::{
    self, Mailbox, Pipe, Pipes, Printing, ProcessTree, SameCore, Template, Wanted, Workspace,
};

/// How many of the last bytes that a bot printed are kept.
const KEPT_OUTPUT: usize = 8 << 10;

/// The variables that a confined process keeps.
const CONFINED_ENVIRONMENT: [&str; 6] =
    ["PATH", "HOME", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "PYTHONUSERBASE"];

/// The variables that name the folder for temporary files.
const TEMPORARY_FOLDER: &[&str] =
    if cfg!(windows) { &["TMPDIR", "TMP", "TEMP"] } else { &["TMPDIR"] };

/// Numeric libraries get one thread unless the user has set these. The jobs fill the cores, and a process
/// with threads cannot be forked.
const THREAD_COUNTS: [&str; 5] = [
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
];

/// Who watches a process, and for what.
#[derive(Clone)]
pub(crate) struct Supervision {
    pub(crate) engine: Engine,
    pub(crate) limits: Limits,
    /// Whether what a bot prints goes straight to stderr, instead of being kept.
    pub(crate) echoes: bool,
}

impl Supervision {
    /// Whether the bots that are opened under it are confined.
    pub(crate) fn confines(&self) -> bool {
        matches!(self.limits.sandbox, Sandbox::Everybody | Sandbox::AllCode)
    }

    /// The same for a contest's entries.
    pub(crate) fn of_entries(&self) -> Self {
        let mut own = self.clone();
        if own.limits.sandbox == Sandbox::Entries {
            own.limits.sandbox = Sandbox::Everybody;
        }
        own
    }

    /// Fails, with what the user can do, if this system cannot confine a process.
    pub(crate) fn require_sandbox(&self) -> Result<()> {
        let refusal = |what: &str, why| {
            format!(
                "{what} are confined, and the sandbox cannot be enforced here: {why}. Only compiled \
                 WebAssembly modules need none. To run other code with all your rights, give --no-sandbox"
            )
        };
        system::can_confine().map_err(|why| match self.limits.sandbox {
            Sandbox::AllCode => Error::Input(refusal("a stored league's game and bots", why)),
            _ => Error::Failure(refusal("entries", why)),
        })
    }
}

/// What is kept of a worker that is a template.
struct Forks {
    template: Template,
    /// The template's id and meter, while a fork has the process's own.
    resting: Option<(u32, Meter)>,
    /// Whether every call to the latest fork was.
    was_quick: bool,
}

/// A worker. It is killed with all that it started when this is dropped, and on Linux also when the
/// thread that started it ends.
pub(crate) struct Process {
    engine: Engine,
    /// `None` once it has been killed.
    keeper: Option<Keeper>,
    /// That of the worker, of the program that it has become, or of its fork.
    id: u32,
    /// Whether it tells where it is when asked: by printing its stack, or with a line of play.
    has_last_words: bool,
    /// Whether a program's last words include a line of JSON, which is worth waiting for.
    has_last_line: bool,
    /// For a program that has yet to answer: what it lacks if it just ends.
    advice: Option<&'static str>,
    /// Its workspace, if what it writes there is limited.
    limited: Option<Arc<Workspace>>,
    exit: Option<Exit>,
    requests: Pipe,
    replies: Pipe,
    inbox: Inbox,
    same_core: SameCore,
    mailbox: Option<Mailbox>,
    /// Whether it is known to use that.
    posts: bool,
    /// Whether this thread may stay held on one core after a call.
    keeps_thread: bool,
    /// If it is a template.
    forks: Option<Forks>,
    /// `None` if what it prints is not kept, or has ended.
    output: Option<Pipe>,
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
        Self::start(supervision, &Purpose::Shared.into(), setup)
    }

    /// Starts a worker and sends it `setup`. No bot runs yet, so any failure is the arena's.
    pub(crate) fn start(
        supervision: &Supervision,
        launch: &Launch,
        setup: &[Request<'_>],
    ) -> Result<Self> {
        const ATTEMPTS: usize = 5;
        launch.confinement.iter().try_for_each(|_| supervision.require_sandbox())?;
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
        let (memory, printing) = match launch.purpose {
            Purpose::Shared => (BeaconMemory::create(), Printing::Dropped),
            _ => (BeaconMemory::open(None), if echoes { Printing::Echoed } else { Printing::Kept }),
        };
        let memory = memory.map_err(cannot_start)?;
        let mailbox = launch.purpose.has_mailbox().then(Mailbox::create).transpose();
        let mailbox = mailbox.map_err(cannot_start)?.flatten();
        let paths = [memory.path(), mailbox.as_ref().and_then(Mailbox::path)];
        let mut command = keeper::command(ARGUMENT).map_err(cannot_start)?;
        if launch.confinement.is_some() {
            let kept = |name| Some((name, std::env::var_os(name)?));
            command.env_clear().envs(CONFINED_ENVIRONMENT.into_iter().filter_map(kept));
            // The list of users cannot be read in there.
            let user = system::user_name();
            command.env("USER", &user).env("LOGNAME", user);
            // Caches go to its temporary folder, and Python still finds the user's packages.
            if let Some((workspace, home)) = launch.workspace.as_ref().zip(std::env::home_dir()) {
                let packages =
                    std::env::var_os("PYTHONUSERBASE").unwrap_or(home.join(".local").into());
                command.env("HOME", &workspace.folders()[1]).env("PYTHONUSERBASE", packages);
            }
        }
        // The others follow the first, as most libraries would have it.
        let threads = std::env::var_os(THREAD_COUNTS[0]).unwrap_or("1".into());
        command.envs(
            THREAD_COUNTS.map(|name| (name, std::env::var_os(name).unwrap_or(threads.clone()))),
        );
        launch.folder.iter().for_each(|folder| _ = command.current_dir(folder));
        if let Some(folder) = &launch.temporary {
            command.envs(TEMPORARY_FOLDER.iter().map(|name| (name, folder)));
        }
        command.env("RUST_BACKTRACE", "0");
        SameCore::release_thread();
        let (keeper, Pipes { requests, replies, output }) =
            Keeper::start(command, printing).map_err(cannot_start)?;
        let (id, family) = (keeper.id(), keeper.family());
        let tree = |worker| Box::new(ProcessTree::new(&engine.processes, &family, worker));
        // Until the worker tells its id, the keeper stands in for it.
        let meter = Meter::new(Limits::LIFTED, tree(id));
        let mut process = Self {
            engine: engine.clone(),
            keeper: Some(keeper),
            id,
            has_last_words: false,
            has_last_line: false,
            advice: None,
            limited: launch.workspace.clone().filter(|_| launch.confinement.is_some()),
            exit: None,
            requests,
            replies,
            inbox: Inbox::default(),
            same_core: SameCore::with(id),
            mailbox,
            posts: false,
            keeps_thread: true,
            forks: None,
            output,
            printed: VecDeque::new(),
            memory,
            meter,
            tick: Meter::tick(limits),
            waited: Duration::ZERO,
        };
        let launched: Launched = process.ask(&(launch, paths), Phase::Host)?;
        let worker = launched.map_err(Error::Failure)?;
        process.meter = Meter::new(limits, tree(worker));
        process.has_last_words = matches!(
            launch.purpose,
            Purpose::Exec(Exec { is_launched: true, .. }) | Purpose::Library { game: Some(_), .. }
        );
        (process.id, process.same_core) = (worker, SameCore::with(worker));
        for request in setup {
            match process.ask(request, Phase::Host)? {
                Reply::Done => {}
                other => return Err(cannot_start(format!("{other:?}")).into()),
            }
        }
        // A program's interpreter counts as its own, but our worker does not.
        match &launch.purpose {
            Purpose::Exec(exec) => process.advice = Some(advice::for_silence(exec)),
            _ => process.meter.tare(),
        }
        Ok(process)
    }

    /// For a process whose sleep, which only samples can see, is to be known to a few milliseconds.
    pub(crate) fn sample_often(&mut self) {
        self.tick = self.tick.min(Duration::from_millis(2));
    }

    /// For a game's process, between whose calls this thread may have long work of its own.
    pub(crate) fn never_keep_thread(&mut self) {
        self.keeps_thread = false;
    }

    /// For a program that runs a game's code, and has undertaken to tell where if it is ended.
    pub(crate) fn expect_last_line(&mut self) {
        (self.has_last_words, self.has_last_line) = (true, true);
    }

    /// The line that such a program wrote as it was being ended.
    pub(crate) fn last_line(&self) -> Option<Vec<u8>> {
        self.inbox.line().map(|(line, _)| line.to_vec())
    }

    /// Kills it, and passes on the reason. One that was over a limit may first tell where it is.
    pub(crate) fn end_with(&mut self, stop: Stop) -> Stop {
        const PATIENCE: Duration = Duration::from_millis(100);
        use FaultKind::{Memory, Timeout};
        let is_over = matches!(&stop, Stop::Fault(fault) if matches!(fault.kind, Timeout | Memory));
        if self.has_last_words && is_over && self.is_alive() {
            self.take_output();
            keeper::ask_for_last_words(self.id);
            // It writes them a little at a time.
            let (started, mut patience) = (Instant::now(), PATIENCE);
            while started.elapsed() < PATIENCE {
                let output = self.output.as_ref().map(Wanted::Read);
                match system::wait_for(Wanted::Read(&self.replies), output, patience) {
                    [true, _] if self.inbox.fill(&mut self.replies).is_ok() => {}
                    [false, true] => self.take_output(),
                    _ => break,
                }
                if !self.has_last_line || self.inbox.line().is_some() {
                    patience = PATIENCE / 10;
                }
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
    pub(crate) fn take_printed(&mut self) -> String {
        self.take_output();
        String::from_utf8_lossy(std::mem::take(&mut self.printed).make_contiguous())
            .replace("\r\n", "\n")
    }

    /// Whether it was killed, stopped or held up in a way that is more often done to a bot than by it.
    pub(crate) fn was_ended_from_outside(&self, fault: &Fault) -> bool {
        match fault.kind {
            FaultKind::Timeout => self.meter.was_held_up(),
            FaultKind::Crash => self.exit.is_some_and(Exit::is_by_outside_signal),
            _ => false,
        }
    }

    /// Whether it was ended for what only a confined template and its forks may not do.
    pub(crate) fn was_denied(&self) -> bool {
        self.exit.is_some_and(Exit::is_by_denial)
    }

    /// The position in its batch of the match that a shared worker was playing. A bot may have overwritten it.
    pub(crate) fn job(&self) -> usize {
        self.memory.beacon().job()
    }

    /// Fails if it is confined, and has written too much.
    pub(crate) fn require_room(&self) -> Result<(), Fault> {
        self.limited.iter().try_for_each(|workspace| workspace.require_room())
    }

    fn is_alive(&self) -> bool {
        self.keeper.as_ref().is_some_and(|keeper| !keeper.has_ended())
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
        let cause = match (self.exit, self.advice) {
            (Some(exit), Some(advice)) if exit.is_success() => {
                format!("it ended without answering the arena; {advice}")
            }
            (Some(exit), _) => exit.to_string(),
            (None, _) => "it closed its output".to_owned(),
        };
        Fault::new(FaultKind::Crash, cause)
    }

    /// Returns how the worker ended, the first time.
    fn kill(&mut self) -> Option<Exit> {
        self.keeper.take()?.dismiss().ok()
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
