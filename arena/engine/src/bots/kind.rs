//! What a kind of bot must say of itself: how it is described, identified, isolated and seated.

use std::time::Duration;

use arena_core::params::ParamSpec;
use arena_core::referee::Stop;
use arena_core::{Action, Game, Legal, Seat, Seed, Word};
use arena_results::Origin;
use arena_sdk::manifest::Manifest;

use crate::code_files::Fingerprint;
use crate::error::Result;
use crate::limits::Limits;
use crate::system::Confinement;
use crate::worker::{BotSettings, Code, Process, Supervision, WorkerConfig};

/// The code of one or more bots: a library, or a program.
pub(crate) trait BotKind: Send + Sync {
    /// Its bots and their parameters.
    fn manifest(&self) -> &Manifest;

    /// The parameters of its one bot, if it must be run to tell them, and so its manifest has none.
    fn ask_params(&self) -> Result<Option<Vec<ParamSpec>>> {
        Ok(None)
    }

    /// Where a stored league finds it again.
    fn origin(&self) -> Origin;

    /// `None` if its bots are known by their versions.
    fn fingerprint(&self) -> Option<Fingerprint>;

    /// Fails if what it runs from is gone, or is no longer what the fingerprint stands for.
    fn verify(&self) -> Result<()>;

    /// The least that keeps it from reaching other bots by accident.
    fn isolation(&self) -> Isolation;

    /// Whether any of its processes may play any of its bots' matches, even in the sandbox. Only our
    /// own code can be trusted to keep nothing between them.
    fn shares_processes(&self) -> bool {
        false
    }

    /// Why it needs more isolation than others of its kind, if it does.
    fn reason_for_isolation(&self) -> Option<&str> {
        None
    }

    /// What it may do under `--sandbox`.
    fn confinement(&self) -> Confinement;

    /// What a worker loads, if it can run inside one. It must, to be [`Isolation::Shared`].
    fn code(&self) -> Option<&Code> {
        None
    }

    /// Starts a process for one of its bots.
    fn launch(
        &self,
        supervision: &Supervision,
        config: &WorkerConfig,
        settings: &BotSettings,
    ) -> Result<Box<dyn Connection>>;

    /// Starts a confined template for one of its bots, which does the set-up that all matches share.
    /// `rehearsal` is the start of a match that is never played. `None` if it is not known to fork, which
    /// costs nothing to ask again.
    fn launch_template(
        &self,
        _: &Supervision,
        _: &WorkerConfig,
        _: &BotSettings,
        _rehearsal: MatchStart<'_>,
    ) -> Result<Option<Box<dyn Connection>>, Stop> {
        Ok(None)
    }
}

/// Where a bot plays. Each is stricter, and slower, than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Isolation {
    /// In a worker with other bots.
    Shared,
    /// In a process of its own, which goes on to its next match.
    OwnProcess,
    /// In a new process for every match, which may be a template's fork.
    FreshProcess,
}

/// What a bot is told as a match begins.
#[derive(Clone, Copy)]
pub(crate) struct MatchStart<'a> {
    pub(crate) game: &'a dyn Game,
    pub(crate) game_name: &'a str,
    pub(crate) seat: Seat,
    pub(crate) seed: Seed,
    pub(crate) role: &'a str,
    pub(crate) limits: Limits,
    /// `None` for a player that is no bot.
    pub(crate) settings: Option<&'a BotSettings>,
}

/// The way to one bot in a process of its own, for one match after another. After a [`Stop`] it is
/// good only for `finish`.
pub(crate) trait Connection: Send {
    fn process(&mut self) -> &mut Process;

    /// Whether it is free to exit between matches.
    fn may_exit(&self) -> bool {
        false
    }

    /// Has a template fork, and turns to the fork. Returns false if that cannot be done safely.
    fn fork(&mut self) -> Result<bool, Stop>;

    /// Returns the bot's reason if it refuses.
    fn start(&mut self, start: MatchStart<'_>) -> Result<Option<String>, Stop>;

    /// Whether it has said, as the match began, that it thinks by the clock.
    fn is_clocked(&self) -> bool {
        false
    }

    fn act(&mut self, game: &dyn Game, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop>;

    /// If it `may_defer`, the call may wait for the next one, which then has any fault of both.
    /// Returns whether it waits.
    fn observe(&mut self, game: &dyn Game, view: &[Word], may_defer: bool) -> Result<bool, Stop>;

    /// Its answer to an extension, which is empty if it does not know that one.
    fn answer(&mut self, _question: &str) -> Result<Vec<u8>, Stop> {
        Ok(Vec::new())
    }

    /// Ends the match. Threads that should have ended with it are watched for up to `grace`.
    fn finish(&mut self, grace: Duration) -> Result<(), Stop>;
}
