//! Drives a program, one line at a time.

use arena_core::params::ParamSpec;
use arena_core::referee::Stop;
use arena_core::{Action, Game, Legal, Rng, Seat, Word};
use arena_wasm::FuelUse;
use serde_json::{Map, Value};

use super::json_lines::{self, Answer, Decision};
use super::questions::Questions;
use crate::bots::connection::{Connection, Greeting};
use crate::bots::runtime::MatchStart;
use crate::context::Overheard;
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
    /// The parts of its latest move that the referee has yet to ask for, the last first.
    later_parts: Vec<Action>,
    /// Where the answers to its questions go, if a transcript of its seat is being written.
    overheard: Option<Overheard>,
}

impl ProgramConnection {
    pub(super) fn new(lines: Lines, name: String) -> Self {
        Self {
            lines,
            name: Some(name),
            seat: Seat::new(0),
            questions: Questions::new(),
            omitted: Vec::new(),
            later_parts: Vec::new(),
            overheard: None,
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

    /// The line that answers `question`.
    fn reply(&mut self, game: &dyn Game, question: &Map<String, Value>) -> Result<String, Stop> {
        let line = self.questions.answer(game, question);
        let line = line.map_err(|stop| self.process().end_with(stop))?;
        if self.questions.has_lent_rules {
            self.process().expect_last_line();
        }
        self.overheard.iter().for_each(|overheard| overheard.add(question, &line));
        Ok(line)
    }

    /// Sends `message`, and answers its questions until it gives its move.
    fn converse(&mut self, game: &dyn Game, view: &[Word], message: &str) -> Result<Answer, Stop> {
        let mut answer = self.say(message, Phase::Move)?;
        if answer.question().is_some() {
            self.questions.begin_move(self.seat, view);
            let positions = self.questions.positions.clone();
            let mut clock = QuestionClock::start(self.process(), positions.as_ref());
            while let Some(question) = answer.question() {
                let line = self.reply(game, question)?;
                clock.check(self.process())?;
                answer = self.say(&line, Phase::Move)?;
            }
        }
        Ok(answer)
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
        self.later_parts.clear();
        self.overheard = start.context.overheard.clone().filter(|it| it.is_of(start.seat));
        // An earlier try at this start may have left one.
        self.overheard.iter().for_each(|overheard| _ = overheard.take());
        self.questions.begin_match(game, Rng::from_seed(start.seed), json_lines::offered(start));
        game.positions().iter().for_each(|it| it.lock().readers[start.seat.index()] = true);
        let mut answer = self.say(&json_lines::start(start).to_string(), Phase::StartUp)?;
        // Loading them is then on the clock of no move.
        if let Some(question) = answer.question().filter(|it| it["ask"] == "rules") {
            let line = self.reply(game, question)?;
            answer = self.say(&line, Phase::StartUp)?;
        }
        self.omitted = answer.omitted();
        Ok(answer.greeting())
    }

    fn act(&mut self, game: &dyn Game, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        if let Some(part) = self.later_parts.pop() {
            return Ok(part);
        }
        let decision = Decision::new(game, self.seat, view, legal);
        let message = decision.message(self.process().meter.time_left(), &self.omitted)?;
        let answer = self.converse(game, view, &message);
        // If it was stopped in the game's code, the game must get through that line before it is blamed.
        if matches!(answer, Err(Stop::Fault(_)))
            && self.questions.has_lent_rules
            && let Some(last_words) = self.process().last_line()
        {
            self.questions.play_alone(game, &last_words)?;
        }
        Ok(decision.action(answer?, &mut self.later_parts)?)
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
