//! Worker processes, which run all the bots' code so that the main process never does.
//!
//! `process` and `meter` are the supervisor's side, `main`, `serve` and `loaded` the worker's, and
//! the rest is what passes between them. Nothing here knows the kinds of bot, or who is to blame.

mod beacon;
mod code;
mod inbox;
mod launch;
mod loaded;
mod main;
mod meter;
mod process;
mod protocol;
mod serve;
mod shipped;

pub(crate) use beacon::Phase;
pub(crate) use code::{Code, Loader};
pub(crate) use inbox::Inbox;
pub(crate) use launch::{Exec, Launch, Purpose};
pub(crate) use loaded::sit_here;
pub use main::run_if_worker;
pub(crate) use process::{FaultCause, Process, Supervision};
pub(crate) use protocol::{BotSettings, LibraryBot, Reply, Request, WorkerConfig};
