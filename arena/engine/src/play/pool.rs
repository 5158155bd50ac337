//! The one pool of threads, which plays whatever a source of jobs asks for.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use super::idle::Room;
use super::played::Played;
use super::queue::{JobSource, Services, WorkQueue};
use super::runner::Runner;
use crate::bots::Bot;
use crate::context::MatchContext;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::remote::PaidMatch;
use crate::sync::lock;
use crate::system::SameCore;

/// Enough trivial matches to fill a worker's time slice.
const LARGEST_BATCH: usize = 4096;

/// The most matches with a remote bot that are played at once, over all services. Each has its own processes.
const MOST_PAID: usize = 256;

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
        let services_of = |ticket: &S::Ticket| {
            job(ticket).seats.iter().filter_map(|seat| bots[seat.0].service.clone()).collect()
        };
        let services = Services::from_iter(bots.iter().filter_map(|bot| bot.service.clone()));
        let account = self.context.account.as_deref().filter(|_| !services.is_empty());
        let queue = WorkQueue::new(source, account.map(|account| (&services_of as _, account)));
        std::thread::scope(|scope| {
            for _ in 0..account.map_or(0, |it| MOST_PAID.min(it.concurrency * services.len())) {
                let play = || self.play_paid(&queue, bots, &job);
                if let Err(why) = std::thread::Builder::new().spawn_scoped(scope, play) {
                    queue.fail(Error::failure("start threads", why));
                }
            }
            self.threads
                .broadcast(|thread| self.play_batches(thread.index(), (&queue, share), bots, &job));
        });
        queue.close()?;
        let mut files = Vec::from_iter(bots.iter().filter_map(|bot| bot.code.files()));
        files.dedup_by(|a, b| Arc::ptr_eq(a, b));
        files
            .into_iter()
            .chain(self.context.config.game.files())
            .try_for_each(|it| it.verify_data())
    }

    /// The work of one of the pool's own threads. No batch has more than its `share`.
    fn play_batches<S: JobSource>(
        &self,
        thread: usize,
        (queue, share): (&WorkQueue<'_, S>, usize),
        bots: &Arc<[Bot]>,
        job: impl Fn(&S::Ticket) -> Job,
    ) {
        let (runner, size) = &mut *lock(&self.runners[thread]);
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
                    all if all == jobs.len() => (all + all / 2 + 1).max(*size).min(LARGEST_BATCH),
                    some => some + some / 2,
                };
                Ok(batch.drain(first..first + played.len()).zip(played).collect())
            };
            queue.hand_in(play(), batch);
        }
        SameCore::release_thread();
    }

    /// The work of a further thread, which plays one match with a remote bot after another.
    fn play_paid<S: JobSource>(
        &self,
        queue: &WorkQueue<'_, S>,
        bots: &Arc<[Bot]>,
        job: impl Fn(&S::Ticket) -> Job,
    ) {
        let mut runner = Runner::new(&self.context, Room::default());
        if let Err(error) = runner.replace_bots(bots) {
            return queue.fail(error);
        }
        while let Some((ticket, services, kept)) = queue.take_paid() {
            let books = (queue, &ticket);
            let paid = PaidMatch::new(&books, kept);
            let result = match runner.play_paid(&job(&ticket), &paid) {
                Err(_) if paid.was_dropped() => Ok(None),
                played => played.map(|played| Some((ticket, played))),
            };
            queue.hand_in_paid(result, &services);
        }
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

    /// The results of `work` for each index below `count`, in their order. It stops at the first error. Each
    /// thread has a state of its own from `new_state`.
    ///
    /// A parallel iterator would not do, since its threads take up further items while they wait for another pool.
    pub(crate) fn map_indices<S, T: Send>(
        &self,
        count: usize,
        new_state: impl Fn() -> S + Sync,
        work: impl Fn(&S, usize) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let (next, results) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        self.on_each_thread(|| {
            let state = new_state();
            while let index = next.fetch_add(1, Ordering::Relaxed)
                && index < count
            {
                let result =
                    work(&state, index).inspect_err(|_| next.store(count, Ordering::Relaxed))?;
                lock(&results).push((index, result));
            }
            Ok(())
        })?;
        let mut results = std::mem::take(&mut *lock(&results));
        results.sort_by_key(|result| result.0);
        Ok(results.into_iter().map(|result| result.1).collect())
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
