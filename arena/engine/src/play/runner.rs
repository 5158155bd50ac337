//! Plays one thread's matches.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::idle::Room;
use super::played::Played;
use super::retries::play_until_it_counts;
use super::runtimes::Runtimes;
use super::shared_worker::{SharedRun, SharedWorker, Trouble};
use super::trust::TrustSample;
use crate::bots::Bot;
use crate::context::MatchContext;
use crate::error::{Error, Result};
use crate::event::Notice;
use crate::job::Job;
use crate::remote::PaidMatch;

/// How long a thread plays matches one at a time before it hands them in together.
const TIME_SLICE: Duration = Duration::from_millis(20);

/// Clean starts are not worth a note until they have taken so long.
const NOTABLE_STARTS: Duration = Duration::from_secs(1);

pub(super) struct Runner {
    bots: Arc<[Bot]>,
    /// By bot: whether it may share a worker, and whether it is trusted.
    may_share: Vec<bool>,
    is_trusted: Vec<bool>,
    shared: SharedWorker,
    runtimes: Runtimes,
    sample: TrustSample,
    busy: Duration,
}

impl Runner {
    pub(super) fn new(context: &MatchContext, room: Room) -> Self {
        let (shared, runtimes) =
            (SharedWorker::new(context, Arc::default()), Runtimes::with_room(context, room));
        let (bots, may_share, is_trusted, sample, busy) = Default::default();
        Self { bots, may_share, is_trusted, shared, runtimes, sample, busy }
    }

    /// How many bots' runtimes it has room to keep, if that has been too few.
    pub(super) fn capacity(&self) -> Option<usize> {
        self.runtimes.idle.borrow().capacity
    }

    /// Makes later jobs refer to `bots`. Those that it has already stay loaded.
    pub(super) fn replace_bots(&mut self, bots: &Arc<[Bot]>) -> Result<()> {
        let context = &self.runtimes.context;
        let (limits, is_open) = (context.limits(), !context.config.game.is_confined());
        self.bots = bots.clone();
        (self.may_share, self.is_trusted) =
            bots.iter().map(|it| (is_open && it.may_share(limits), it.is_trusted(limits))).unzip();
        self.runtimes.keep_for(bots);
        self.shared.replace_bots(bots.clone())
    }

    /// Plays at least one of `jobs`, which must not be empty. Returns consecutive matches, and the
    /// position of the first. The rest should be offered again.
    pub(super) fn play(&mut self, jobs: &mut [Job]) -> Result<(usize, Vec<Played>)> {
        let started = Instant::now();
        let sharing = jobs.iter().take_while(|job| self.is_shared(job)).count();
        let (first, mut played) = match sharing {
            0 => (0, vec![self.play_apart(&jobs[0], true, None)?]),
            _ => self.play_shared(&mut jobs[..sharing])?,
        };
        while first == 0
            && started.elapsed() < TIME_SLICE
            && played.last().is_some_and(|last| !last.outcome.verdict.has_fault())
            && let Some(job) = jobs.get(played.len()).filter(|job| !self.is_shared(job))
        {
            played.push(self.play_apart(job, true, None)?);
        }
        for (job, played) in jobs[first..].iter().zip(&played).filter(|it| it.1.is_trusted) {
            let seen = (&played.outcome.verdict, &played.unrepeatable[..]);
            self.sample.check(&self.runtimes, &self.bots, job, seen)?;
        }
        self.busy += started.elapsed();
        let Runtimes { context, restarts, .. } = &self.runtimes;
        if !context.limits().trust && restarts.get() > NOTABLE_STARTS.max(self.busy / 2) {
            context.engine().notify(Notice::SlowStarts);
        }
        Ok((first, played))
    }

    fn is_shared(&self, job: &Job) -> bool {
        !job.keeps_output && job.seats.iter().all(|&(bot, _)| self.may_share[bot])
    }

    fn has_trusted(&self, job: &Job) -> bool {
        job.seats.iter().any(|&(bot, _)| self.is_trusted[bot])
    }

    fn play_shared(&mut self, jobs: &mut [Job]) -> Result<(usize, Vec<Played>)> {
        jobs.iter_mut().for_each(|job| job.is_recorded |= self.has_trusted(job));
        let SharedRun { outcomes, trouble, mut thinking } = self.shared.play(jobs)?;
        let counted = |(outcome, job)| {
            let (thinking, is_trusted) = (std::mem::take(&mut thinking), self.has_trusted(job));
            let (output, unrepeatable, notes) = Default::default();
            Played { outcome, output, thinking, unrepeatable, is_trusted, notes }
        };
        let mut played = Vec::from_iter(outcomes.into_iter().zip(&*jobs).map(counted));
        let Some(Trouble { job, must_recur }) = trouble else { return Ok((0, played)) };
        let again = self.play_apart(&jobs[job], false, None)?;
        if must_recur && !again.outcome.verdict.has_fault() && self.is_trusted.contains(&true) {
            let seated = jobs[job].seats.iter().filter(|seat| self.is_trusted[seat.0]);
            let names = Vec::from_iter(seated.map(|seat| format!("`{}`", self.bots[seat.0].label)));
            return Err(Error::BrokenTrust(if names.is_empty() {
                "a bot".into()
            } else {
                names.join(" or ")
            }));
        }
        let first = job - played.len();
        played.push(again);
        Ok((first, played))
    }

    /// Nothing in it is taken on trust, since a match that is paid for must never be thrown away.
    pub(super) fn play_paid(&self, job: &Job, paid: &PaidMatch<'_>) -> Result<Played> {
        self.play_apart(job, false, Some(paid))
    }

    fn play_apart(
        &self,
        job: &Job,
        is_trusting: bool,
        paid: Option<&PaidMatch<'_>>,
    ) -> Result<Played> {
        let recorded = Job { is_recorded: true, ..job.clone() };
        let ((mut outcome, mut reports), is_trusting) =
            play_until_it_counts(&self.runtimes, &self.bots, &recorded, is_trusting, paid)?;
        let notes =
            reports.iter_mut().map(|own| (std::mem::take(&mut own.notes), own.service.is_some()));
        let notes = notes.collect();
        let seats = || job.seats.iter().map(|seat| seat.0).zip(&reports);
        let unrepeatable =
            Vec::from_iter(seats().filter(|(_, own)| own.is_unrepeatable).map(|(bot, _)| bot));
        let (thinking, is_trusted) = (
            seats().map(|(bot, own)| (bot, own.thinking)).collect(),
            is_trusting && self.has_trusted(job),
        );
        let may_differ = is_trusted || !unrepeatable.is_empty() || outcome.verdict.has_fault();
        if !job.is_recorded && !may_differ {
            outcome.verdict.seats.iter_mut().for_each(|seat| seat.track = None);
        }
        let output =
            reports.into_iter().filter(|_| job.keeps_output || outcome.verdict.has_fault());
        Ok(Played {
            output: output.map(|seat| seat.output).collect(),
            outcome,
            thinking,
            unrepeatable,
            is_trusted,
            notes,
        })
    }
}
