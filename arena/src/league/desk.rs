//! Where the threads of a league take their matches and hand in the results.

use std::collections::{BTreeSet, VecDeque};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use arena_results::{MatchRecord, Store, Trace};
use indicatif::ProgressBar;

use super::discipline::{Discipline, Position};
use super::plan::{Fixture, Plan};
use crate::error::{Error, Result};
use crate::interrupt;

pub(super) struct Desk<'a> {
    books: Mutex<Books<'a>>,
    returned: Condvar,
}

struct Books<'a> {
    store: &'a mut Store,
    plan: Plan<'a>,
    discipline: Discipline,
    bar: &'a ProgressBar,
    /// In the order of the schedule.
    waiting: VecDeque<Fixture>,
    /// The first position of each batch that has been taken and not handed in.
    outstanding: BTreeSet<Position>,
    /// Stored batches that an earlier match could still put past a disqualification, or has.
    ahead: Vec<Vec<Fixture>>,
    /// The first error, which stops every thread.
    error: Option<Error>,
}

/// What came of a batch.
pub(super) struct Returns {
    pub(super) played: Vec<Fixture>,
    /// One for each of `played`.
    pub(super) records: Vec<MatchRecord>,
    pub(super) traces: Vec<Trace>,
    pub(super) unplayed: Vec<Fixture>,
}

impl<'a> Desk<'a> {
    pub(super) fn new(
        store: &'a mut Store,
        plan: Plan<'a>,
        discipline: Discipline,
        bar: &'a ProgressBar,
    ) -> Self {
        let (waiting, outstanding, ahead) = Default::default();
        let books =
            Books { store, plan, discipline, bar, waiting, outstanding, ahead, error: None };
        Self { books: Mutex::new(books), returned: Condvar::new() }
    }

    /// From 1 to `most` fixtures, which must be answered by [`Desk::hand_in`]. `None` when nothing
    /// is left to play, nor can come back from another thread.
    pub(super) fn take(&self, most: usize) -> Option<Vec<Fixture>> {
        let mut books = self.lock();
        while books.error.is_none() {
            match books.next_batch(most) {
                Err(error) => books.error = Some(error),
                Ok(batch) if !batch.is_empty() => {
                    books.outstanding.insert(batch[0].position);
                    return Some(batch);
                }
                Ok(_) if books.outstanding.is_empty() => break,
                Ok(_) => books = self.returned.wait(books).unwrap_or_else(PoisonError::into_inner),
            }
        }
        None
    }

    pub(super) fn hand_in(&self, returns: Result<Returns>) {
        let mut books = self.lock();
        if let Err(error) = returns.and_then(|returns| books.enter(returns)) {
            books.error.get_or_insert(error);
        }
        self.returned.notify_all();
    }

    /// The bot that must be disqualified before the league can go on, if any. What other threads
    /// played beyond its last fault is deleted, so that the file is the same for any `--jobs`.
    pub(super) fn close(self) -> Result<Option<usize>> {
        let books = self.books.into_inner().unwrap_or_else(PoisonError::into_inner);
        let Books { store, discipline, bar, ahead, error, .. } = books;
        error.map_or(Ok(()), Err)?;
        let beyond = ahead.iter().flatten().filter(|fixture| !discipline.needs(fixture.position));
        let mut beyond = beyond.inspect(|_| bar.dec(1));
        store.transaction(|| beyond.try_for_each(|fixture| store.remove_match(fixture.id)))?;
        Ok(discipline.offender())
    }

    fn lock(&self) -> MutexGuard<'_, Books<'a>> {
        self.books.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Books<'_> {
    fn next_batch(&mut self, most: usize) -> Result<Vec<Fixture>> {
        let mut batch = Vec::new();
        while batch.len() < most {
            interrupt::check()?;
            match self.waiting.pop_front() {
                Some(fixture) if self.discipline.needs(fixture.position) => batch.push(fixture),
                Some(_) => {}
                None if !self.discipline.needs(self.plan.next_position()) => break,
                None => match self.plan.next_missing(self.store)? {
                    Some(missing) => self.waiting.extend(missing),
                    None => break,
                },
            }
        }
        Ok(batch)
    }

    fn enter(&mut self, Returns { played, records, traces, unplayed }: Returns) -> Result<()> {
        self.store.add_matches(&records, &traces)?;
        self.bar.inc(records.len() as u64);
        for (fixture, record) in played.iter().zip(&records) {
            self.discipline.note_match(fixture.position, &fixture.lineup, record);
        }
        for fixture in played.first().into_iter().chain(unplayed.first()) {
            self.outstanding.remove(&fixture.position);
        }
        for fixture in unplayed.into_iter().rev() {
            let place = self.waiting.partition_point(|other| other.position < fixture.position);
            self.waiting.insert(place, fixture);
        }
        let unplayed = self.waiting.front().map(|fixture| &fixture.position);
        let earliest = self.outstanding.first().into_iter().chain(unplayed).min();
        let is_ahead = |last: &Fixture| {
            earliest.is_some_and(|&open| open < last.position)
                || !self.discipline.needs(last.position)
        };
        self.ahead.push(played);
        self.ahead.retain(|batch| batch.last().is_some_and(is_ahead));
        Ok(())
    }
}
