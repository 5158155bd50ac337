//! Where a pool's threads take their matches and hand in the results.
//!
//! Matches with a remote bot have a line of their own. They are taken one at a time, by threads that mostly wait.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use arena_results::KeptMove;

use super::played::Played;
use crate::bots::Bot;
use crate::error::{Error, Result};
use crate::remote::{Account, MatchBooks, Payment};
use crate::sync::lock;

/// So many paid matches may be passed over because their services are full. More would spend a budget on
/// cycles that never become whole.
const MOST_PASSED_OVER: usize = 256;

/// Says what is to be played, and takes the results. Only one thread calls it at a time.
pub(crate) trait JobSource: Send {
    /// Stands for one match.
    type Ticket: Send;

    /// Some more tickets. With none, the source is asked again when results have come in; once none
    /// are out either, the work is done.
    fn next(&mut self) -> Result<Vec<Self::Ticket>>;

    /// Whether a match that it has asked for is still needed.
    fn needs(&self, _ticket: &Self::Ticket) -> bool {
        true
    }

    /// The bots of a match, if matches of the same bots may be brought together.
    fn bots(_ticket: &Self::Ticket) -> &[usize] {
        &[]
    }

    /// The list that a match's bots are positions in, if that is not the one that the pool was given. Such
    /// a source must have a [size](Self::size) of 1.
    fn roster(_ticket: &Self::Ticket) -> Option<&Arc<[Bot]>> {
        None
    }

    /// While this gives a time, the work is not done, and a source with no tickets is asked again after that.
    fn patience(&self) -> Option<Duration> {
        None
    }

    /// Takes some results. They come in any order.
    fn finish(&mut self, results: Vec<(Self::Ticket, Played)>) -> Result<()>;

    /// The moves of a match that earlier runs have paid for.
    fn kept_moves(&self, _ticket: &Self::Ticket) -> Result<Vec<KeptMove>> {
        Ok(Vec::new())
    }

    /// Takes each answer of a remote bot, as it comes.
    fn pay(&mut self, _ticket: &Self::Ticket, _payment: &Payment) -> Result<()> {
        Ok(())
    }

    /// How many matches there are in all, if that is so few that the threads must share them out.
    fn size(&self) -> Option<usize> {
        None
    }
}

/// Those that the bots of one match ask.
pub(super) type Services = BTreeSet<Arc<str>>;

/// Tells the matches with a remote bot from the others, and pays for them.
pub(super) type Payer<'a, T> = (&'a (dyn Fn(&T) -> Services + Sync), &'a Account);

/// A match with a remote bot, and the moves that are kept of it.
pub(super) type PaidTicket<T> = (T, Services, Vec<KeptMove>);

pub(super) struct WorkQueue<'a, S: JobSource> {
    state: Mutex<QueueState<'a, S>>,
    returned: Condvar,
}

struct QueueState<'a, S: JobSource> {
    source: &'a mut S,
    /// `None` if no bot is remote.
    payer: Option<Payer<'a, S::Ticket>>,
    waiting: VecDeque<S::Ticket>,
    waiting_paid: VecDeque<(S::Ticket, Services)>,
    /// Batches and paid matches that have been taken and not handed in.
    outstanding: usize,
    /// The paid matches among them, in all and by service.
    running_paid: usize,
    running_at: HashMap<Arc<str>, usize>,
    /// The first error, which stops every thread.
    error: Option<Error>,
    /// The tickets that have left the queue, and how many of the next ones have been grouped.
    taken: usize,
    grouped: usize,
}

impl<'a, S: JobSource> WorkQueue<'a, S> {
    pub(super) fn new(source: &'a mut S, payer: Option<Payer<'a, S::Ticket>>) -> Self {
        let (waiting, waiting_paid, outstanding, running_paid, running_at, error, taken, grouped) =
            Default::default();
        let state = QueueState {
            source,
            payer,
            waiting,
            waiting_paid,
            outstanding,
            running_paid,
            running_at,
            error,
            taken,
            grouped,
        };
        Self { state: Mutex::new(state), returned: Condvar::new() }
    }

    /// From 1 to `most` tickets, which must be handed in. `capacity` is how many bots' processes a thread can
    /// keep, if not all.
    pub(super) fn take(&self, most: usize, capacity: Option<usize>) -> Option<Vec<S::Ticket>> {
        self.wait_for(|state| {
            Ok(Some(state.next_batch(most, capacity)?).filter(|it| !it.is_empty()))
        })
    }

    /// It must be handed in.
    pub(super) fn take_paid(&self) -> Option<PaidTicket<S::Ticket>> {
        self.wait_for(QueueState::next_paid)
    }

