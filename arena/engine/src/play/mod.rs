//! Turns jobs into results, whatever the bots do.
//!
//! The [`Pool`] has one runner for each thread. A runner has a shared worker play batches of matches
//! between modules and shipped and trusted bots, and seats all others through its [`Runtimes`].

mod idle;
mod notebook;
mod own_code;
mod played;
mod pool;
mod probe;
mod queue;
mod readiness;
mod retries;
mod runner;
mod runtimes;
mod shared_worker;
mod tapes;
mod trust;

pub(crate) use own_code::{has_own_game, is_own_bot};
pub(crate) use played::Played;
pub(crate) use pool::Pool;
pub(crate) use probe::{Inquiry, can_probe, probe};
pub(crate) use queue::JobSource;
pub(crate) use readiness::{
    FailedStart, Readiness, readiness, require_start, start_again, try_starting,
};
pub(crate) use retries::play_until_it_counts;
pub(crate) use runtimes::{Runtimes, unpaid};
pub(crate) use shared_worker::SharedWorker;
pub(crate) use tapes::{tape_of, tape_worst};
