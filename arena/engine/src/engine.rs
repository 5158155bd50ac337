//! What every piece of work is given: a way to be cancelled, and somebody to tell.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::event::{Event, Notice, Task};
use crate::sync::lock;
use crate::system::{self, ProcessList};

/// Stops an engine's work from any thread, within some tens of milliseconds. Clones are linked.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Makes all present and later work end with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Setting the flag cancels, as a signal handler can.
impl From<Arc<AtomicBool>> for Cancel {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }
}

/// Runs bots, and prints nothing. Its program must begin with [`run_if_worker`](crate::run_if_worker).
#[derive(Clone)]
pub struct Engine {
    cancel: Cancel,
    listener: Arc<dyn Fn(Event) + Send + Sync>,
    given: Arc<Mutex<Vec<Notice>>>,
    pub(crate) processes: ProcessList,
}

impl Engine {
    /// An engine that hands its events to `listener`, which should return quickly. It raises this
    /// process's limit on open files.
    pub fn new(cancel: Cancel, listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        system::allow_many_files();
        let (given, processes) = Default::default();
        Self { cancel, listener: Arc::new(listener), given, processes }
    }

    /// The same engine, for work that is done many times side by side, of which nobody is told.
    pub(crate) fn silent(&self) -> Self {
        Self { listener: Arc::new(drop), given: Arc::default(), ..self.clone() }
    }

    /// The same engine, for work that only `cancel` stops.
    pub(crate) fn cancelled_by(&self, cancel: Cancel) -> Self {
        Self { cancel, ..self.clone() }
    }

    /// Fails once the work has been cancelled.
    pub fn check(&self) -> Result<()> {
        if self.cancel.0.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Waits, unless the work is cancelled meanwhile.
    pub(crate) fn pause(&self, time: Duration) -> Result<()> {
        let started = Instant::now();
        while self.check().is_ok() && started.elapsed() < time {
            std::thread::sleep(Duration::from_millis(5));
        }
        self.check()
    }

    pub(crate) fn notify(&self, notice: Notice) {
        let mut given = lock(&self.given);
        if !given.iter().any(|earlier| notice.repeats(earlier)) {
            given.push(notice.clone());
            (self.listener)(Event::Notice(notice));
        }
    }

    pub(crate) fn start_task(&self, task: Task, done: u64, total: u64) -> RunningTask {
        (self.listener)(Event::TaskStarted { task, done, total });
        RunningTask(self.listener.clone())
    }
}

/// A task, which ends when this is dropped.
pub(crate) struct RunningTask(Arc<dyn Fn(Event) + Send + Sync>);

impl RunningTask {
    pub(crate) fn advance(&self, count: usize) {
        self.0(Event::TaskAdvanced(count as u64));
    }
}

impl Drop for RunningTask {
    fn drop(&mut self) {
        self.0(Event::TaskEnded);
    }
}
