//! Adds up a league as it is played or checked, which spares reading it back.

use std::collections::BTreeMap;

use arena_scoring::Score;

use super::analysis::SummaryOptions;
use super::lines::Summary;
use super::read::Totals;
use crate::{Error, League, MatchRecord, Store};

/// Past so many early matches, others are let go, and the league is read back after all.
const MOST_EARLY: usize = 50_000;

/// The totals of a league under its own score, from the matches that it is shown.
pub struct RunningTotals {
    totals: Totals,
    /// Those that came before an earlier cycle was whole.
    early: BTreeMap<u32, Vec<MatchRecord>>,
    early_count: usize,
}

impl RunningTotals {
    /// For the `league` in `store`, whose roster is stored. `None` if its standings need more than the
    /// matches that count.
    pub fn new(store: &Store, league: &League) -> Result<Option<Self>, Error> {
        if !league.is_sampled() || !league.final_faults.is_empty() {
            return Ok(None);
        }
        let mut totals = Totals::new(store, league, None)?;
        totals.whole_cycles = league.cycles;
        Ok(Some(Self { totals, early: BTreeMap::new(), early_count: 0 }))
    }

    /// Adds a match. All those of the cycles before `open` have been added.
    pub fn add(&mut self, played: &MatchRecord, open: u32) {
        self.catch_up(open);
        if played.id.cycle <= open {
            self.totals.add(played);
        } else if self.early_count < MOST_EARLY {
            self.early_count += 1;
            self.early.entry(played.id.cycle).or_default().push(played.clone());
        }
    }

    fn catch_up(&mut self, open: u32) {
        while let Some(first) = self.early.first_entry().filter(|first| *first.key() <= open) {
            self.early_count -= first.get().len();
            first.remove().iter().for_each(|played| self.totals.add(played));
        }
    }

    /// As [`Summary::read_with`], which it falls back on unless it has been shown the whole league.
    pub fn finish(
        mut self,
        store: &Store,
        score: Option<Score>,
        options: &SummaryOptions,
    ) -> Result<Summary, Error> {
        self.catch_up(u32::MAX);
        let (league, totals) = (store.settings()?, self.totals);
        if score.unwrap_or(league.score) == totals.score && totals.matches == league.scheduled() {
            return Summary::of(store, &league, totals, league.scheduled(), options);
        }
        drop(totals);
        Summary::read_with(store, score, options)
    }
}
