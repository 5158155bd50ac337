//! Lets a bot in a worker of its own look ahead in an outside game.
//!
//! If the game is a library, that worker loads it too and is told each step, so that a search is as
//! fast there as in a shared worker. Otherwise it asks us.

use std::time::{Duration, Instant};

use arena_core::game_code::Change;
use arena_core::look_ahead::Slot;
use arena_core::referee::{Abort, FaultKind, Stop};
use arena_core::{Rng, Seat, SharedPositions};

use crate::worker::{Phase, Process, QuestionClock, Reply, Request};

/// How long a game is tried, when it may have been what failed in a bot's process.
const TRIAL_TIME: Duration = Duration::from_millis(250);
const TRIAL_PLAYOUTS: usize = 5000;

/// After a crash it is tried for this long too, without our checks of each result, which is far faster.
const CRASH_TRIAL_TIME: Duration = Duration::from_secs(2);

/// Of one seat in one match of perfect information.
pub(super) struct LookAhead {
    positions: SharedPositions,
    seat: Seat,
    /// How much of the match the worker has been told, if it has the game's library.
    told: Option<usize>,
}

impl LookAhead {
    pub(super) fn new(positions: SharedPositions, seat: Seat, has_library: bool) -> Self {
        if has_library {
            positions.lock().history.get_or_insert_default();
        }
        Self { positions, seat, told: has_library.then_some(0) }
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

    /// Answers the worker's questions, until it replies otherwise.
    pub(super) fn answer(&self, bot: &mut Process, mut reply: Reply) -> Result<Reply, Stop> {
        let mut clock = None;
        while let Reply::Asks(call) = reply {
            let clock =
                clock.get_or_insert_with(|| QuestionClock::start(bot, Some(&self.positions)));
            let answer =
                call.answer_bot(&mut self.positions.lock()).map_err(|stop| bot.end_with(stop))?;
            clock.check(bot)?;
            reply = bot.ask(&Request::Answered(answer), Phase::Move)?;
        }
        Ok(reply)
    }

    /// The game's library ran in the process that had `stop`. So before the bot is blamed, the game
    /// must get through random play from here in a process of its own.
    pub(super) fn vouch_for_game(&self, stop: &Stop) -> Result<(), Abort> {
        let Stop::Fault(fault) = stop else { return Ok(()) };
        if self.told.is_none()
            || !matches!(fault.kind, FaultKind::Crash | FaultKind::Timeout | FaultKind::Memory)
        {
            return Ok(());
        }
        let (mut positions, mut rng, started) =
            (self.positions.lock(), Rng::new(0), Instant::now());
        for _ in (0..TRIAL_PLAYOUTS).take_while(|_| started.elapsed() < TRIAL_TIME) {
            positions.begin_decision();
            let play_out = Change::PlayOut { seed: rng.bits() >> 11, most: u32::MAX };
            let played = positions
                .copy(Slot::PRESENT)
                .and_then(|slot| positions.change(slot, &play_out).map(drop));
            played.err().map(Stop::into_fault).transpose()?;
        }
        if fault.kind == FaultKind::Crash { positions.exercise(CRASH_TRIAL_TIME) } else { Ok(()) }
    }
}
