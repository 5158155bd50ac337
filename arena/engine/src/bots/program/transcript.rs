//! The lines that a program is sent, for any player.

use std::time::Duration;

use arena_core::referee::{Player, Stop};
use arena_core::{Action, Game, Legal, Seat, Word};

use super::json_lines::{self, Decision};
use crate::bots::runtime::MatchStart;
use crate::error::Result;

/// Writes down each call before the player gets it, so that the last line is the one that it fails at.
pub(crate) struct Transcribed<'a, P> {
    player: P,
    game: &'a dyn Game,
    seat: Seat,
    /// The times were not stored, so the bank is always full.
    clock: Option<[Duration; 2]>,
    write: &'a dyn Fn(&str) -> Result<()>,
}

impl<'a, P> Transcribed<'a, P> {
    pub(crate) fn sit(
        start: &MatchStart<'_>,
        game: &'a dyn Game,
        write: &'a dyn Fn(&str) -> Result<()>,
        sit: impl FnOnce() -> Result<P, Stop>,
    ) -> Result<Self, Stop> {
        write(&arena_results::secrets::mask(&json_lines::start(start)))?;
        Ok(Self {
            player: sit()?,
            game,
            seat: start.seat,
            clock: start.context.config.limits.clock.map(|it| [it.bank, it.increment]),
            write,
        })
    }
}

impl<P: Player> Player for Transcribed<'_, P> {
    fn act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        (self.write)(&Decision::new(self.game, self.seat, view, legal).message(self.clock, &[])?)?;
        self.player.act(view, legal)
    }

    fn observe(&mut self, view: &[Word]) -> Result<(), Stop> {
        (self.write)(&json_lines::observe(&json_lines::view(self.game, self.seat, view, &[])?))?;
        self.player.observe(view)
    }

    fn finish(&mut self) -> Result<(), Stop> {
        (self.write)(json_lines::END)?;
        self.player.finish()
    }
}
