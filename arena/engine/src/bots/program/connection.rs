//! Drives a program, one line at a time.

use arena_core::params::ParamSpec;
use arena_core::referee::{Abort, Fault, FaultKind, Probabilities, Stop};
use arena_core::{Action, Amounts, Briefing, Game, Legal, Note, Rng, Seat, Word};
use arena_wasm::FuelUse;
use serde_json::{Map, Value, json};

use super::json_lines::{self, Answer, Decision};
use super::notes;
use super::questions::Questions;
use super::tensors::Encoder;
use crate::bots::connection::{Connection, Greeting};
use crate::bots::runtime::MatchStart;
use crate::context::Overheard;
use crate::error::Error;
use crate::worker::{Lines, Phase, Process, QuestionClock};

/// So many views go into one message that asks for probabilities, which keeps its answer within a line's limit.
const VIEWS_AT_ONCE: usize = 256;

pub(in crate::bots) struct ProgramConnection {
    lines: Lines,
    /// Until the program has answered, what an error calls it.
    name: Option<String>,
    seat: Seat,
    questions: Questions,
    /// The messages and the fields of views that it does not read in this match.
    omitted: Vec<String>,
    /// Those, and the further ones that it does not read as it acts.
    act_omits: Vec<String>,
    /// The parts of its latest move that the referee has yet to ask for, the last first.
    later_parts: Vec<Action>,
    /// What came with its latest answer.
    note: Option<Note>,
    /// For its next move.
    briefing: Option<Briefing>,
    /// Whether it has named a service in this match.
    is_remote: bool,
    /// Where the answers to its questions go, if a transcript of its seat is being written.
    overheard: Option<Overheard>,
    encoder: Encoder,
    /// Whether it has kept its bulky files, once it has been offered them.
    has_kept: Option<bool>,
    /// Whether it may be asked for its probabilities in this match.
    reports_probabilities: bool,
    payoff: Option<f64>,
}

