//! How long bots think.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use arena_wasm::FuelUse;
use serde::{Deserialize, Serialize};

/// Of one bot, over some moves, by the clock on the wall.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Thinking {
    pub(crate) moves: u64,
    pub(crate) total: Duration,
    pub(crate) longest: Duration,
    /// A module's. Every move is counted in that.
    pub(crate) fuel: FuelUse,
}

impl Thinking {
    /// Counts a move that took `time`, and stands for so many `moves`.
    pub(crate) fn add(&mut self, time: Duration, moves: u32) {
        *self = self.with(Self {
            moves: moves.into(),
            total: time.saturating_mul(moves),
            longest: time,
            fuel: FuelUse::default(),
        });
    }

    pub(crate) fn with(self, other: Self) -> Self {
        Self {
            moves: self.moves.saturating_add(other.moves),
            total: self.total.saturating_add(other.total),
            longest: self.longest.max(other.longest),
            fuel: self.fuel.with(other.fuel),
        }
    }
}

/// Times a sample of one bot's moves in a worker. Reading the clock costs as much as ten trivial moves,
/// so the quicker the bot is, the fewer are timed.
#[derive(Default)]
pub(crate) struct Stopwatch {
    /// The moves that pass before the next one is timed, and those that this one will stand for.
    wait: Cell<u32>,
    skipped: Cell<u32>,
    all: Cell<Thinking>,
    /// Of the present match, and of those that have ended since it was last asked.
    present: Cell<Thinking>,
    unreported: Cell<Thinking>,
    /// A module's players add to this.
    pub(crate) fuel: Rc<Cell<FuelUse>>,
}

impl Stopwatch {
    /// So many are always timed.
    const FIRST_MOVES: u64 = 1000;

    /// The thinking between two timed moves, on average, unless that would be more than the most skipped.
    const SPACING: Duration = Duration::from_micros(20);
    const MOST_SKIPPED: u32 = 512;

    /// Whether the next move passes untimed. If not, give its time to [`Self::count`].
    #[inline]
    pub(crate) fn skips(&self) -> bool {
        self.wait.get().checked_sub(1).map(|wait| self.wait.set(wait)).is_some()
    }

    /// For a bot whose supervisor times its moves.
    pub(crate) fn stop(&self) {
        self.wait.set(u32::MAX);
    }

    pub(crate) fn count(&self, time: Duration) {
        let (mut all, mut present) = (self.all.get(), self.present.get());
        [&mut all, &mut present].into_iter().for_each(|it| it.add(time, self.skipped.get() + 1));
        let mean = all.total.as_secs_f64() / all.moves as f64;
        let most = ((2.0 * Self::SPACING.as_secs_f64() / mean) as u32).min(Self::MOST_SKIPPED);
        // Drawn, so that the samples do not keep step with the rounds of a match.
        let drawn = arena_core::Rng::new(all.moves).below(most as usize) as u32;
        let skipped = if all.moves < Self::FIRST_MOVES { 0 } else { drawn };
        self.wait.set(skipped);
        self.skipped.set(skipped);
        self.all.set(all);
        self.present.set(present);
    }

    /// Lets the present match count.
    pub(crate) fn end_match(&self) {
        let present = Thinking { fuel: self.fuel.take(), ..self.present.take() };
        self.unreported.update(|earlier| earlier.with(present));
    }

    /// What has come to count since this was last asked.
    pub(crate) fn take(&self) -> Thinking {
        self.unreported.take()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_move_of_a_trivial_bot_is_counted_and_few_are_timed() {
        let (watch, mut timed) = (Stopwatch::default(), 0);
        for _ in 0..1_000_000 {
            if !watch.skips() {
                timed += 1;
                watch.count(Duration::ZERO);
            }
        }
        watch.end_match();
        // Only the moves since the last timed one are missing, and about one in 256 is timed.
        assert!((1_000_000 - 512..=1_000_000).contains(&watch.take().moves));
        assert!((4000..6000).contains(&timed), "{timed}");
    }
}
