//! Bots in processes of their own, driven one call at a time, so that whatever goes wrong in a
//! process is its bot's doing or comes from outside.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use arena_core::referee::{Fault, Player, Stop};
use arena_core::{Action, Journal, Legal, Seat, Seed, Word};
use arena_sdk::host::NoStart;

use super::context::MatchContext;
use crate::bots::{Bot, Connection, Isolation};
use crate::error::Result;
use crate::job::{Job, JobResult, Questioned, Seating};
use crate::thinking::Thinking;
use crate::worker::FaultCause;

/// The most processes that one thread keeps waiting for their next match.
const MOST_WARM: usize = 32;

/// What languages say when the sandbox denies them a file, a module or a system call.
const DENIALS: [&str; 10] = [
    "permission denied",
    "permissiondenied",
    "not implemented",
    "not permitted",
    "eacces",
    "accessdenied",
    "no module named",
    "no usable temporary directory",
    "unable to open database",
    "readonly database",
];

const DENIAL_HINT: &str = "--sandbox may have caused this: a confined bot reads only its \
    interpreter's packages and what its command or parameters name, and cannot write files, use the \
    network or use `multiprocessing`. Name what it reads, and do without the rest";

/// Whose process goes on to its next match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reuse {
    Nobody,
    /// Those whose isolation is [`Isolation::OwnProcess`].
    AsIsolated,
    Everybody,
}

/// What was seen of one seat's process in a match. Times are by the clock.
#[derive(Clone, Debug, Default)]
pub(crate) struct Conduct {
    /// The end of what it printed.
    pub(crate) output: String,
    /// Its peak, in bytes.
    pub(crate) memory: u64,
    /// Whether the process had played other matches.
    pub(crate) was_warm: bool,
    /// `None` if it never took its seat.
    pub(crate) startup: Option<Duration>,
    pub(crate) thinking: Thinking,
    /// Whether it has said that it thinks by the clock.
    pub(crate) is_clocked: bool,
    /// Of its first fault.
    pub(crate) cause: Option<FaultCause>,
}

pub(crate) struct OwnProcesses {
    context: MatchContext,
    bots: Arc<[Bot]>,
    reuse: Reuse,
    /// How long threads that outlast a match are watched.
    pub(super) grace: Duration,
    /// With the positions of their bots, the longest idle first.
    warm: RefCell<Vec<(usize, Box<dyn Connection>)>>,
    /// By seat.
    conduct: RefCell<[Conduct; Seat::MAX]>,
}

impl OwnProcesses {
    pub(crate) fn new(context: &MatchContext, bots: Arc<[Bot]>, reuse: Reuse) -> Self {
        let (grace, warm, conduct) = Default::default();
        Self { context: context.clone(), bots, reuse, grace, warm, conduct }
    }

    pub(super) fn replace_bots(&mut self, bots: Arc<[Bot]>) {
        self.warm.get_mut().retain(|&(bot, _)| bots.get(bot) == Some(&self.bots[bot]));
        self.bots = bots;
    }

    /// Makes the bots of `job` start afresh.
    pub(super) fn cool(&mut self, job: &Job) {
        self.warm.get_mut().retain(|(bot, _)| job.seats.iter().all(|seat| seat.0 != *bot));
    }

    /// Referees a match, and tells what was seen of each seat.
    pub(crate) fn play(&self, job: &Job) -> Result<(JobResult, Vec<Conduct>)> {
        let sit = |seating| self.sit(seating, job.deal);
        let outcome = job.play(self.context.game.as_ref(), &mut Journal::silent(), sit)?;
        Ok((outcome, self.take_conduct()))
    }

    /// Seats a bot in the match on `deal`. A refusal is now a fault like any other.
    pub(crate) fn sit(&self, seating: Seating, deal: Seed) -> Result<RemotePlayer<'_>, Stop> {
        Ok(self.offer_seat(seating, deal)?.map_err(NoStart::Refused)?)
    }

    /// The inner error is the bot's reason for refusing.
    pub(super) fn offer_seat(
        &self,
        seating: Seating,
        deal: Seed,
    ) -> Result<Result<RemotePlayer<'_>, String>, Stop> {
        let started = Instant::now();
        let seat = |connection, was_warm| {
            let conduct = Conduct { was_warm, ..Conduct::default() };
            let connection = Some(connection);
            let mut player =
                RemotePlayer { home: self, seating, connection, conduct, is_fit: false };
            let refusal = player.start(deal)?;
            player.conduct.startup = Some(started.elapsed());
            Ok(refusal.map_or(Ok(player), Err))
        };
        let (Bot { kind, settings, .. }, context) = (&self.bots[seating.bot], &self.context);
        let will_do = |&(owner, _): &(usize, _)| {
            owner == seating.bot
                || kind.shares_processes() && Arc::ptr_eq(&self.bots[owner].kind, kind)
        };
        let position = self.warm.borrow().iter().position(will_do);
        if let Some((_, warm)) = position.map(|position| self.warm.borrow_mut().remove(position)) {
            match (warm.may_exit(), seat(warm, true)) {
                (true, Err(Stop::Fault(_)) | Ok(Err(_))) => {}
                (_, seated) => return seated,
            }
        }
        kind.verify()?;
        seat(kind.launch(&context.supervision, &context.config, settings)?, false)
    }

    /// What was seen of each seat since this was last asked. Their players must have been dropped.
    pub(crate) fn take_conduct(&self) -> Vec<Conduct> {
        self.conduct.take().into_iter().take(self.context.game.info().seats()).collect()
    }
}

