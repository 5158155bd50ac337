//! What processes are doing and using.

use std::time::Duration;

/// Measures a process and all that it has started.
pub(crate) trait Gauge: Send {
    /// Finds them again, in a list of the machine's processes that is at most `max_age` old.
    fn refresh(&mut self, max_age: Duration);
    /// The processor time that all their threads have used since the last call.
    fn take_cpu_time(&mut self) -> Duration;
    fn activity(&self) -> Activity;
    fn footprint(&mut self) -> Footprint;
}

/// Of several threads, the greatest stands for all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(dead_code, reason = "not every back end can tell them apart")]
pub(crate) enum Activity {
    Asleep,
    /// By a signal such as SIGSTOP.
    Stopped,
    /// Running, or waiting for a processor or the disk.
    Busy,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Footprint {
    /// In bytes.
    pub(crate) memory: u64,
    /// The part of that which is mapped from files just now, on a system that has forks.
    pub(crate) mapped: u64,
    /// `None` if the back end cannot count them.
    pub(crate) threads: Option<u64>,
}
