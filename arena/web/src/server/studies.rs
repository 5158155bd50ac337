//! Makes a league's [`Study`] on a thread of its own, since that can take seconds.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::activity::Pause;
use crate::lock;
use crate::study::Study;

/// For the first study. After that a page goes without, and gets it when it next asks for itself.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Studies {
    state: Mutex<State>,
    is_made: Condvar,
}

#[derive(Default)]
struct State {
    /// How many have been made.
    number: u64,
    latest: Arc<Study>,
    /// `None` until the first has been made.
    pause: Option<Pause>,
    /// When the one that is being made was begun.
    begun: Option<Instant>,
}

impl Studies {
    /// The latest, and its number. If the league `is_playing`, another is begun now and then.
    pub(super) fn get(
        self: &Arc<Self>,
        is_playing: bool,
        make: impl FnOnce() -> Study + Send + 'static,
    ) -> (u64, Arc<Study>) {
        let mut state = lock(&self.state);
        if state.begun.is_none() && state.pause.is_none_or(|it| is_playing && it.has_passed(3)) {
            let (own, begun) = (self.clone(), Instant::now());
            let work = move || {
                let latest = Arc::new(make());
                let mut state = lock(&own.state);
                let (number, pause) = (state.number + 1, Some(Pause::after(begun.elapsed())));
                *state = State { number, latest, pause, begun: None };
                own.is_made.notify_all();
            };
            state.begun = std::thread::Builder::new().spawn(work).ok().map(|_| begun);
        }
        let patience = state.begun.map(|begun| PATIENCE.saturating_sub(begun.elapsed()));
        let waited = self
            .is_made
            .wait_timeout_while(state, patience.unwrap_or_default(), |it| it.number == 0);
        let (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        (state.number, state.latest.clone())
    }
}
