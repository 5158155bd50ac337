//! Holds a worker to its limits from outside, by sampling.
//!
//! A bot is charged for the processor time that its processes use and for the time that they sleep,
//! but not for waiting their turn on a busy machine. Charging starts at the first sample that sees
//! a call, so a call within its limit is never over it.

use std::time::Duration;

use arena_games::referee::{Fault, FaultKind};

use super::beacon::{Beacon, Call, Phase};
use crate::linux::{Family, Footprint};
use crate::output;

/// What the worker's own code may take between two calls to bots.
const HOST_TIME: Duration = Duration::from_secs(120);

/// What a call across processes may cost the one that answers, before its bot has done anything.
const MESSAGE_TIME: Duration = Duration::from_micros(25);

/// Far above what any runtime needs, and far below what would exhaust the machine's process ids.
const MOST_THREADS: u64 = 2048;

/// How long a process that a bot started may go unseen, during a long call and otherwise.
const PROMPTLY: Duration = Duration::from_millis(100);
const EVENTUALLY: Duration = Duration::from_secs(1);

/// What each bot is allowed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub(crate) move_time: Duration,
    pub(crate) match_time: Duration,
    pub(crate) startup_time: Duration,
    /// In bytes.
    pub(crate) memory: u64,
    pub(crate) sandbox: bool,
}

impl Limits {
    /// For a bot that is being debugged.
    pub(crate) const LIFTED: Self = {
        let week = Duration::from_secs(7 * 24 * 60 * 60);
        Self {
            move_time: week,
            match_time: week,
            startup_time: week,
            memory: u64::MAX,
            sandbox: false,
        }
    };

    /// The time between samples.
    pub(super) fn tick(self) -> Duration {
        let shortest = self.move_time.min(self.match_time);
        (shortest / 8).clamp(Duration::from_millis(1), Duration::from_millis(25))
    }
}

pub(super) struct Meter {
    limits: Limits,
    family: Family,
    /// The bytes that the worker needs for itself.
    baseline: u64,
    latest: Footprint,
    running: Option<Running>,
    /// The match that was seen last, and what its moves have been charged.
    in_match: (usize, Duration),
    /// What the messages of that match may have cost.
    allowance: Duration,
}

struct Running {
    call: Call,
    charged: Duration,
    elapsed: Duration,
}

impl Meter {
    pub(super) fn new(limits: Limits, family: Family) -> Self {
        let (latest, in_match, allowance) = Default::default();
        Self { limits, family, baseline: 0, latest, running: None, in_match, allowance }
    }

    /// Leaves the memory that has been used so far out of the count.
    pub(super) fn tare(&mut self) {
        self.baseline = self.family.footprint().memory;
    }

    /// Looks for the processes that a program started as it came up.
    pub(super) fn find_helpers(&mut self) {
        self.family.refresh(Duration::ZERO);
    }

    pub(super) fn begin_match(&mut self) {
        self.family.take_cpu_time();
        (self.in_match, self.allowance) = Default::default();
    }

    pub(super) fn note_message(&mut self) {
        self.allowance += MESSAGE_TIME;
    }

    /// Takes a sample after waiting for `gap`. `has_answered` tells whether a reply is there.
    pub(super) fn sample(
        &mut self,
        beacon: &Beacon,
        gap: Duration,
        has_answered: impl FnOnce() -> bool,
    ) -> Result<(), Fault> {
        // A longer gap means that we were held up or suspended ourselves, and saw nothing.
        let gap = gap.min(self.limits.tick() * 2);
        let (call, job) = (beacon.call(), beacon.job());
        self.running.take_if(|running| running.call != call);
        self.family.refresh(if self.running.is_some() { PROMPTLY } else { EVENTUALLY });
        let (used, is_asleep) = (self.family.take_cpu_time(), self.family.is_asleep());
        // Checked again, so that what was read belongs to this call even if we were held up.
        let is_steady = beacon.call() == call && !has_answered();
        let cost = if is_asleep && is_steady { used.max(gap) } else { used };

        if self.in_match.0 != job {
            self.in_match = (job, Duration::ZERO);
        } else if call.phase() == Phase::Move {
            self.in_match.1 += cost;
        }
        match &mut self.running {
            _ if !is_steady => self.running = None,
            Some(running) => {
                running.charged += cost;
                running.elapsed += gap;
            }
            None => {
                self.running =
                    Some(Running { call, charged: Duration::ZERO, elapsed: Duration::ZERO });
            }
        }
        self.check_memory().and_then(|()| self.check_call()).and_then(|()| self.check_match())
    }

    /// The last check of a match that a bot played alone.
    pub(super) fn end_match(&mut self) -> Result<(), Fault> {
        self.in_match.1 += self.family.take_cpu_time();
        self.check_memory().and_then(|()| self.check_match())
    }

    /// The kernel keeps each process's peak, so a brief excess is found later too.
    pub(super) fn check_memory(&mut self) -> Result<(), Fault> {
        self.latest = self.family.footprint();
        let excess = if self.memory() > self.limits.memory {
            format!("it used more than {}", output::size(self.limits.memory))
        } else if self.latest.threads > MOST_THREADS {
            format!("it had more than {MOST_THREADS} threads and processes")
        } else {
            return Ok(());
        };
        Err(Fault::new(FaultKind::Memory, excess))
    }

    /// The bytes that were counted last.
    pub(super) fn memory(&self) -> u64 {
        self.latest.memory.saturating_sub(self.baseline)
    }

    pub(super) fn has_other_threads(&self) -> bool {
        self.family.footprint().threads > 1
    }

    fn check_call(&self) -> Result<(), Fault> {
        let Some(Running { call, charged, elapsed }) = self.running else { return Ok(()) };
        let (what, limit) = match call.phase() {
            Phase::Move => ("a move", self.limits.move_time),
            Phase::StartUp => ("starting up", self.limits.startup_time),
            Phase::Host => ("its process", HOST_TIME),
        };
        // For a call that neither computes nor sleeps, such as one stuck on a dead disk.
        let backstop = limit * 100 + Duration::from_secs(10);
        if charged > limit || elapsed > backstop { Err(overrun(what, limit)) } else { Ok(()) }
    }

    fn check_match(&self) -> Result<(), Fault> {
        let limit = self.limits.match_time;
        if self.in_match.1 > limit + self.allowance {
            Err(overrun("its moves together", limit))
        } else {
            Ok(())
        }
    }
}

fn overrun(what: &str, limit: Duration) -> Fault {
    Fault::new(FaultKind::Timeout, format!("{what} took longer than {}", output::duration(limit)))
}
