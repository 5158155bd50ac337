//! Plays small sets of games between bots that keep changing, on the workers of a league.

use std::sync::{Mutex, PoisonError};

use arena_games::Game;
use arena_games::referee::Verdict;
use indicatif::ProgressBar;

use crate::error::{Error, Result};
use crate::worker::{Answers, BotSource, Job, Limits, Runner, Venue};

pub(crate) struct Ring<'a> {
    /// One for each thread. They come first, so that their workers end before the threads do.
    runners: Vec<Mutex<Runner<'a>>>,
    pool: rayon::ThreadPool,
    pub(super) bar: ProgressBar,
}

impl<'a> Ring<'a> {
    pub(crate) fn new(
        game: &'a dyn Game,
        venue: &Venue,
        limits: Limits,
        jobs: usize,
    ) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build();
        let pool = pool.map_err(|error| Error::failure("start threads", error))?;
        let runners =
            (0..jobs).map(|_| Mutex::new(Runner::new(game, venue.clone(), limits))).collect();
        Ok(Self { runners, pool, bar: ProgressBar::hidden() })
    }

    /// The verdicts of `jobs`, in their order.
    pub(crate) fn play(&self, bots: &[BotSource], jobs: &[Job]) -> Result<Vec<Verdict>> {
        Ok(self.play_and_ask(bots, jobs)?.into_iter().map(|(verdict, _)| verdict).collect())
    }

    /// The same, each with the answers to the venue's question.
    pub(super) fn play_and_ask(
        &self,
        bots: &[BotSource],
        jobs: &[Job],
    ) -> Result<Vec<(Verdict, Answers)>> {
        let share = jobs.len().div_ceil(self.runners.len()).max(1);
        let shares = self.pool.broadcast(|thread| {
            let Some(jobs) = jobs.chunks(share).nth(thread.index()) else { return Ok(Vec::new()) };
            let mut runner =
                self.runners[thread.index()].lock().unwrap_or_else(PoisonError::into_inner);
            runner.replace_bots(bots.to_vec())?;
            self.play_all(&mut runner, jobs)
        });
        Ok(shares.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    fn play_all(&self, runner: &mut Runner<'_>, jobs: &[Job]) -> Result<Vec<(Verdict, Answers)>> {
        let mut waiting: Vec<usize> = (0..jobs.len()).collect();
        let mut verdicts = vec![None; jobs.len()];
        while !waiting.is_empty() {
            let played = runner.play(waiting.iter().map(|&index| jobs[index].clone()).collect())?;
            self.bar.inc(played.verdicts.len() as u64);
            let indices = waiting.drain(played.first..played.first + played.verdicts.len());
            let answers = played.answers.into_iter().chain(std::iter::repeat(Answers::new()));
            indices
                .zip(played.verdicts.into_iter().zip(answers))
                .for_each(|(index, verdict)| verdicts[index] = Some(verdict));
        }
        Ok(verdicts.into_iter().flatten().collect())
    }
}