/// A player in one of the [`OwnProcesses`].
pub(crate) struct RemotePlayer<'a> {
    home: &'a OwnProcesses,
    seating: Seating,
    /// `None` only while it is dropped.
    connection: Option<Box<dyn Connection>>,
    conduct: Conduct,
    /// Whether its match has ended, and its process is sound.
    is_fit: bool,
}

impl RemotePlayer<'_> {
    fn start(&mut self, deal: Seed) -> Result<Option<String>, Stop> {
        let (context, seating) = (&self.home.context, self.seating);
        let bot = &self.home.bots[seating.bot];
        let (refusal, says_so) = self.call(|connection| {
            let refusal =
                context.with_start(seating, deal, Some(bot), |start| connection.start(start))?;
            connection.process().meter.check_memory()?;
            connection.process().meter.begin_match();
            Ok((refusal, connection.is_clocked()))
        })?;
        self.conduct.is_clocked = says_so || bot.is_clocked;
        // Its matches are recorded, since they cannot be played again.
        if let Some(positions) = self.conduct.is_clocked.then(|| context.game.positions()).flatten()
        {
            positions.lock().tape.get_or_insert_default();
        }
        Ok(refusal)
    }

    fn call<T>(
        &mut self,
        call: impl FnOnce(&mut dyn Connection) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let connection = self.connection.as_deref_mut().expect("it is not being dropped");
        let fault = match call(connection) {
            Err(Stop::Fault(fault)) => fault,
            other => return other,
        };
        let process = connection.process();
        self.conduct.cause.get_or_insert_with(|| process.cause(&fault));
        let words = format!("{} {}", fault.detail, process.printed()).to_lowercase();
        if self.home.context.limits().sandbox && DENIALS.iter().any(|it| words.contains(it)) {
            let detail = format!("{}. {DENIAL_HINT}", fault.detail);
            return Err(Fault { detail, ..fault }.into());
        }
        Err(fault.into())
    }
}

impl Player for RemotePlayer<'_> {
    fn act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        let (game, started) = (self.home.context.game.as_ref(), Instant::now());
        let action = self.call(|connection| {
            let action = connection.act(game, view, legal)?;
            Ok(connection.process().meter.end_move().map(|()| action)?)
        });
        self.conduct.thinking.add(started.elapsed(), 1);
        action
    }

    fn observe(&mut self, view: &[Word]) -> Result<(), Stop> {
        let game = self.home.context.game.as_ref();
        self.call(|connection| connection.observe(game, view))
    }

    fn finish(&mut self) -> Result<(), Stop> {
        let grace = self.home.grace;
        self.call(|connection| {
            connection.finish(grace)?;
            Ok(connection.process().meter.end_match()?)
        })?;
        self.is_fit = self.conduct.cause.is_none();
        Ok(())
    }
}

impl Questioned for RemotePlayer<'_> {
    fn answer(&mut self, question: &str) -> Result<Vec<u8>, Stop> {
        self.call(|connection| connection.answer(question))
    }
}

impl Drop for RemotePlayer<'_> {
    fn drop(&mut self) {
        let Some(mut connection) = self.connection.take() else { return };
        let (OwnProcesses { context, bots, reuse, warm, conduct, .. }, process) =
            (self.home, connection.process());
        let (Seating { bot, seat, .. }, memory) = (self.seating, process.meter.memory());
        let output = process.take_printed();
        conduct.borrow_mut()[seat.index()] = Conduct { output, memory, ..self.conduct.clone() };

        let is_wanted = match reuse {
            Reuse::Nobody => false,
            Reuse::AsIsolated => context.isolation(&bots[bot]) == Isolation::OwnProcess,
            Reuse::Everybody => true,
        };
        // One that leaks is replaced before it costs a match.
        if is_wanted && self.is_fit && memory <= connection.process().meter.memory_limit() / 2 {
            let mut warm = warm.borrow_mut();
            warm.push((bot, connection));
            if warm.len() > MOST_WARM {
                warm.remove(0);
            }
        }
    }
}
