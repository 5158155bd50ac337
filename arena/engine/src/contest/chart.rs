//! Stores the ladder's scores now and then, for the chart of each team's over time.

use std::time::{Duration, Instant};

use arena_results::{PastScores, Store};
use arena_scoring::{Ladder, Score};
use jiff::Timestamp;

use super::field::Field;
use crate::error::Result;
use crate::system;

/// Between two moments of the chart, unless fitting would then take more than a twentieth of the time.
const STEP: Duration = Duration::from_secs(3);

pub(super) struct Chart {
    score: Score,
    /// `None` if no score has changed since the last moment.
    next: Option<Instant>,
    step: Duration,
}

impl Chart {
    pub(super) fn new(score: Score) -> Self {
        Self { score, next: Some(Instant::now()), step: STEP }
    }

    /// A score has changed.
    pub(super) fn outdate(&mut self) {
        self.next.get_or_insert(Instant::now() + self.step);
    }

    pub(super) fn is_due(&self) -> bool {
        self.next.is_some_and(|next| next <= Instant::now())
    }

    /// Adds the present moment.
    pub(super) fn add(&mut self, ladder: &Ladder, field: &Field, store: &Store) -> Result<()> {
        let started = Instant::now();
        let rounded = |score: f64| if self.score == Score::Elo { score.round() } else { score };
        let lines = ladder.standings().into_iter();
        let scores =
            lines.filter_map(|it| Some((field.bots[it.bot].label.to_string(), rounded(it.score?))));
        let past = PastScores { time: Timestamp::now().as_second(), scores: scores.collect() };
        if !past.scores.is_empty() {
            store.transaction(|| store.add_past_scores(&past))?;
        }
        // A site in this process reads the ladder about as often, each time on another thread.
        system::release_free_memory();
        (self.next, self.step) = (None, STEP.max(20 * started.elapsed()));
        Ok(())
    }
}
