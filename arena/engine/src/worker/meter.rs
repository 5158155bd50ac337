//! Holds a worker to its limits from outside, by sampling.
//!
//! A bot is charged for the processor time that its processes use and for the time that they sleep,
//! but not for waiting their turn on a busy machine. Charging starts at the first sample that sees
//! a call, so a call within its limit is never over it.

use std::fmt;
use std::time::Duration;

use arena_core::Seat;
use arena_core::referee::{Fault, FaultKind};

use super::beacon::{Beacon, Call, Phase};
use crate::limits::{Limits, MemoryLimit, TimeLimit};
use crate::system::{Activity, Footprint, Gauge, SHORTEST_WAIT};

/// What the worker's own code may take between two calls to bots.
const HOST_TIME: Duration = Duration::from_secs(120);

/// What a call across processes may cost the one that answers, before its bot has done anything.
const MESSAGE_TIME: Duration = Duration::from_micros(25);

/// Far above what any runtime needs, and far below what would exhaust the machine's process ids.
const MOST_THREADS: u64 = 2048;

/// How long a process that a bot started may go unseen, during a long call and otherwise.
const PROMPTLY: Duration = Duration::from_millis(100);
const EVENTUALLY: Duration = Duration::from_secs(1);

pub(crate) struct Meter {
    limits: Limits,
    gauge: Box<dyn Gauge>,
    /// What the worker needs for itself.
    baseline: Footprint,
    latest: Footprint,
    running: Option<Running>,
    /// The match that was seen last, and what each seat's moves in it have been charged.
    in_match: (usize, [Duration; Seat::MAX]),
    /// What the messages of that match may have cost.
    allowance: Duration,
    was_held_up: bool,
    /// What the moves of that match have added to its bank.
    increments: Duration,
    /// The moves that more than one sample has seen: the match, the call, and for how long.
    long_moves: Vec<(usize, Call, Duration)>,
}

struct Running {
    call: Call,
    charged: Duration,
    elapsed: Duration,
}

impl Meter {
    pub(super) fn new(limits: Limits, gauge: Box<dyn Gauge>) -> Self {
        let (baseline, latest, running, in_match, allowance, was_held_up) = Default::default();
        let (increments, long_moves) = Default::default();
        Self {
            limits,
            gauge,
            baseline,
            latest,
            running,
            in_match,
            allowance,
            was_held_up,
            increments,
            long_moves,
        }
    }

    /// One for a fork of this process.
    pub(super) fn of_fork(&self, gauge: Box<dyn Gauge>) -> Self {
        Self { baseline: self.baseline, ..Self::new(self.limits, gauge) }
    }

    /// What was counted last, with the worker's own memory.
    pub(crate) fn footprint(&self) -> Footprint {
        self.latest
    }

    pub(crate) fn memory_limit(&self) -> u64 {
        self.limits.memory
    }

    /// The time between samples.
    pub(super) fn tick(limits: Limits) -> Duration {
        let shortest = limits.move_time.min(limits.match_time);
        // Sleep is only seen by samples, and a bank is to be read to a percent.
        let shortest = limits.clock.map_or(shortest, |clock| shortest.min(clock.bank / 25));
        (shortest / 8).clamp(Duration::from_millis(1), Duration::from_millis(25))
    }

    /// Leaves the memory that has been used so far out of the count.
    pub(super) fn tare(&mut self) {
        self.baseline = self.gauge.footprint();
    }

    /// Looks for the processes that a program started as it came up.
    pub(crate) fn find_helpers(&mut self) {
        self.gauge.refresh(Duration::ZERO);
    }

    pub(crate) fn begin_match(&mut self) {
        self.gauge.take_cpu_time();
        (self.in_match, self.allowance, self.was_held_up, self.increments) = Default::default();
        self.long_moves.clear();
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
        let gap = gap.min(Self::tick(self.limits).max(SHORTEST_WAIT) * 2);
        let (call, job) = (beacon.call(), beacon.job());
        self.running.take_if(|running| running.call != call);
        self.gauge.refresh(if self.running.is_some() { PROMPTLY } else { EVENTUALLY });
        let (used, activity) = (self.gauge.take_cpu_time(), self.gauge.activity());
        // Checked again, so that what was read belongs to this call even if we were held up.
        let is_steady = beacon.call() == call && !has_answered();
        let cost = if activity != Activity::Busy && is_steady { used.max(gap) } else { used };
        self.was_held_up |= activity == Activity::Stopped;

        if self.in_match.0 != job {
            self.in_match = (job, Default::default());
        } else if call.phase() == Phase::Move {
            self.in_match.1[call.seat().index()] += cost;
        }
        match &mut self.running {
            _ if !is_steady => self.running = None,
            Some(running) => {
                running.charged += cost;
                running.elapsed += gap;
                if call.phase() == Phase::Move {
                    self.long_moves.pop_if(|last| last.1 == call);
                    self.long_moves.push((job, call, running.elapsed));
                }
            }
            None => {
                self.running =
                    Some(Running { call, charged: Duration::ZERO, elapsed: Duration::ZERO });
            }
        }
        self.check_memory().and_then(|()| self.check_call()).and_then(|()| self.check_match())
    }

