//! Seats bots. Whatever is refereed in this process gets its bots' players here.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use arena_core::referee::{Fault, FaultKind, Player, Probabilities, Stop};
use arena_core::tape::{Playback, Track};
use arena_core::{Action, Briefing, Journal, Legal, Note, Rng, Seat, Word};
use arena_sdk::host::NoStart;

use super::idle::{Idle, Room};
use super::notebook::Notebook;
use crate::bots::{Bot, Cause, Report, Runtime};
use crate::context::MatchContext;
use crate::error::{Error, Result};
use crate::games::taping;
use crate::job::{Job, JobResult, Questioned, Seating};
use crate::limits::Limits;
use crate::remote::{PaidMatch, RemoteSeat};
use crate::worker::LoadedHere;

/// A match, and what was seen of each seat.
pub(crate) type Attempt = (JobResult, Vec<Report>);

/// The runtimes of one thread.
pub(crate) struct Runtimes {
    pub(super) context: MatchContext,
    pub(super) idle: RefCell<Idle>,
    /// By seat.
    reports: RefCell<[Report; Seat::MAX]>,
    /// The time spent on clean starts that `--trust` would have saved.
    pub(super) restarts: Cell<Duration>,
}

impl Runtimes {
    pub(crate) fn new(context: &MatchContext) -> Self {
        Self::with_room(context, Room::default())
    }

    /// For one of so many `threads`, which share the room for idle runtimes.
    pub(crate) fn among(context: &MatchContext, threads: usize) -> Self {
        Self::with_room(context, Room::shared_by(threads))
    }

    pub(crate) fn limits(&self) -> Limits {
        self.context.limits()
    }

    /// Ends the idle runtimes that can seat none of `bots`.
    pub(crate) fn keep_for(&self, bots: &[Bot]) {
        self.idle.borrow_mut().keep_for(bots);
    }

    pub(super) fn with_room(context: &MatchContext, room: Room) -> Self {
        let (reports, restarts) = Default::default();
        Self { context: context.clone(), idle: Idle::new(room).into(), reports, restarts }
    }

    /// Gives `bot` its `seat` in `job`. If it `is_clean`, nothing of an earlier match reaches it. A refusal
    /// is a fault like any other.
    pub(crate) fn sit<'a>(
        &'a self,
        bot: &Bot,
        job: &Job,
        seat: Seat,
        is_clean: bool,
    ) -> Result<Box<dyn Questioned + 'a>, Stop> {
        self.sit_in(None, bot, job, seat, is_clean)
    }

    /// The same in a match that may be `paid` for. In no other can a remote bot move.
    pub(crate) fn sit_in<'a>(
        &'a self,
        paid: Option<&'a PaidMatch<'a>>,
        bot: &Bot,
        job: &Job,
        seat: Seat,
        is_clean: bool,
    ) -> Result<Box<dyn Questioned + 'a>, Stop> {
        let MatchContext { game, config, supervision, .. } = &self.context;
        // A debugger can then stop in it.
        if let Some(source) = supervision.echoes.then(|| bot.in_worker()).flatten() {
            let seating = Seating { bot: 0, seat, seed: job.seats[seat.index()].1 };
            let player = LoadedHere::new(game.as_ref(), config).sit(
                &bot.settings,
                || Some(source),
                seating,
                job.deal,
            )?;
            return Ok(Box::new(Box::new(player) as Box<dyn Player>));
        }
        let mut seated = self.offer_seat(bot, job, seat, is_clean)?.map_err(NoStart::Refused)?;
        let rng = Rng::from_seed(job.seats[seat.index()].1);
        seated.remote =
            paid.and_then(|paid| RemoteSeat::new((&self.context, paid), bot, seat, rng));
        Ok(Box::new(seated))
    }

    /// The inner error is the bot's reason for refusing.
    pub(super) fn offer_seat<'a>(
        &'a self,
        bot: &Bot,
        job: &Job,
        seat: Seat,
        is_clean: bool,
    ) -> Result<Result<Seated<'a>, String>, Stop> {
        let (context, idle) = (&self.context, self.idle.borrow_mut().take(bot, is_clean));
        let is_restart = idle.is_some() && is_clean && bot.code.may_be_trusted();
        let runtime = Some(idle.unwrap_or_else(|| bot.runtime(context, is_clean)));
        let mut seated = Seated {
            runtimes: self,
            runtime,
            remote: None,
            notebook: Notebook::new(bot.code.is_stranger(), bot.service.is_some()),
            bot: bot.clone(),
            seat,
            is_clean,
            is_restart,
        };
        let refusal = seated.runtime().seat(&bot.start(context, job, seat))?;
        // Such a match cannot be played again, so an outside game's side of it is recorded too.
        if seated.runtime().report().is_unrepeatable {
            taping::require(context.game.as_ref());
        }
        Ok(refusal.map_or(Ok(seated), Err))
    }

    /// Referees a match among `bots`. Only if `is_trusting` does `--trust` hold in it.
    pub(crate) fn play(
        &self,
        bots: &[Bot],
        job: &Job,
        is_trusting: bool,
        paid: Option<&PaidMatch<'_>>,
    ) -> Result<Attempt> {
        let limits = self.limits();
        let sit = |Seating { bot, seat, .. }| {
            let bot = &bots[bot];
            let is_clean =
                if is_trusting { bot.is_clean(limits) } else { !bot.code.starts_clean() };
            self.sit_in(paid, bot, job, seat, is_clean)
        };
        let outcome = job.play(self.context.game.as_ref(), &mut Journal::silent(), sit)?;
        Ok((outcome, self.take_reports()))
    }

    /// What `bot` does from a clean start in its `seat` of `job`, where the others do as their `tracks` say.
    /// `None` if it has a fault that may be the machine's.
    pub(crate) fn play_alone(
        &self,
        bot: &Bot,
        job: &Job,
        seat: Seat,
        tracks: &[Track],
    ) -> Result<Option<(Track, Option<Fault>)>> {
        let sit = |own: Seating| -> Result<Box<dyn Questioned + '_>, Stop> {
            if own.seat == seat {
                return self.sit(bot, job, seat, true);
            }
            let stand_in = Playback::sit(tracks[own.seat.index()].clone(), None)?;
            Ok(Box::new(Box::new(stand_in) as Box<dyn Player>))
        };
        let job = Job { is_recorded: true, is_taped: false, question: None, ..job.clone() };
        let mut verdict =
            job.play(self.context.game.as_ref(), &mut Journal::silent(), sit)?.verdict;
        let (own, cause) =
            (verdict.seats.swap_remove(seat.index()), self.take_reports()[seat.index()].cause);
        let is_doubtful = own
            .fault
            .as_ref()
            .is_some_and(|fault| cause != Cause::Bot || depends_on_load(fault.kind));
        Ok(own.track.filter(|_| !is_doubtful).map(|track| (track, own.fault)))
    }

    /// What was seen of each seat since this was last asked. Their players must have been dropped.
    pub(crate) fn take_reports(&self) -> Vec<Report> {
        self.reports.take().into_iter().take(self.context.game.info().seats()).collect()
    }
}

