//! Drives a library's bot in a worker of its own, one call at a time.

use std::time::Duration;

use arena_core::referee::{Fault, FaultKind, Stop};
use arena_core::{Action, Game, Legal, PERFECT_INFORMATION, Word};

use super::look_ahead::LookAhead;
use crate::bots::kind::{Connection, MatchStart};
use crate::error::Error;
use crate::job::Seating;
use crate::worker::{Phase, Process, Reply, Request, frame};

pub(super) struct LibraryConnection {
    pub(super) process: Process,
    pub(super) is_confined: bool,
    /// Whether its worker loads the game's library too.
    pub(super) has_game_library: bool,
    pub(super) look_ahead: Option<LookAhead>,
}

impl LibraryConnection {
    /// `read` takes what is wanted from the reply, if it is of the right kind.
    fn ask<T>(
        &mut self,
        request: &Request<'_>,
        phase: Phase,
        read: impl FnOnce(Reply) -> Option<T>,
    ) -> Result<T, Stop> {
        let mut reply = self.process.ask(request, phase)?;
        if let (Some(look_ahead), Request::Act { .. }) = (&self.look_ahead, request) {
            reply = look_ahead.answer(&mut self.process, reply)?;
        }
        match reply {
            // The bot could have written the reply itself, so its length is cut here again.
            Reply::Fault(fault) => Err(Fault::new(fault.kind, fault.detail).into()),
            // A confined bot must have no way to stop the league.
            Reply::Broken(why) if self.is_confined => Err(Fault::new(FaultKind::Crash, why).into()),
            Reply::GameFailed(error) if self.is_confined => Err(Fault::new(
                FaultKind::Crash,
                format!("the game failed in its process: {}", error.what),
            )
            .into()),
            Reply::GameFailed(error) => Err(Error::Game(error).into()),
            Reply::Broken(why) => Err(Error::Failure(why).into()),
            reply => read(reply).ok_or_else(|| self.process.confused()),
        }
    }

    /// Does a template's set-up. It is a fault if it cannot be forked.
    ///
    /// Only making a player fills a cache, and a player may count itself in a static. So a fork makes one
    /// first, and the template only if that has cached something.
    pub(super) fn set_up(&mut self, rehearsal: MatchStart<'_>) -> Result<(), Stop> {
        let unfit = || Err(Fault::new(FaultKind::Crash, "it cannot be forked").into());
        let is_done = |reply| matches!(reply, Reply::Done).then_some(());
        self.ask(&Request::Enter, Phase::StartUp, is_done)?;
        if !self.fork()? || self.start(rehearsal)?.is_some() {
            return unfit();
        }
        let has_cached = self.ask(&Request::HasCached, Phase::StartUp, |reply| match reply {
            Reply::HasCached(has_cached) => Some(has_cached),
            _ => None,
        })?;
        if !self.process.end_fork() {
            return unfit();
        }
        if has_cached {
            self.process.resume();
            self.start(rehearsal)?;
            self.ask(&Request::Leave, Phase::StartUp, is_done)?;
        }
        Ok(())
    }

    fn tell(&mut self, request: &Request<'_>) -> Result<(), Stop> {
        self.ask(request, Phase::Move, |reply| matches!(reply, Reply::Done).then_some(()))
    }
}

impl Connection for LibraryConnection {
    fn process(&mut self) -> &mut Process {
        &mut self.process
    }

    fn fork(&mut self) -> Result<bool, Stop> {
        self.process.resume();
        self.ask(&Request::Fork, Phase::StartUp, Some).map(|_| self.process.turn_to_fork())
    }

    fn start(&mut self, start: MatchStart<'_>) -> Result<Option<String>, Stop> {
        let seating = Seating { bot: 0, seat: start.seat, seed: start.seed };
        let sit = Request::Sit(seating, start.role.to_owned());
        let seated = self.ask(&sit, Phase::StartUp, |reply| match reply {
            Reply::Seated { reads_views } => Some(Ok(reads_views)),
            Reply::Refused(reason) => Some(Err(reason)),
            _ => None,
        })?;
        let positions = start.game.positions();
        positions.iter().for_each(|it| it.lock().readers[start.seat.index()] = seated == Ok(true));
        let open = positions.filter(|_| start.game.info().answers_to(PERFECT_INFORMATION));
        self.look_ahead = open.map(|it| LookAhead::new(it, start.seat, self.has_game_library));
        Ok(seated.err())
    }

    fn act(&mut self, _: &dyn Game, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        let news = self.look_ahead.as_mut().map(LookAhead::news).unwrap_or_default();
        let time_left = self.process.meter.time_left().map(|[left, _]| left);
        let request =
            Request::Act { time_left, view: view.into(), legal: legal.as_words().into(), news };
        let action = self.ask(&request, Phase::Move, |reply| match reply {
            Reply::Acted(action) => Some(action),
            _ => None,
        });
        if let (Some(look_ahead), Err(stop)) = (&self.look_ahead, &action) {
            look_ahead.vouch_for_game(stop)?;
        }
        action
    }

    fn observe(&mut self, _: &dyn Game, view: &[Word], may_defer: bool) -> Result<bool, Stop> {
        let request = Request::Observe { view: view.into() };
        // Its game may fail in its process, which only the reply itself tells.
        let may_defer = may_defer && self.look_ahead.is_none();
        if may_defer && frame(&request).is_ok_and(|call| self.process.defer(&call)) {
            return Ok(true);
        }
        self.tell(&request).map(|()| false)
    }

    fn answer(&mut self, question: &str) -> Result<Vec<u8>, Stop> {
        self.ask(&Request::Question(question.to_owned()), Phase::Move, |reply| match reply {
            Reply::Answer(answer) => Some(answer),
            _ => None,
        })
    }

    fn finish(&mut self, grace: Duration) -> Result<(), Stop> {
        self.tell(&Request::Leave)?;
        if grace.is_zero() { Ok(()) } else { self.process.await_threads(grace) }
    }
}