    /// What a process with no limit on its match has been charged for moves since this was last asked.
    pub(crate) fn take_charged(&mut self) -> Duration {
        std::mem::take(&mut self.in_match.1[0]) + self.gauge.take_cpu_time()
    }

    /// What a bot that plays alone had been charged in this match when `call` began.
    pub(super) fn charged_before(&mut self, call: Call) -> Duration {
        self.in_match.1[0] += self.gauge.take_cpu_time();
        let running = self.running.as_ref().filter(|running| running.call == call);
        self.in_match.1[0].saturating_sub(running.map_or(Duration::ZERO, |running| running.charged))
    }

    /// Charges such a bot for `work` that was done for it, in a move of several calls that began when
    /// it had been charged `before`.
    pub(super) fn charge_move(&mut self, before: Duration, work: Duration) -> Result<(), Fault> {
        self.in_match.1[0] += self.gauge.take_cpu_time() + work;
        let used = self.in_match.1[0].saturating_sub(before);
        if used > self.limits.move_time {
            return Err(overrun("a move", self.limits.move_time, used));
        }
        self.check_match()
    }

    /// What is in the bank of a bot that plays alone, and its increment, if there is a clock.
    pub(crate) fn time_left(&mut self) -> Option<[Duration; 2]> {
        let clock = self.limits.clock?;
        self.in_match.1[0] += self.gauge.take_cpu_time();
        let used = self.in_match.1[0].saturating_sub(self.allowance);
        Some([(clock.bank + self.increments).saturating_sub(used), clock.increment])
    }

    /// Adds the increment, unless the move has emptied the bank.
    pub(crate) fn end_move(&mut self) -> Result<(), Fault> {
        let Some([_, increment]) = self.time_left() else { return Ok(()) };
        self.check_match().map(|()| self.increments += increment)
    }

    /// The moves of a shared worker's batch that took more than a sample: each one's match, seat and time.
    pub(crate) fn long_moves(&self) -> impl Iterator<Item = (usize, Seat, Duration)> {
        self.long_moves.iter().map(|&(job, call, time)| (job, call.seat(), time))
    }

    /// The last check of a match that a bot played alone.
    pub(crate) fn end_match(&mut self) -> Result<(), Fault> {
        self.in_match.1[0] += self.gauge.take_cpu_time();
        self.check_memory().and_then(|()| self.check_match())
    }

    pub(crate) fn check_memory(&mut self) -> Result<(), Fault> {
        self.latest = self.gauge.footprint();
        let excess = if self.memory() > self.limits.memory {
            format!("it used more than {}", MemoryLimit(self.limits.memory))
        } else if self.latest.threads > Some(MOST_THREADS) {
            format!("it had more than {MOST_THREADS} threads and processes")
        } else {
            return Ok(());
        };
        Err(Fault::new(FaultKind::Memory, excess))
    }

    /// The bytes that were counted last.
    pub(crate) fn memory(&self) -> u64 {
        // A fork starts without the pages of the worker's own code.
        let unmapped = self.baseline.mapped.saturating_sub(self.latest.mapped);
        (self.latest.memory + unmapped).saturating_sub(self.baseline.memory)
    }

    /// Whether, in this match, it was charged for being stopped, or stuck with nothing to do.
    pub(super) fn was_held_up(&self) -> bool {
        self.was_held_up
    }

    fn check_call(&mut self) -> Result<(), Fault> {
        let Some(Running { call, charged, elapsed }) = self.running else { return Ok(()) };
        let (what, limit) = match call.phase() {
            Phase::Move => ("a move", self.limits.move_time),
            Phase::StartUp => ("starting up", self.limits.startup_time),
            Phase::Game => ("a step of the game", self.limits.startup_time),
            Phase::Fuelled => ("a call", self.limits.backstop().move_time),
            Phase::Host => ("its process", HOST_TIME),
        };
        // For a call that neither computes nor sleeps, such as one that waits for a dead disk.
        let is_stuck = elapsed > limit * 100 + Duration::from_secs(10);
        self.was_held_up |= is_stuck;
        let used = if is_stuck { elapsed } else { charged };
        if used > limit { Err(overrun(what, limit, used)) } else { Ok(()) }
    }

