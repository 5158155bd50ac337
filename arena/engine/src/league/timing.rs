//! Collects how long a league's bots think, and stores that now and then.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use arena_results::{BotId, Store, ThinkingRecord};

use crate::error::Result;
use crate::play::Played;
use crate::thinking::Thinking;

/// Bots are named by their positions in the roster.
#[derive(Default)]
pub(crate) struct Timing {
    unstored: BTreeMap<usize, Thinking>,
    unrepeatable: BTreeSet<usize>,
    /// `None` if there is news that cannot wait.
    last_stored: Option<Instant>,
}

impl Timing {
    const INTERVAL: Duration = Duration::from_secs(1);

    pub(crate) fn add(&mut self, played: &Played) {
        for &(bot, more) in &played.thinking {
            let own = self.unstored.entry(bot).or_default();
            *own = own.with(more);
        }
        for &bot in &played.unrepeatable {
            // A resumed league must know this of every stored match.
            if self.unrepeatable.insert(bot) {
                self.last_stored = None;
            }
        }
    }

    pub(crate) fn store_if_due(&mut self, store: &Store, ids: &[BotId]) -> Result<()> {
        let is_due = self.last_stored.is_none_or(|last| last.elapsed() >= Self::INTERVAL);
        if is_due { self.store(store, ids) } else { Ok(()) }
    }

    pub(crate) fn store(&mut self, store: &Store, ids: &[BotId]) -> Result<()> {
        self.last_stored = Some(Instant::now());
        let add = |(bot, Thinking { moves, total, longest, fuel }): (usize, _)| {
            let is_unrepeatable = self.unrepeatable.contains(&bot);
            store.add_thinking(
                ids[bot],
                &ThinkingRecord {
                    moves,
                    total,
                    longest,
                    fuelled_moves: fuel.moves,
                    total_fuel: fuel.total as f64,
                    most_fuel: fuel.most,
                    is_unrepeatable,
                },
            )
        };
        let unstored = std::mem::take(&mut self.unstored);
        Ok(store.transaction(|| unstored.into_iter().try_for_each(add))?)
    }
}