/// Whether a bot that repeats itself may have such a fault only sometimes.
pub(super) fn depends_on_load(kind: FaultKind) -> bool {
    matches!(kind, FaultKind::Timeout | FaultKind::Memory)
}

/// Why the remote bot with this `label` may not move, in work that has no budget.
pub(crate) fn unpaid(label: &str) -> Error {
    Error::input(format!(
        "`{label}` asks a service, so it plays only where that has a budget: in league, duel, sweep and play"
    ))
}

/// A bot in its seat. Dropping it hands in its report and its runtime.
pub(super) struct Seated<'a> {
    runtimes: &'a Runtimes,
    /// `None` only while it is dropped.
    runtime: Option<Box<dyn Runtime>>,
    remote: Option<RemoteSeat<'a>>,
    notebook: Notebook,
    bot: Bot,
    seat: Seat,
    is_clean: bool,
    is_restart: bool,
}

impl Seated<'_> {
    fn runtime(&mut self) -> &mut dyn Runtime {
        self.runtime.as_deref_mut().expect("it is not being dropped")
    }
}

impl Player for Seated<'_> {
    fn act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        let runtime = self.runtime.as_deref_mut().expect("it is not being dropped");
        let (action, note) = match &mut self.remote {
            Some(remote) => {
                let mut note = Note::default();
                (remote.act(runtime, (view, legal), &mut note), Some(note))
            }
            None if runtime.report().service.is_some() => {
                return Err(unpaid(&self.bot.label).into());
            }
            None => (runtime.act(view, legal), runtime.take_note()),
        };
        self.notebook.add(note);
        action
    }

    fn reads_views(&self) -> bool {
        self.runtime.as_ref().is_some_and(|runtime| runtime.reads_views())
    }

    fn is_briefed(&self) -> bool {
        self.runtime.as_ref().is_some_and(|runtime| runtime.is_briefed())
    }

    fn brief(&mut self, briefing: &Briefing) -> Result<(), Stop> {
        self.runtime().brief(briefing)
    }

    fn note(&self) -> Option<&Note> {
        self.notebook.latest()
    }

    fn observe(&mut self, view: &[Word]) -> Result<(), Stop> {
        self.remote.iter_mut().for_each(|remote| remote.see(view));
        self.runtime().observe(view)
    }

    fn paid(&mut self, payoff: f64) {
        self.runtime().paid(payoff);
    }

    fn finish(&mut self) -> Result<(), Stop> {
        self.runtime().finish()
    }

    fn is_candid(&self) -> bool {
        self.bot.code.is_ours()
    }

    fn probabilities(
        &mut self,
        views: &[&[Word]],
        legal: Legal<'_>,
    ) -> Result<Option<Vec<Probabilities>>, Stop> {
        self.runtime().probabilities(views, legal)
    }
}

impl Questioned for Seated<'_> {
    fn answer(&mut self, question: &str) -> Result<Vec<u8>, Stop> {
        self.runtime().answer(question)
    }
}

impl Drop for Seated<'_> {
    fn drop(&mut self) {
        let Some(mut runtime) = self.runtime.take() else { return };
        let (Runtimes { idle, reports, restarts, .. }, since) = (self.runtimes, Instant::now());
        let (mut report, footprint) = runtime.leave();
        report.notes = std::mem::take(&mut self.notebook.notes);
        if self.is_restart {
            restarts.set(restarts.get() + report.startup + since.elapsed());
        }
        reports.borrow_mut()[self.seat.index()] = report;
        idle.borrow_mut().add(&self.bot, self.is_clean, runtime, footprint);
    }
}
