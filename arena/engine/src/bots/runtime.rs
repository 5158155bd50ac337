//! The one seam through which a bot is seated, whatever runs it.

use std::time::Duration;

use arena_core::referee::Stop;
use arena_core::{Action, Amounts, Legal, Note, Seat, Seed, Word};

use crate::context::MatchContext;
use crate::job::{Job, Questioned};
use crate::limits::Limits;
use crate::system::Footprint;
use crate::thinking::Thinking;
use crate::worker::{BotSettings, Code, Probe, Probed};

/// Plays one seat in one match after another. From `seat` to `leave` it is that seat's player.
pub(crate) trait Runtime: Questioned + Send {
    /// Returns the bot's reason if it refuses.
    fn seat(&mut self, start: &MatchStart<'_>) -> Result<Option<String>, Stop>;

    /// What is known of the match so far.
    fn report(&self) -> &Report;

    /// Must follow every `seat`, however the match went. Also returns what it holds until the next.
    fn leave(&mut self) -> (Report, Footprint);

    /// What the bot has told with its latest answer to `act`.
    fn take_note(&mut self) -> Option<Note>;

    /// The actions that it is yet to give for the other parts of its latest move.
    fn later_parts(&mut self) -> Vec<Action>;

    /// In place of `act`, tells a remote bot that it has made the move `actions`, with this `note`.
    fn recall(
        &mut self,
        view: &[Word],
        legal: Legal<'_>,
        actions: &[Action],
        note: &str,
    ) -> Result<(), Stop>;

    /// What a remote bot's move would likely take, and at most. `None` if it cannot tell.
    fn estimate(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Option<[Amounts; 2]>, Stop>;

    /// Has the game question the bot at close range. `None` if it can only be seated.
    fn probe(&mut self, start: &MatchStart<'_>, probe: Probe) -> Result<Option<Probed>, Stop>;
}

/// What a bot is told as a match begins.
pub(crate) struct MatchStart<'a> {
    pub(crate) context: &'a MatchContext,
    pub(crate) seat: Seat,
    pub(crate) seed: Seed,
    /// For the chance that its code draws as it loads.
    pub(crate) setup_seed: Seed,
    pub(crate) role: String,
    pub(super) limits: Limits,
    /// `None` for a player that is no bot.
    pub(super) settings: Option<&'a BotSettings>,
    /// The library that the bot is in, if any.
    pub(super) library: Option<&'a Code>,
}

impl<'a> MatchStart<'a> {
    /// For a player that is no bot.
    pub(crate) fn new(context: &'a MatchContext, job: &Job, seat: Seat, label: &str) -> Self {
        let (seed, setup_seed) = (job.seats[seat.index()].1, job.setup_seed(seat, label));
        let role = context.game.role(job.deal, seat);
        let limits = context.config.limits;
        Self { context, seat, seed, setup_seed, role, limits, settings: None, library: None }
    }
}

/// What was seen of one seat in a match. Times are by the clock.
#[derive(Clone, Debug, Default)]
pub(crate) struct Report {
    /// The end of what it printed.
    pub(crate) output: String,
    /// Its peak, in bytes.
    pub(crate) memory: u64,
    /// What taking its seat took.
    pub(crate) startup: Duration,
    pub(crate) thinking: Thinking,
    /// Whether the bot has said that it thinks by the clock.
    pub(crate) is_clocked: bool,
    /// Whether it has said that, or that it may play a match otherwise for another reason.
    pub(crate) is_unrepeatable: bool,
    pub(super) is_briefed: bool,
    pub(super) ignores_views: bool,
    /// What it has said that it asks for its moves.
    pub(crate) service: Option<String>,
    pub(crate) notes: Vec<Note>,
    /// Of its fault, if it had one.
    pub(crate) cause: Cause,
}

/// To what a fault is put down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Cause {
    #[default]
    Bot,
    /// It was killed, stopped or held up in a way that is more often done to a bot than by it.
    Outside,
    /// It did not start clean, so earlier matches may have prepared the fault.
    Reuse,
    /// The runtime denied it something for the sake of speed, and will not do so again.
    Runtime,
}
