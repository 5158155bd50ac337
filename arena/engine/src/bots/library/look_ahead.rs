//! Lets a bot in a worker of its own look ahead in an outside game.
//!
//! If the game is a library, that worker loads it too and is told each step, so that a search is as
//! fast there as in a shared worker. Otherwise it asks us.

use arena_core::game_code::Change;
use arena_core::look_ahead::Slot;
use arena_core::referee::{Abort, Stop};
use arena_core::{Seat, SharedPositions, Word};

use crate::worker::{Phase, Process, QuestionClock, Reply, Request, changes_of};

/// Of one seat in one match of perfect information.
pub(super) struct LookAhead {
    positions: SharedPositions,
    seat: Seat,
    seats: usize,
    /// How much of the match the worker has been told, if it has the game's library.
    told: Option<usize>,
}

impl LookAhead {
    pub(super) fn new(
        positions: SharedPositions,
        (seat, seats): (Seat, usize),
        has_library: bool,
    ) -> Self {
        if has_library {
            positions.lock().history.get_or_insert_default();
        }
        Self { positions, seat, seats, told: has_library.then_some(0) }
    }

    /// What brings the worker's present position up to date, as a decision begins.
    pub(super) fn news(&mut self) -> Vec<Change> {
        let mut positions = self.positions.lock();
        positions.begin_decision();
        match (&mut self.told, &positions.history) {
            (Some(told), Some(history)) => {
                history[std::mem::replace(told, history.len())..].to_vec()
            }
            _ => vec![Change::Load(self.seat, Vec::new())],
        }
    }

    /// Answers the worker's questions, until it replies otherwise. If it has failed while it was looking
    /// ahead, the game must get through that very line of play alone before the bot is blamed.
    pub(super) fn answer(
        &self,
        bot: &mut Process,
        mut reply: Result<Reply, Stop>,
    ) -> Result<Reply, Stop> {
        let mut clock = None;
        while let Ok(Reply::Asks(call)) = reply {
            let clock =
                clock.get_or_insert_with(|| QuestionClock::start(bot, Some(&self.positions)));
            let answer =
                call.answer_bot(&mut self.positions.lock()).map_err(|stop| bot.end_with(stop))?;
            clock.check(bot)?;
            reply = bot.ask(&Request::Answered(answer), Phase::Move);
        }
        let (last_words, reply) = match reply {
            Ok(line @ Reply::Line(_)) => (Some(line), bot.ask_with(&[], Phase::Move)),
            Err(Stop::Fault(_)) => (bot.last_words(), reply),
            _ => (None, reply),
        };
        if let Some(Reply::Line(line)) = last_words {
            self.play_alone(&line)?;
        }
        reply
    }

    /// It fails if the game does. A line that the rules forbid is the bot's own doing.
    fn play_alone(&self, line: &[Word]) -> Result<(), Abort> {
        let mut positions = self.positions.lock();
        positions.begin_decision();
        let mut play = || {
            let slot = positions.copy(Slot::PRESENT)?;
            changes_of(line).try_for_each(|it| positions.change(slot, &it).map(drop))?;
            positions.exercise(slot, self.seats)
        };
        play().err().map(Stop::into_fault).transpose().map(drop)
    }
}
