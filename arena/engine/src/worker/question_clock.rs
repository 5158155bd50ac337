//! Holds a move to its limit although the bot breaks it up with questions. It is charged for its own
//! time between them, and for the time that the arena and the game spend on the answers.

use std::time::{Duration, Instant};

use arena_core::SharedPositions;
use arena_core::referee::Stop;

use super::process::Process;
use crate::system::processor_time;

/// Reading the clocks costs as much as a few questions.
const INTERVAL: Duration = Duration::from_millis(2);

pub(crate) struct QuestionClock<'a> {
    positions: Option<&'a SharedPositions>,
    /// What the bot's match had been charged when this move began.
    before: Duration,
    read_at: Instant,
    thread_time: Duration,
}

impl<'a> QuestionClock<'a> {
    /// To be called at a move's first question.
    pub(crate) fn start(bot: &mut Process, positions: Option<&'a SharedPositions>) -> Self {
        positions.iter().for_each(|positions| _ = positions.lock().take_time());
        Self {
            positions,
            before: bot.charged_before_call(),
            read_at: Instant::now(),
            thread_time: processor_time(),
        }
    }

    /// To be called after each answer.
    pub(crate) fn check(&mut self, bot: &mut Process) -> Result<(), Stop> {
        if self.read_at.elapsed() < INTERVAL {
            return Ok(());
        }
        let game = self.positions.map_or(Duration::ZERO, |positions| positions.lock().take_time());
        let earlier = std::mem::replace(&mut self.thread_time, processor_time());
        self.read_at = Instant::now();
        let charged =
            bot.meter.charge_move(self.before, game + self.thread_time.saturating_sub(earlier));
        charged.map_err(|fault| bot.end_with(fault.into()))
    }
}
