//! What the threads of a contest have in common, and how each goes on after a failure.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::time::{Duration, Instant};

use arena_results::contest::Registry;

use super::prepare::Contest;
use super::version::Version;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::sync::lock;

/// Before work that has failed is tried again.
const RETRY: Duration = Duration::from_secs(2);

/// What the organiser is to hear of.
#[derive(Debug)]
pub enum News {
    /// Some work has failed, as on a full disk. It is tried again and again.
    Trouble(Error),
    /// A version that once passed its test cannot be built or started on this machine now.
    SitsOut {
        /// Whose it is.
        team: String,
        /// Why.
        reason: String,
    },
    /// A league no longer holds, since the settings or the deadline have changed. It is kept at this path.
    SetAside(PathBuf),
    /// The versions are frozen, and the final is being played.
    FinalBegun,
    /// The same, but it is for the organiser to play.
    FinalDescribed,
    /// All its matches are stored.
    FinalOver,
}

pub(super) struct Shared<'a> {
    pub(super) engine: Engine,
    pub(super) contest: &'a Contest,
    pub(super) registry: Mutex<Registry>,
    /// By team, the id of its latest good submission, and its version unless that sits out.
    pub(super) versions: Mutex<HashMap<i64, (i64, Option<Version>)>>,
    /// How many uploads are being built or tested. The ladder leaves a core to each.
    pub(super) testing: AtomicUsize,
    listener: &'a (dyn Fn(News) + Sync),
    /// So that what comes back with every try is told once.
    told: Mutex<HashMap<String, Instant>>,
}

impl<'a> Shared<'a> {
    pub(super) fn new(
        engine: &Engine,
        contest: &'a Contest,
        registry: Registry,
        listener: &'a (dyn Fn(News) + Sync),
    ) -> Self {
        let (versions, testing, told) = Default::default();
        Self {
            engine: engine.clone(),
            contest,
            registry: registry.into(),
            versions,
            testing,
            listener,
            told,
        }
    }

    pub(super) fn tell(&self, news: News) {
        let mut told = lock(&self.told);
        told.retain(|_, last| last.elapsed() < 5 * RETRY);
        let may_recur = matches!(news, News::Trouble(_) | News::FinalBegun);
        if !may_recur || told.insert(format!("{news:?}"), Instant::now()).is_none() {
            (self.listener)(news);
        }
    }

    /// Tries `work` until it succeeds, and fails only when the engine is cancelled.
    pub(super) fn persist<T>(&self, mut work: impl FnMut() -> Result<T>) -> Result<T> {
        loop {
            let outcome = work();
            self.engine.check()?;
            match outcome {
                Ok(value) => return Ok(value),
                Err(error) => self.tell(News::Trouble(error)),
            }
            self.engine.pause(RETRY)?;
        }
    }
}
