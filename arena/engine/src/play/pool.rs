//! The one pool of threads, which plays whatever a source of jobs asks for.

use std::collections::VecDeque;
use std::num::NonZero;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::idle::Room;
use super::played::Played;
use super::runner::Runner;
use crate::bots::Bot;
use crate::context::MatchContext;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::system::SameCore;

/// Enough trivial matches to fill a worker's time slice.
const LARGEST_BATCH: usize = 4096;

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

    /// How many matches there are in all, if that is so few that the threads must share them out.
    fn size(&self) -> Option<usize> {
        None
    }
}

pub(crate) struct Pool {
    /// One for each thread, with the size of its next batch. They come first, so that their workers
    /// end before the threads do.
    runners: Vec<Mutex<(Runner, usize)>>,
    threads: rayon::ThreadPool,
    pub(crate) context: MatchContext,
}

impl Pool {
    /// As many as `jobs`, or else as there are cores.
    pub(crate) fn threads_for(jobs: Option<NonZero<u16>>) -> usize {
        let cores = || std::thread::available_parallelism().ok();
        jobs.map(NonZero::from).or_else(cores).map_or(1, NonZero::get)
    }

    pub(crate) fn new(context: &MatchContext, jobs: Option<NonZero<u16>>) -> Result<Self> {
        let count = Self::threads_for(jobs);
        let threads = rayon::ThreadPoolBuilder::new().num_threads(count).build();
        let threads = threads.map_err(|error| Error::failure("start threads", error))?;
        let room = Room::shared_by(count);
        let runners = (0..count).map(|_| Mutex::new((Runner::new(context, room), 1))).collect();
        Ok(Self { runners, threads, context: context.clone() })
    }

    pub(crate) fn threads(&self) -> usize {
        self.runners.len()
    }

    /// Plays until `source` needs no more. `job` says what a ticket stands for, among `bots`.
    pub(crate) fn run<S: JobSource>(
        &self,
        bots: &Arc<[Bot]>,
        source: &mut S,
        job: impl Fn(&S::Ticket) -> Job + Sync,
    ) -> Result<()> {
        let share = source.size().map_or(LARGEST_BATCH, |size| size.div_ceil(self.runners.len()));
        let (waiting, outstanding, error, taken, grouped) = Default::default();
        let state = QueueState { source, waiting, outstanding, error, taken, grouped };
        let queue = WorkQueue { state: Mutex::new(state), returned: Condvar::new() };
        self.threads.broadcast(|thread| {
            let (runner, size) = &mut *lock(&self.runners[thread.index()]);
            let mut given: Option<Arc<[Bot]>> = None;
            while let Some(mut batch) = queue.take(share.min(*size), runner.capacity()) {
                let mut play = || {
                    self.context.engine().check()?;
                    let bots = S::roster(&batch[0]).unwrap_or(bots);
                    if !given.replace(bots.clone()).is_some_and(|given| Arc::ptr_eq(&given, bots)) {
                        runner.replace_bots(bots)?;
                    }
                    let mut jobs = Vec::from_iter(batch.iter().map(&job));
                    let (first, played) = runner.play(&mut jobs)?;
                    // Batches grow while they fit a time slice, and shrink when they do not.
                    *size = match played.len() {
                        all if all == jobs.len() => {
                            (all + all / 2 + 1).max(*size).min(LARGEST_BATCH)
                        }
                        some => some + some / 2,
                    };
                    Ok(batch.drain(first..first + played.len()).zip(played).collect())
                };
                queue.hand_in(play(), batch);
            }
            SameCore::release_thread();
        });
        lock(&queue.state).error.take().map_or(Ok(()), Err)?;
        let mut files = Vec::from_iter(bots.iter().filter_map(|bot| bot.code.files()));
        files.dedup_by(|a, b| Arc::ptr_eq(a, b));
        files
            .into_iter()
            .chain(self.context.config.game.files())
            .try_for_each(|it| it.verify_data())
    }

