//! Drives a program, one line at a time.

use std::time::Duration;

use arena_core::referee::Stop;
use arena_core::{Action, Game, Legal, Seat, Word};
use serde_json::Value;

use super::json_lines::{self, Answer, Decision};
use crate::bots::kind::{Connection, MatchStart};
use crate::error::Error;
use crate::worker::{Inbox, Phase, Process};

pub(super) struct ProgramConnection {
    process: Process,
    name: String,
    /// See [`Exec`](crate::worker::Exec). `None` once the program has answered.
    failure_mark: Option<String>,
    seat: Seat,
}

impl ProgramConnection {
    pub(super) fn new(process: Process, name: &str, failure_mark: String) -> Self {
        Self {
            process,
            name: name.to_owned(),
            failure_mark: Some(failure_mark),
            seat: Seat::new(0),
        }
    }

    fn say(&mut self, message: &Value, phase: Phase) -> Result<Answer, Stop> {
        let parse = |inbox: &mut Inbox| {
            let mark = self.failure_mark.as_ref();
            match mark.and_then(|mark| inbox.waiting().strip_prefix(mark.as_bytes())) {
                Some(line) if line.ends_with(b"\n") => {
                    let reason = String::from_utf8_lossy(line.trim_ascii());
                    Err(Error::input(format!("it cannot be started: {reason}"))
                        .at(&self.name)
                        .into())
                }
                _ => Ok(Answer::take(inbox)?),
            }
        };
        self.process.exchange(format!("{message}\n").as_bytes(), phase, parse)
    }
}

impl Connection for ProgramConnection {
    fn process(&mut self) -> &mut Process {
        &mut self.process
    }

    fn may_exit(&self) -> bool {
        true
    }

    fn start(&mut self, start: MatchStart<'_>) -> Result<Option<String>, Stop> {
        self.seat = start.seat;
        let answer = self.say(&json_lines::start(start), Phase::StartUp)?;
        if self.failure_mark.take().is_some() {
            self.process.meter.find_helpers();
        }
        Ok(answer.refusal())
    }

    fn act(&mut self, game: &dyn Game, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        let decision = Decision::new(game, self.seat, view, legal);
        Ok(decision.action(self.say(&decision.message()?, Phase::Move)?)?)
    }

    fn observe(&mut self, game: &dyn Game, view: &[Word]) -> Result<(), Stop> {
        self.say(&json_lines::observe(game, self.seat, view)?, Phase::Move).map(drop)
    }

    fn finish(&mut self, _: Duration) -> Result<(), Stop> {
        self.say(&json_lines::end(), Phase::Move).map(drop)
    }
}
