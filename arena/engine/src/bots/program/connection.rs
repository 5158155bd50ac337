//! Drives a program, one line at a time.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use arena_core::params::ParamSpec;
use arena_core::referee::Stop;
use arena_core::{Action, Game, Legal, Rng, Seat, Word};

use super::json_lines::{self, Answer, Decision, Wishes};
use super::questions::Questions;
use crate::bots::kind::{Connection, MatchStart};
use crate::code_files::ProgramFiles;
use crate::error::Error;
use crate::system::Confinement;
use crate::worker::{Inbox, Launch, Phase, Process, Purpose, QuestionClock, Supervision};

pub(super) struct ProgramConnection {
    process: Process,
    name: String,
    /// See [`Exec`](crate::worker::Exec). `None` once the program has answered.
    failure_mark: Option<String>,
    seat: Seat,
    questions: Questions,
    /// For this match.
    wishes: Wishes,
    /// It is set once the program says that it can fork.
    forks: Arc<AtomicBool>,
}

impl ProgramConnection {
    /// Starts the program, in `confinement` if there is a sandbox.
    pub(super) fn launch(
        supervision: &Supervision,
        files: &ProgramFiles,
        confinement: Confinement,
        name: &str,
        forks: Arc<AtomicBool>,
    ) -> Result<Self, Error> {
        let exec = files.exec("ARENA_PROTOCOL", json_lines::VERSION)?;
        let failure_mark = Some(exec.failure_mark.clone());
        let confinement = supervision.limits.sandbox.then_some(confinement);
        let launch = Launch { purpose: Purpose::Exec(exec), confinement };
        Ok(Self {
            process: Process::start(supervision, &launch, &[])?,
            name: name.to_owned(),
            failure_mark,
            seat: Seat::new(0),
            questions: Questions::new(),
            wishes: Wishes::default(),
            forks,
        })
    }

    /// Its parameters, or why it does not tell them.
    pub(super) fn describe(mut self) -> Result<Result<Vec<ParamSpec>, String>, Error> {
        Ok(match self.say(&json_lines::describe(), Phase::StartUp) {
            Ok(answer) => answer.params(),
            Err(stop) => Err(format!("it does not tell its parameters ({})", stop.into_fault()?)),
        })
    }

    fn say(&mut self, message: &str, phase: Phase) -> Result<Answer, Stop> {
        let parse = |inbox: &mut Inbox, is_deferred| {
            let mark = self.failure_mark.as_ref();
            match mark.and_then(|mark| inbox.waiting().strip_prefix(mark.as_bytes())) {
                Some(line) if line.ends_with(b"\n") => {
                    let reason = String::from_utf8_lossy(line.trim_ascii());
                    Err(Error::input(format!("it cannot be started: {reason}"))
                        .at(&self.name)
                        .into())
                }
                _ => Ok(Answer::take(inbox, is_deferred)?),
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

    fn fork(&mut self) -> Result<bool, Stop> {
        self.process.resume();
        self.say(json_lines::FORK, Phase::StartUp)?;
        self.failure_mark = None;
        Ok(self.process.turn_to_fork())
    }

    fn start(&mut self, start: MatchStart<'_>) -> Result<Option<String>, Stop> {
        self.seat = start.seat;
        self.questions.begin_match(start.game, Rng::from_seed(start.seed));
        start.game.positions().iter().for_each(|it| it.lock().readers[start.seat.index()] = true);
        let answer = self.say(&json_lines::start(start), Phase::StartUp)?;
        if self.failure_mark.take().is_some() {
            self.process.meter.find_helpers();
        }
        self.wishes = answer.wishes();
        self.forks.fetch_or(self.wishes.forks, Ordering::Relaxed);
        Ok(answer.refusal())
    }

    fn is_clocked(&self) -> bool {
        self.wishes.is_clocked
    }

    fn act(&mut self, game: &dyn Game, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        let decision = Decision::new(game, self.seat, view, legal);
        let message = decision.message(self.process.meter.time_left(), &self.wishes.omitted)?;
        let mut answer = self.say(&message, Phase::Move)?;
        if answer.question().is_some() {
            self.questions.begin_move(self.seat, view);
            let positions = self.questions.positions.clone();
            let mut clock = QuestionClock::start(&mut self.process, positions.as_ref());
            while let Some(question) = answer.question() {
                let line = self
                    .questions
                    .answer(game, question)
                    .map_err(|stop| self.process.end_with(stop))?;
                clock.check(&mut self.process)?;
                answer = self.say(&line, Phase::Move)?;
            }
        }
        Ok(decision.action(answer)?)
    }

    fn observe(&mut self, game: &dyn Game, view: &[Word], may_defer: bool) -> Result<bool, Stop> {
        let Wishes { omitted, batches, .. } = &self.wishes;
        if omitted.iter().any(|name| name == "observe") {
            return Ok(false);
        }
        let view = json_lines::view(game, self.seat, view, omitted)?;
        if may_defer
            && *batches
            && self.process.defer(json_lines::observe_before_more(&view).as_bytes())
        {
            return Ok(true);
        }
        self.say(&json_lines::observe(&view), Phase::Move).map(|_| false)
    }

    fn finish(&mut self, _: Duration) -> Result<(), Stop> {
        self.say(json_lines::END, Phase::Move).map(drop)
    }
}
