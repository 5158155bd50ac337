//! The lines that a program is sent, for any player.

use std::time::Duration;

use arena_core::referee::{Player, Stop};
use arena_core::{Action, Briefing, Game, Legal, Note, Seat, Word};

use super::json_lines::{self, Decision};
use crate::bots::runtime::MatchStart;
use crate::context::Overheard;
use crate::error::Result;

/// Writes down each call before the player gets it, and then the answers to any questions that it has
/// asked. So the last line is the one that it fails at.
pub(crate) struct Transcribed<'a, P> {
    player: P,
    game: &'a dyn Game,
    seat: Seat,
    /// The times were not stored, so the bank is always full.
    clock: Option<[Duration; 2]>,
    write: &'a dyn Fn(&str) -> Result<()>,
    overheard: Option<Overheard>,
    briefing: Option<Briefing>,
    payoff: Option<f64>,
}

impl<'a, P> Transcribed<'a, P> {
    pub(crate) fn sit(
        start: &MatchStart<'_>,
        game: &'a dyn Game,
        write: &'a dyn Fn(&str) -> Result<()>,
        sit: impl FnOnce() -> Result<P, Stop>,
    ) -> Result<Self, Stop> {
        let (mut message, overheard) =
            (json_lines::start(start, false), start.context.overheard.clone());
        message["setup_seed"] = json_lines::number(start.setup_seed).into();
        write(&arena_results::secrets::mask(&message.to_string()))?;
        let player = sit();
        write_answers(overheard.as_ref(), write)?;
        Ok(Self {
            player: player?,
            overheard,
            game,
            seat: start.seat,
            clock: start.limits.clock.map(|it| [it.bank, it.increment]),
            write,
            briefing: None,
            payoff: None,
        })
    }
}

fn write_answers(overheard: Option<&Overheard>, write: &dyn Fn(&str) -> Result<()>) -> Result<()> {
    overheard.into_iter().flat_map(Overheard::take).try_for_each(|line| write(&line))
}

impl<P: Player> Player for Transcribed<'_, P> {
    fn act(&mut self, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        if self.game.asked_part(view).is_none_or(|part| part.index == 0) {
            let decision = Decision::new(self.game, self.seat, view, legal);
            let mut message = decision.message("act", self.clock, &[])?;
            if let Some(briefing) = self.briefing.take() {
                json_lines::add(&mut message, "briefing", &serde_json::json!(briefing));
            }
            (self.write)(&message)?;
        }
        let action = self.player.act(view, legal);
        write_answers(self.overheard.as_ref(), self.write)?;
        action
    }

    fn observe(&mut self, view: &[Word]) -> Result<(), Stop> {
        (self.write)(&json_lines::observe(&json_lines::view(self.game, self.seat, view, &[])?))?;
        self.player.observe(view)
    }

    fn is_briefed(&self) -> bool {
        self.player.is_briefed()
    }

    fn brief(&mut self, briefing: &Briefing) -> Result<(), Stop> {
        self.briefing = Some(briefing.clone());
        self.player.brief(briefing)
    }

    fn note(&self) -> Option<&Note> {
        self.player.note()
    }

    fn paid(&mut self, payoff: f64) {
        self.payoff = Some(payoff);
        self.player.paid(payoff);
    }

    fn finish(&mut self) -> Result<(), Stop> {
        (self.write)(&json_lines::end(self.payoff))?;
        self.player.finish()
    }
}
