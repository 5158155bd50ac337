//! Worker processes, which run all the bots' code so that the main process never does.
//!
//! A [`Runner`] has one worker play whole matches in batches. If that worker dies or hangs, any of
//! its bots may be to blame, so the match is played again with each bot in a process of its own.

mod apart;
mod beacon;
mod process;
mod protocol;
mod runner;
mod serve;
mod stopwatch;

pub(crate) use apart::{Remote, describe, probe, refusals};
pub(crate) use protocol::{BotSource, Job, Limits, Venue};
pub(crate) use runner::Runner;
pub(crate) use serve::serve;

/// The argument that makes the arena's program a worker.
pub(crate) const ARGUMENT: &str = "--worker";