    /// The results of `jobs`, in their order. `count` is told how many more have been played.
    pub(crate) fn play_all(
        &self,
        bots: &Arc<[Bot]>,
        jobs: &[Job],
        count: impl FnMut(usize) + Send,
    ) -> Result<Vec<Played>> {
        let mut list = List { size: jobs.len(), is_given: false, results: Vec::new(), count };
        self.run(bots, &mut list, |&index| jobs[index].clone())?;
        list.results.sort_by_key(|result| result.0);
        Ok(list.results.into_iter().map(|result| result.1).collect())
    }

    /// Runs `work`, whose parallel iterators then use these threads.
    pub(crate) fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.threads.install(work)
    }

    /// Runs `work` once on each thread, for what is no match.
    pub(crate) fn on_each_thread(&self, work: impl Fn() -> Result<()> + Sync) -> Result<()> {
        self.threads.broadcast(|_| work()).into_iter().collect()
    }
}

/// Where the threads take their batches and hand in the results.
struct WorkQueue<'a, S: JobSource> {
    state: Mutex<QueueState<'a, S>>,
    returned: Condvar,
}

struct QueueState<'a, S: JobSource> {
    source: &'a mut S,
    waiting: VecDeque<S::Ticket>,
    /// Batches that have been taken and not handed in.
    outstanding: usize,
    /// The first error, which stops every thread.
    error: Option<Error>,
    /// The tickets that have left the queue, and how many of the next ones have been grouped.
    taken: usize,
    grouped: usize,
}

impl<S: JobSource> WorkQueue<'_, S> {
    /// From 1 to `most` tickets, which must be handed in. `None` when nothing is left to play, nor
    /// can come back from another thread. `capacity` is how many bots' processes a thread can keep, if not all.
    fn take(&self, most: usize, capacity: Option<usize>) -> Option<Vec<S::Ticket>> {
        let mut state = lock(&self.state);
        while state.error.is_none() {
            match state.next_batch(most, capacity) {
                Err(error) => state.error = Some(error),
                Ok(batch) if !batch.is_empty() => {
                    state.outstanding += 1;
                    return Some(batch);
                }
                Ok(_) if let Some(time) = state.source.patience() => {
                    state = self
                        .returned
                        .wait_timeout(state, time)
                        .unwrap_or_else(PoisonError::into_inner)
                        .0;
                }
                Ok(_) if state.outstanding == 0 => break,
                Ok(_) => state = self.returned.wait(state).unwrap_or_else(PoisonError::into_inner),
            }
        }
        None
    }

    fn hand_in(&self, results: Result<Vec<(S::Ticket, Played)>>, unplayed: Vec<S::Ticket>) {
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
}

impl<S: JobSource> QueueState<'_, S> {
    fn next_batch(&mut self, most: usize, capacity: Option<usize>) -> Result<Vec<S::Ticket>> {
        let mut batch = Vec::new();
        while batch.len() < most {
            if self.waiting.is_empty() {
                self.waiting = self.source.next()?.into();
            }
            capacity.filter(|_| self.grouped == 0).into_iter().for_each(|it| self.group(it));
            let Some(ticket) = self.waiting.pop_front() else { break };
            (self.taken, self.grouped) = (self.taken + 1, self.grouped.saturating_sub(1));
            batch.extend(self.source.needs(&ticket).then_some(ticket));
        }
        Ok(batch)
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

/// A source whose tickets are positions in a list.
struct List<F> {
    size: usize,
    is_given: bool,
    results: Vec<(usize, Played)>,
    count: F,
}

impl<F: FnMut(usize) + Send> JobSource for List<F> {
    type Ticket = usize;

    fn next(&mut self) -> Result<Vec<usize>> {
        let was_given = std::mem::replace(&mut self.is_given, true);
        Ok(if was_given { Vec::new() } else { (0..self.size).collect() })
    }

    fn finish(&mut self, results: Vec<(usize, Played)>) -> Result<()> {
        (self.count)(results.len());
        self.results.extend(results);
        Ok(())
    }

    fn size(&self) -> Option<usize> {
        Some(self.size.max(1))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
