//! Turns jobs into results, whatever the bots do.
//!
//! The [`Pool`] has one runner for each thread. A runner has a shared worker play whole matches in
//! batches, and seats other bots in processes of their own. Its `blame` decides which faults count.

mod blame;
mod context;
mod idle;
mod own_processes;
mod pool;
mod probe;
mod readiness;
mod remote_player;
mod runner;
mod shared_worker;

pub(crate) use blame::Played;
pub(crate) use context::MatchContext;
pub(crate) use own_processes::{OwnProcesses, Reuse};
pub(crate) use pool::{JobSource, Pool};
pub(crate) use probe::{can_probe, local_responses, probe};
pub(crate) use readiness::{
    FailedStart, Readiness, note_isolation, readiness, require_start, try_starting,
};
pub(crate) use remote_player::Conduct;
pub(crate) use shared_worker::SharedWorker;
