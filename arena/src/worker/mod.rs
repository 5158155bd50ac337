//! Worker processes, which run all the bots' code so that the main process never does.
//!
//! A [`Runner`] has one worker play whole matches in batches. If that worker dies or hangs, any of
//! its bots may be to blame, so the match is played again in [`Booths`], with each bot in a process
//! of its own. Programs, and all bots under `--sandbox`, always play in booths.

mod apart;
mod beacon;
mod errands;
mod inbox;
mod json_lines;
mod launch;
mod meter;
mod process;
mod protocol;
mod runner;
mod serve;

pub(crate) use apart::{Booths, Conduct, Reuse};
pub(crate) use errands::{describe, probe, refusals, require_hidden};
pub(crate) use launch::start;
pub(crate) use meter::Limits;
pub(crate) use protocol::{Answers, Body, BotSource, Job, Venue};
pub(crate) use runner::Runner;
pub(crate) use serve::sit_here;

/// The argument that makes the arena's program a worker.
pub(crate) const ARGUMENT: &str = "--worker";
