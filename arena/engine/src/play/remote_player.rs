//! A bot in its own process, as the referee meets it.

use std::time::{Duration, Instant};

use arena_core::referee::{Fault, FaultKind, Player, Stop};
use arena_core::{Action, Legal, Seed, Word};

use super::context::MatchContext;
use crate::bots::{Bot, Connection};
use crate::job::{Questioned, Seating};
use crate::thinking::Thinking;
use crate::worker::FaultCause;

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

/// What was seen of one seat's process in a match. Times are by the clock.
#[derive(Clone, Debug, Default)]
pub(crate) struct Conduct {
    /// The end of what it printed.
    pub(crate) output: String,
    /// Its peak, in bytes.
    pub(crate) memory: u64,
    /// Whether the process had played other matches, or was a fork, or had a call deferred. Then a
    /// fault may not be the bot's own, or may have come late.
    pub(crate) took_shortcut: bool,
    pub(crate) is_fork: bool,
    /// Whether its fault is of a kind that a shortcut can cause: a denial in a fork, or a time-out.
    pub(crate) is_excusable: bool,
    /// `None` if it never took its seat.
    pub(crate) startup: Option<Duration>,
    pub(crate) thinking: Thinking,
    /// Whether it has said that it thinks by the clock.
    pub(crate) is_clocked: bool,
    /// Of its first fault.
    pub(crate) cause: Option<FaultCause>,
}

/// Where a [`RemotePlayer`] comes from and goes back to.
pub(super) trait Home {
    fn context(&self) -> &MatchContext;
    fn bot(&self, position: usize) -> &Bot;
    /// Whether that bot's calls may be deferred.
    fn may_defer(&self, position: usize) -> bool;
    /// How long threads that outlast a match are watched.
    fn grace(&self) -> Duration;
    /// It gets the connection if that is still sound.
    fn leave(&self, seating: Seating, conduct: Conduct, connection: Option<Box<dyn Connection>>);
}

pub(crate) struct RemotePlayer<'a> {
    home: &'a dyn Home,
    seating: Seating,
    /// `None` only while it is dropped.
    connection: Option<Box<dyn Connection>>,
    conduct: Conduct,
    /// Whether its match has ended, and its process is sound.
    is_fit: bool,
}

impl<'a> RemotePlayer<'a> {
    /// Starts the match on `deal`, for a process that was asked for at `since`. The inner error is the
    /// bot's reason for refusing.
    pub(super) fn sit(
        home: &'a dyn Home,
        (seating, deal): (Seating, Seed),
        connection: Box<dyn Connection>,
        conduct: Conduct,
        since: Instant,
    ) -> Result<Result<Self, String>, Stop> {
        let mut player =
            Self { home, seating, connection: Some(connection), conduct, is_fit: false };
        let refusal = player.start(deal)?;
        player.conduct.startup = Some(since.elapsed());
        Ok(refusal.map_or(Ok(player), Err))
    }

    fn start(&mut self, deal: Seed) -> Result<Option<String>, Stop> {
        let (context, seating) = (self.home.context(), self.seating);
        let bot = self.home.bot(seating.bot);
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
        let is_denial = DENIALS.iter().any(|it| words.contains(it));
        self.conduct.is_excusable |= self.conduct.is_fork && is_denial
            || self.conduct.took_shortcut && fault.kind == FaultKind::Timeout;
        if self.home.context().limits().sandbox && is_denial {
            let detail = format!("{}. {DENIAL_HINT}", fault.detail);
            return Err(Fault { detail, ..fault }.into());
        }
        Err(fault.into())
    }
}

impl Player for RemotePlayer<'_> {
    fn act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        let (game, started) = (self.home.context().game.as_ref(), Instant::now());
        let action = self.call(|connection| {
            let action = connection.act(game, view, legal)?;
            Ok(connection.process().meter.end_move().map(|()| action)?)
        });
        self.conduct.thinking.add(started.elapsed(), 1);
        action
    }

    fn observe(&mut self, view: &[Word]) -> Result<(), Stop> {
        let game = self.home.context().game.as_ref();
        let may_defer = self.home.may_defer(self.seating.bot);
        let is_deferred = self.call(|connection| connection.observe(game, view, may_defer))?;
        self.conduct.took_shortcut |= is_deferred;
        Ok(())
    }

    fn finish(&mut self) -> Result<(), Stop> {
        let grace = self.home.grace();
        self.call(|connection| {
            connection.process().refuse_children_of_fork()?;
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
        let process = connection.process();
        let (output, memory) = (process.take_printed(), process.meter.memory());
        let conduct = Conduct { output, memory, ..self.conduct.clone() };
        self.home.leave(self.seating, conduct, self.is_fit.then_some(connection));
    }
}