    fn check_match(&self) -> Result<(), Fault> {
        let Limits { match_time, clock, .. } = self.limits;
        let used = self.in_match.1.into_iter().max().unwrap_or_default();
        let used = used.saturating_sub(self.allowance);
        match clock {
            Some(clock) if used > clock.bank + self.increments => {
                Err(timeout(format_args!("its clock of {clock} ran out"), used))
            }
            _ if used > match_time => Err(overrun("its moves together", match_time, used)),
            _ => Ok(()),
        }
    }
}

fn overrun(what: &str, limit: Duration, used: Duration) -> Fault {
    timeout(format_args!("{what} took longer than {}", TimeLimit(limit)), used)
}

fn timeout(what: fmt::Arguments<'_>, used: Duration) -> Fault {
    let used = used.as_micros().div_ceil(1000);
    Fault::new(FaultKind::Timeout, format!("{what} ({used}ms used)"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TICK: Duration = Duration::from_millis(10);

    /// Processes that use the same between any two samples.
    struct Steady(Duration, Activity);

    impl Gauge for Steady {
        fn refresh(&mut self, _: Duration) {}

        fn take_cpu_time(&mut self) -> Duration {
            self.0
        }

        fn activity(&self) -> Activity {
            self.1
        }

        fn footprint(&mut self) -> Footprint {
            Footprint { memory: 100 << 20, mapped: 0, threads: Some(1) }
        }
    }

    /// It allows 8 ticks for a move and 20 for a match.
    fn meter(gauge: Steady) -> Meter {
        let limits = Limits { move_time: 8 * TICK, match_time: 20 * TICK, ..Limits::default() };
        Meter::new(limits, Box::new(gauge))
    }

    /// The number of the sample that finds a fault, and its detail. `step` runs before each.
    fn first_fault(meter: &mut Meter, step: impl Fn(usize, &Beacon)) -> (usize, String) {
        let beacon = Beacon::default();
        let mut faults = (1..10_000).filter_map(|number| {
            step(number, &beacon);
            Some((number, meter.sample(&beacon, TICK, || false).err()?.detail))
        });
        faults.next().unwrap()
    }

    fn one_long(phase: Phase) -> impl Fn(usize, &Beacon) {
        move |number, beacon| {
            if number == 1 {
                beacon.begin(phase, Seat::new(0));
            }
        }
    }

    #[test]
    fn computing_and_sleeping_are_charged_from_the_first_sample_on() {
        for gauge in [Steady(TICK, Activity::Busy), Steady(Duration::ZERO, Activity::Asleep)] {
            let mut meter = meter(gauge);
            let found = first_fault(&mut meter, one_long(Phase::Move));
            assert_eq!(found, (10, "a move took longer than 80ms (90ms used)".to_owned()));
            assert!(!meter.was_held_up());
        }
    }

    #[test]
    fn waiting_for_a_processor_is_not_charged() {
        let mut meter = meter(Steady(TICK / 10, Activity::Busy));
        assert_eq!(first_fault(&mut meter, one_long(Phase::Move)).0, 82);
    }

    #[test]
    fn a_stopped_or_stuck_process_is_known_to_be_held_up() {
        // 8 s and 10 s are 1800 ticks.
        for (activity, sample) in [(Activity::Stopped, 10), (Activity::Busy, 1802)] {
            let mut meter = meter(Steady(Duration::ZERO, activity));
            assert_eq!(first_fault(&mut meter, one_long(Phase::Move)).0, sample);
            assert!(meter.was_held_up());
        }
    }

    #[test]
    fn starting_up_has_a_limit_of_its_own() {
        let found = first_fault(&mut meter(Steady(TICK, Activity::Busy)), one_long(Phase::StartUp));
        assert_eq!(found, (1002, "starting up took longer than 10s (10010ms used)".to_owned()));
    }

    #[test]
    fn each_seat_has_the_whole_time_of_a_match() {
        let in_turn = |number, beacon: &Beacon| beacon.begin(Phase::Move, Seat::new(number % 2));
        let found = first_fault(&mut meter(Steady(TICK, Activity::Busy)), in_turn);
        assert_eq!(
            found,
            (41, "its moves together took longer than 200ms (210ms used)".to_owned())
        );
    }

    #[test]
    fn the_workers_own_memory_is_not_the_bots() {
        let mut meter = meter(Steady(TICK, Activity::Busy));
        meter.limits.memory = 32 << 20;
        assert_eq!(meter.check_memory().unwrap_err().detail, "it used more than 32MiB");
        meter.tare();
        assert_eq!(meter.check_memory(), Ok(()));
    }
}
