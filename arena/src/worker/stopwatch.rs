//! Times a worker's current call from outside, by sampling.
//!
//! A call is charged for the processor time that the worker uses and for the time that it sleeps,
//! but not for waiting its turn on a busy machine. Charging starts at the first sample that sees
//! the call, so a call within its limit is never over it.

use std::process::Child;
use std::time::{Duration, Instant};

use super::Limits;
use super::beacon::{Call, Phase};
use crate::linux;

/// What the worker's own code may take between two calls to bots.
const HOST_TIME: Duration = Duration::from_secs(120);

pub(super) struct Stopwatch {
    limits: Limits,
    running: Option<Running>,
}

struct Running {
    call: Call,
    cpu: Duration,
    sampled_at: Instant,
    charged: Duration,
    elapsed: Duration,
}

impl Limits {
    /// The time between samples.
    pub(super) fn tick(self) -> Duration {
        (self.move_time / 8).clamp(Duration::from_millis(1), Duration::from_millis(25))
    }
}

impl Stopwatch {
    pub(super) fn new(limits: Limits) -> Self {
        Self { limits, running: None }
    }

    /// Takes a sample. `call` reads the beacon. Fails with the reason once a call is over its limit.
    pub(super) fn sample(&mut self, worker: &Child, call: impl Fn() -> Call) -> Result<(), String> {
        let before = call();
        let (Some(cpu), now) = (linux::cpu_time(worker), Instant::now()) else { return Ok(()) };
        let is_asleep = linux::is_asleep(worker);
        // Read on both sides, so that the clocks belong to this call even if we were held up.
        if call() != before {
            return Ok(());
        }
        let Some(running) = self.running.as_mut().filter(|running| running.call == before) else {
            let (charged, elapsed) = (Duration::ZERO, Duration::ZERO);
            self.running = Some(Running { call: before, cpu, sampled_at: now, charged, elapsed });
            return Ok(());
        };
        // A longer gap means that we were held up or suspended ourselves, and saw nothing.
        let gap = (now - running.sampled_at).min(self.limits.tick() * 2);
        let used = cpu.saturating_sub(running.cpu);
        running.charged += if is_asleep { used.max(gap) } else { used };
        running.elapsed += gap;
        (running.cpu, running.sampled_at) = (cpu, now);

        let (what, limit) = match before.phase() {
            Phase::Move => ("a move", self.limits.move_time),
            Phase::StartUp => ("starting up", self.limits.startup_time),
            Phase::Host => ("its process", HOST_TIME),
        };
        // For a call that neither computes nor sleeps, such as one stuck on a dead disk.
        let backstop = limit * 100 + Duration::from_secs(10);
        if running.charged > limit || running.elapsed > backstop {
            return Err(format!("{what} took longer than {}", humantime::format_duration(limit)));
        }
        Ok(())
    }
}
