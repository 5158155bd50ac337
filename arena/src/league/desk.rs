//! Where the threads of a league take their matches and hand in the results.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use arena_results::{MatchRecord, Store, Trace};
use indicatif::ProgressBar;

use super::discipline::Discipline;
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
    waiting: VecDeque<Fixture>,
    /// Batches that have been taken and not handed in.
    outstanding: usize,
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
        let waiting = VecDeque::new();
        let books = Books { store, plan, discipline, bar, waiting, outstanding: 0, error: None };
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
                    books.outstanding += 1;
                    return Some(batch);
                }
                Ok(_) if books.outstanding == 0 => break,
                Ok(_) => books = self.returned.wait(books).unwrap_or_else(PoisonError::into_inner),
            }
        }
        None
    }

    pub(super) fn hand_in(&self, returns: Result<Returns>) {
        let mut books = self.lock();
        books.outstanding -= 1;
        if let Err(error) = returns.and_then(|returns| books.enter(returns)) {
            books.error.get_or_insert(error);
        }
        self.returned.notify_all();
    }

    /// The bot that must be disqualified before the league can go on, if any.
    pub(super) fn close(self) -> Result<Option<usize>> {
        let books = self.books.into_inner().unwrap_or_else(PoisonError::into_inner);
        books.error.map_or(Ok(books.discipline.offender()), Err)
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
        unplayed.into_iter().rev().for_each(|fixture| self.waiting.push_front(fixture));
        Ok(())
    }
}