impl ProgramConnection {
    pub(super) fn new(lines: Lines, name: String) -> Self {
        Self {
            lines,
            name: Some(name),
            seat: Seat::new(0),
            questions: Questions::new(),
            omitted: Vec::new(),
            act_omits: Vec::new(),
            later_parts: Vec::new(),
            note: None,
            briefing: None,
            is_remote: false,
            overheard: None,
            encoder: Encoder::default(),
            has_kept: None,
            reports_probabilities: false,
            payoff: None,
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
        let fields = self.lines.fields(message, phase).and_then(|mut fields| {
            self.note = notes::take_note(&mut fields, self.is_remote)?;
            Lines::unless_error(fields)
        });
        match (fields, self.name.take()) {
            (Err(Stop::Abort(abort)), Some(name)) => Err(Error::from(abort).at(name).into()),
            (answer, Some(_)) if message != json_lines::FORK => {
                self.lines.process.meter.find_helpers();
                answer.map(Answer)
            }
            (answer, _) => answer.map(Answer),
        }
    }

    /// Sends `decision` in a message of this `kind`, with any briefing and `more` fields.
    fn present(
        &mut self,
        decision: &Decision<'_>,
        kind: &str,
        more: &[(&str, Value)],
    ) -> Result<Answer, Stop> {
        let clock = self.process().meter.time_left();
        let omitted = if kind == "act" { &self.act_omits } else { &self.omitted };
        let mut message = decision.message(kind, clock, omitted)?;
        let briefing = self.briefing.as_ref().map(|briefing| ("briefing", json!(briefing)));
        briefing
            .iter()
            .chain(more)
            .for_each(|(name, value)| json_lines::add(&mut message, name, value));
        self.converse(decision.game, &[decision.view], Some(decision), &message)
    }

    /// Offers the process its bulky files, unless that has been done. Returns whether it keeps them.
    fn offer_files(&mut self, start: &MatchStart<'_>) -> Result<bool, Stop> {
        if let Some(message) =
            start.settings.filter(|_| self.has_kept.is_none()).and_then(json_lines::keep)
        {
            // This does not count as its first answer.
            let name = self.name.take();
            let answer = self.say(&message, Phase::StartUp);
            self.name = name;
            self.has_kept = Some(answer?.flag("kept") == Some(true));
        }
        Ok(self.has_kept == Some(true))
    }

    /// The line that answers `question`, which it asks about `views`.
    fn reply(
        &mut self,
        game: &dyn Game,
        views: &[&[Word]],
        decision: Option<&Decision<'_>>,
        question: &Map<String, Value>,
    ) -> Result<String, Stop> {
        let line = match question["ask"].as_str() {
            Some("layout") => self.encoder.describe(game).map_err(Stop::from),
            Some("tensors") => self.encoder.encode(game, self.seat, views),
            Some("read") if let Some(decision) = decision => Ok(decision.read(question)),
            Some("whole_view") if let Some(decision) = decision => {
                self.act_omits.clone_from(&self.omitted);
                let view = json_lines::view(game, self.seat, decision.view, &self.omitted);
                view.map(|view| format!(r#"{{"view":{view}}}"#)).map_err(Stop::from)
            }
            _ => self.questions.answer(game, question),
        };
        let line = line.map_err(|stop| self.process().end_with(stop))?;
        if self.questions.has_lent_rules {
            self.process().expect_last_line();
        }
        self.overheard.iter().for_each(|overheard| overheard.add(question, &line));
        Ok(line)
    }

    /// Sends `message`, and answers its questions until it gives its own answer.
    fn converse(
        &mut self,
        game: &dyn Game,
        views: &[&[Word]],
        decision: Option<&Decision<'_>>,
        message: &str,
    ) -> Result<Answer, Stop> {
        let mut answer = self.say(message, Phase::Move)?;
        if answer.question().is_some() {
            self.questions.begin_move(self.seat, views[0]);
            let positions = self.questions.positions.clone();
            let mut clock = QuestionClock::start(self.process(), positions.as_ref());
            while let Some(question) = answer.question() {
                let line = self.reply(game, views, decision, question)?;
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

    fn fork(&mut self, start: &MatchStart<'_>) -> Result<(), Stop> {
        self.offer_files(start)?;
        self.say(json_lines::FORK, Phase::StartUp).map(drop)
    }

    fn start(&mut self, start: &MatchStart<'_>) -> Result<Greeting, Stop> {
        let game = start.context.game.as_ref();
        self.seat = start.seat;
        self.later_parts.clear();
        self.encoder.memory.clear();
        self.overheard = start.context.overheard.clone().filter(|it| it.is_of(start.seat));
        // An earlier try at this start may have left one.
        self.overheard.iter().for_each(|overheard| _ = overheard.take());
        self.questions.begin_match(game, Rng::from_seed(start.seed), json_lines::offered(start));
        let message = json_lines::start(start, self.offer_files(start)?).to_string();
        let mut answer = self.say(&message, Phase::StartUp)?;
        // Each of these may be asked once, and is then on the clock of no move.
        for early in ["rules", "layout"] {
            if let Some(question) = answer.question().filter(|it| it["ask"] == early) {
                let line = self.reply(game, &[], None, question)?;
                answer = self.say(&line, Phase::StartUp)?;
            }
        }
        (self.omitted, self.payoff) = (answer.names("omit"), None);
        self.act_omits = [answer.names("act_omits"), self.omitted.clone()].concat();
        self.reports_probabilities = answer.flag("probabilities") == Some(true);
        let greeting = answer.greeting();
        (self.is_remote, self.briefing) = (greeting.service.is_some(), None);
        Ok(greeting)
    }

    fn brief(&mut self, briefing: &Briefing) -> Result<(), Stop> {
        self.briefing = Some(briefing.clone());
        Ok(())
    }

    fn act(&mut self, game: &dyn Game, view: &[Word], legal: Legal<'_>) -> Result<Action, Stop> {
        self.note = None;
        if let Some(part) = self.later_parts.pop() {
            return Ok(part);
        }
        let remembered = self.is_remote.then(|| self.encoder.memory.clone());
        game.remember(view, &mut self.encoder.memory);
        let decision = Decision::new(game, self.seat, view, legal);
        let answer = self.present(&decision, "act", &[]);
        // If it was stopped in the game's code, the game must get through that line before it is blamed.
        if matches!(answer, Err(Stop::Fault(_)))
            && self.questions.has_lent_rules
            && let Some(last_words) = self.process().last_line()
        {
            self.questions.play_alone(game, &last_words)?;
        }
        let answer = answer?;
        match notes::unavailable(&answer.0) {
            None => Ok(decision.action(answer, &mut self.later_parts)?),
            Some(unavailable) if self.is_remote => {
                self.encoder.memory = remembered.unwrap_or_default();
                Err(Abort::new(unavailable).into())
            }
            Some(why) => {
                let detail = format!("it has named no `service`, and yet was unavailable: {why}");
                Err(Fault::new(FaultKind::Protocol, detail).into())
            }
        }
    }

    fn observe(&mut self, game: &dyn Game, view: &[Word]) -> Result<(), Stop> {
        if self.omitted.iter().any(|name| name == "observe") {
            return Ok(());
        }
        let view = json_lines::view(game, self.seat, view, &self.omitted)?;
        self.say(&json_lines::observe(&view), Phase::Move).map(drop)
    }

    fn probabilities(
        &mut self,
        game: &dyn Game,
        views: &[&[Word]],
        legal: Legal<'_>,
    ) -> Result<Option<Vec<Probabilities>>, Stop> {
        if !self.reports_probabilities {
            return Ok(None);
        }
        let mut all = Vec::with_capacity(views.len());
        for views in views.chunks(VIEWS_AT_ONCE) {
            let decision = Decision::new(game, self.seat, views[0], legal);
            let answer = self.converse(
                game,
                views,
                None,
                &decision.ask_probabilities(views, &self.omitted)?,
            )?;
            let Some(reported) = decision.probabilities(answer, views.len())? else {
                return Ok(None);
            };
            all.extend(reported);
        }
        Ok(Some(all))
    }

    fn take_note(&mut self) -> Option<Note> {
        self.note.take()
    }

    fn later_parts(&self) -> Vec<Action> {
        self.later_parts.iter().rev().copied().collect()
    }

    fn recall(
        &mut self,
        game: &dyn Game,
        (view, legal): (&[Word], Legal<'_>),
        actions: &[Action],
        note: &str,
    ) -> Result<(), Stop> {
        game.remember(view, &mut self.encoder.memory);
        self.later_parts = actions.iter().skip(1).rev().copied().collect();
        let decision = Decision::new(game, self.seat, view, legal);
        let made = [("action", decision.written(actions)), ("note", note.into())];
        self.present(&decision, "recall", &made).map(drop)
    }

    fn estimate(
        &mut self,
        game: &dyn Game,
        view: &[Word],
        legal: Legal<'_>,
    ) -> Result<Option<[Amounts; 2]>, Stop> {
        let Answer(answer) =
            self.present(&Decision::new(game, self.seat, view, legal), "estimate", &[])?;
        let Some(Note { amounts, .. }) = self.note.take() else { return Ok(None) };
        let most = answer.get("most").map(notes::amounts).transpose()?;
        Ok(Some([amounts.clone(), most.unwrap_or(amounts)]))
    }

    fn paid(&mut self, payoff: f64) {
        self.payoff = Some(payoff);
    }

    fn finish(&mut self) -> Result<FuelUse, Stop> {
        self.say(&json_lines::end(self.payoff), Phase::Move).map(|_| FuelUse::default())
    }
}