    /// `None` when nothing is left to play, nor can come back from another thread.
    fn wait_for<T>(&self, next: impl Fn(&mut QueueState<'a, S>) -> Result<Option<T>>) -> Option<T> {
        let mut state = lock(&self.state);
        while state.error.is_none() {
            let before = state.queued();
            let found = next(&mut state);
            // It may have fetched or cleared away what threads of the other kind are waiting for.
            if state.payer.is_some() && state.queued() != before {
                self.returned.notify_all();
            }
            match found {
                Err(error) => state.error = Some(error),
                Ok(Some(found)) => {
                    state.outstanding += 1;
                    return Some(found);
                }
                Ok(None) if let Some(time) = state.source.patience() => {
                    state = self
                        .returned
                        .wait_timeout(state, time)
                        .unwrap_or_else(PoisonError::into_inner)
                        .0;
                }
                Ok(None) if state.outstanding == 0 && state.queued() == [0, 0] => break,
                Ok(None) => {
                    state = self.returned.wait(state).unwrap_or_else(PoisonError::into_inner)
                }
            }
        }
        self.returned.notify_all();
        None
    }

    pub(super) fn hand_in(
        &self,
        results: Result<Vec<(S::Ticket, Played)>>,
        unplayed: Vec<S::Ticket>,
    ) {
        let mut state = lock(&self.state);
        state.outstanding -= 1;
        state.taken = state.taken.saturating_sub(unplayed.len());
        state.grouped += if state.grouped > 0 { unplayed.len() } else { 0 };
        unplayed.into_iter().rev().for_each(|ticket| state.waiting.push_front(ticket));
        if let Err(error) = results.and_then(|results| state.source.finish(results)) {
            state.error.get_or_insert(error);
        }
        self.returned.notify_all();
    }

    /// With no result, the match was no longer needed.
    pub(super) fn hand_in_paid(
        &self,
        result: Result<Option<(S::Ticket, Played)>>,
        services: &Services,
    ) {
        self.hand_in(result.map(Vec::from_iter), Vec::new());
        let mut state = lock(&self.state);
        state.running_paid -= 1;
        services.iter().for_each(|it| *state.running_at.entry(it.clone()).or_default() -= 1);
        self.returned.notify_all();
    }

    /// Stops every thread.
    pub(super) fn fail(&self, error: Error) {
        lock(&self.state).error.get_or_insert(error);
        self.returned.notify_all();
    }

    /// Fails with the first error.
    pub(super) fn close(self) -> Result<()> {
        lock(&self.state).error.take().map_or(Ok(()), Err)
    }
}

impl<S: JobSource> MatchBooks for (&WorkQueue<'_, S>, &S::Ticket) {
    fn pay(&self, payment: &Payment) -> Result<()> {
        lock(&self.0.state).source.pay(self.1, payment)
    }

    fn is_needed(&self) -> bool {
        let state = lock(&self.0.state);
        state.error.is_none() && state.source.needs(self.1)
    }
}

impl<S: JobSource> QueueState<'_, S> {
    fn queued(&self) -> [usize; 2] {
        [self.waiting.len(), self.waiting_paid.len()]
    }

    /// Asks the source for more, unless the paid matches are far behind. Returns whether there were any.
    fn fetch(&mut self) -> Result<bool> {
        if self.waiting_paid.len() >= MOST_PASSED_OVER {
            return Ok(false);
        }
        let tickets = self.source.next()?;
        let has_any = !tickets.is_empty();
        let Some((services_of, _)) = self.payer else {
            self.waiting = tickets.into();
            return Ok(has_any);
        };
        for ticket in tickets {
            match services_of(&ticket) {
                none if none.is_empty() => self.waiting.push_back(ticket),
                services => self.waiting_paid.push_back((ticket, services)),
            }
        }
        Ok(has_any)
    }

    fn next_batch(&mut self, most: usize, capacity: Option<usize>) -> Result<Vec<S::Ticket>> {
        let mut batch = Vec::new();
        while batch.len() < most {
            while self.waiting.is_empty() && self.fetch()? {}
            capacity.filter(|_| self.grouped == 0).into_iter().for_each(|it| self.group(it));
            let Some(ticket) = self.waiting.pop_front() else { break };
            (self.taken, self.grouped) = (self.taken + 1, self.grouped.saturating_sub(1));
            batch.extend(self.source.needs(&ticket).then_some(ticket));
        }
        Ok(batch)
    }

    fn next_paid(&mut self) -> Result<Option<PaidTicket<S::Ticket>>> {
        let Some((_, account)) = self.payer else { return Ok(None) };
        let has_room = |running_at: &HashMap<_, _>, services: &Services| {
            services.iter().all(|it| running_at.get(it) < Some(&account.concurrency))
        };
        let (ticket, services) = loop {
            let mut early = self.waiting_paid.iter().take(MOST_PASSED_OVER);
            let Some(index) = early.position(|it| has_room(&self.running_at, &it.1)) else {
                // The other threads fetch as they need, and a league with few paid matches must not be read whole.
                if self.waiting.len() < MOST_PASSED_OVER && self.fetch()? {
                    continue;
                }
                return Ok(None);
            };
            let is_needed = self.source.needs(&self.waiting_paid[index].0);
            if is_needed && !account.admit_match(self.running_paid) {
                return Ok(None);
            }
            if let Some(found) = self.waiting_paid.remove(index).filter(|_| is_needed) {
                break found;
            }
        };
        let kept = self.source.kept_moves(&ticket)?;
        self.running_paid += 1;
        services.iter().for_each(|it| *self.running_at.entry(it.clone()).or_default() += 1);
        Ok(Some((ticket, services, kept)))
    }

    /// Cuts the bots into blocks, two of which fit in `capacity` with some to spare, and brings together
    /// the next matches between the same two blocks. It reaches only a few times as far ahead as has been
    /// played, since a disqualification throws away what was played too early.
    fn group(&mut self, capacity: usize) {
        let block = (capacity * 2 / 5).max(1);
        self.grouped = self.waiting.len().min(3 * self.taken);
        self.waiting.make_contiguous()[..self.grouped].sort_by_key(|ticket| {
            let blocks = S::bots(ticket).iter().map(|bot| bot / block);
            (blocks.clone().min(), blocks.max())
        });
    }
}
