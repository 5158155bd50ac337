//! What the process runtime asks of a library's worker and of a program alike.

use arena_core::referee::{Probabilities, Stop};
use arena_core::{Action, Amounts, Briefing, Game, Legal, Note, Word};
use arena_wasm::FuelUse;

use super::runtime::MatchStart;
use crate::worker::{Probe, Probed, Process};

/// The way to one bot in a process of its own.
pub(super) trait Connection: Send {
    fn process(&mut self) -> &mut Process;

    /// Has a template fork. The fork answers.
    fn fork(&mut self, start: &MatchStart<'_>) -> Result<(), Stop>;

    /// Has a template make a player that never plays, so that its forks find the cache full.
    fn rehearse(&mut self, _: &MatchStart<'_>) -> Result<(), Stop> {
        Ok(())
    }

    fn start(&mut self, start: &MatchStart<'_>) -> Result<Greeting, Stop>;

    fn brief(&mut self, briefing: &Briefing) -> Result<(), Stop>;

    fn act(&mut self, game: &dyn Game, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop>;

    fn observe(&mut self, game: &dyn Game, view: &[Word]) -> Result<(), Stop>;

    /// Its answer to an extension, which is empty if it does not know that one.
    fn answer(&mut self, _question: &str) -> Result<Vec<u8>, Stop> {
        Ok(Vec::new())
    }

    /// See [`Player::probabilities`](arena_core::referee::Player::probabilities).
    fn probabilities(
        &mut self,
        game: &dyn Game,
        views: &[&[Word]],
        legal: Legal<'_>,
    ) -> Result<Option<Vec<Probabilities>>, Stop>;

    // These four are as in `Runtime`. Only a program has notes, and can be remote.

    fn take_note(&mut self) -> Option<Note> {
        None
    }

    fn later_parts(&self) -> Vec<Action> {
        Vec::new()
    }

    fn recall(
        &mut self,
        _: &dyn Game,
        _: (&[Word], Legal<'_>),
        _: &[Action],
        _note: &str,
    ) -> Result<(), Stop> {
        Ok(())
    }

    fn estimate(
        &mut self,
        _: &dyn Game,
        _view: &[Word],
        _: Legal<'_>,
    ) -> Result<Option<[Amounts; 2]>, Stop> {
        Ok(None)
    }

    /// A library has its payoff in its views.
    fn paid(&mut self, _payoff: f64) {}

    /// Returns what a module's moves have used.
    fn finish(&mut self) -> Result<FuelUse, Stop>;

    fn probe(&mut self, _: &MatchStart<'_>, _: Probe) -> Result<Option<Probed>, Stop> {
        Ok(None)
    }
}

/// What a bot says of itself as a match begins.
#[derive(Default)]
pub(super) struct Greeting {
    /// Why it will not play.
    pub(super) refusal: Option<String>,
    pub(super) is_clocked: bool,
    pub(super) is_unrepeatable: bool,
    pub(super) is_briefed: bool,
    pub(super) ignores_views: bool,
    /// What it asks for its moves.
    pub(super) service: Option<String>,
    /// Whether it can be a template.
    pub(super) forks: bool,
    /// Whether its set-up drew chance. `None` if it may have.
    pub(super) drew_chance: Option<bool>,
    /// Whether making its player has filled a cache.
    pub(super) has_cached: bool,
}
