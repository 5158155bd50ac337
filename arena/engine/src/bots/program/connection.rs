//! Drives a program, one line at a time.

use arena_core::params::ParamSpec;
use arena_core::referee::Stop;
use arena_core::{Action, Game, Legal, Rng, Seat, Word};
use arena_wasm::FuelUse;

use super::json_lines::{self, Answer, Decision};
use super::questions::Questions;
use crate::bots::connection::{Connection, Greeting};
use crate::bots::runtime::MatchStart;
use crate::error::Error;
use crate::worker::{Lines, Phase, Process, QuestionClock};

pub(in crate::bots) struct ProgramConnection {
    lines: Lines,
    /// Until the program has answered, what an error calls it.
    name: Option<String>,
    seat: Seat,
    questions: Questions,
    /// The messages and the fields of views that it does not read in this match.
    omitted: Vec<String>,
}

impl ProgramConnection {
    pub(super) fn new(lines: Lines, name: String) -> Self {
        Self {
            lines,
            name: Some(name),
            seat: Seat::new(0),
            questions: Questions::new(),
            omitted: Vec::new(),
        }
    }

    /// Its parameters, or why it does not tell them.
    pub(super) fn describe(mut self) -> Result<Result<Vec<ParamSpec>, String>, Error> {
        Ok(match self.say(&json_lines::describe(), Phase::StartUp) {
            Ok(answer) => answer.params(),
            Err(stop) => Err(format!("it does not tell its parameters ({})", stop.into_fault()?)),
        })
    }

    fn say(&mut self, message: &str, phase: Phase) -> Result<Answer, Stop> {
        match (self.lines.ask(message, phase), self.name.take()) {
            (Err(Stop::Abort(abort)), Some(name)) => Err(Error::from(abort).at(name).into()),
            (answer, Some(_)) if message != json_lines::FORK => {
                self.lines.process.meter.find_helpers();
                answer.map(Answer)
            }
            (answer, _) => answer.map(Answer),
        }
    }
}

impl Connection for ProgramConnection {
    fn process(&mut self) -> &mut Process {
        &mut self.lines.process
    }

    fn fork(&mut self, _: &MatchStart<'_>) -> Result<(), Stop> {
        self.say(json_lines::FORK, Phase::StartUp).map(drop)
    }

    fn start(&mut self, start: &MatchStart<'_>) -> Result<Greeting, Stop> {
        let game = start.context.game.as_ref();
        self.seat = start.seat;
        self.questions.begin_match(game, Rng::from_seed(start.seed));
        game.positions().iter().for_each(|it| it.lock().readers[start.seat.index()] = true);
        let answer = self.say(&json_lines::start(start), Phase::StartUp)?;
        self.omitted = answer.omitted();
        Ok(answer.greeting())
    }

    fn act(&mut self, game: &dyn Game, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        let decision = Decision::new(game, self.seat, view, legal);
        let message = decision.message(self.process().meter.time_left(), &self.omitted)?;
        let mut answer = self.say(&message, Phase::Move)?;
        if answer.question().is_some() {
            self.questions.begin_move(self.seat, view);
            let positions = self.questions.positions.clone();
            let mut clock = QuestionClock::start(self.process(), positions.as_ref());
            while let Some(question) = answer.question() {
                let line = self
                    .questions
                    .answer(game, question)
                    .map_err(|stop| self.process().end_with(stop))?;
                clock.check(self.process())?;
                answer = self.say(&line, Phase::Move)?;
            }
        }
        Ok(decision.action(answer)?)
    }

    fn observe(&mut self, game: &dyn Game, view: &[Word]) -> Result<(), Stop> {
        if self.omitted.iter().any(|name| name == "observe") {
            return Ok(());
        }
        let view = json_lines::view(game, self.seat, view, &self.omitted)?;
        self.say(&json_lines::observe(&view), Phase::Move).map(drop)
    }

    fn finish(&mut self) -> Result<FuelUse, Stop> {
        self.say(json_lines::END, Phase::Move).map(|_| FuelUse::default())
    }
}
