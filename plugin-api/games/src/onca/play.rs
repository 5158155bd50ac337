//! A match of Jogo da Onça, and its commentary.

use arena_core::referee::Abort;
use arena_core::{
    Abilities, Action, Applied, Audience, Bounds, Counters, Family, Game, Illegal, Info, Journal,
    JournalEvent, Legal, Malformed, Measure, PERFECT_INFORMATION, Rng, Rules, Seat, SeatOutcome,
    Seed, State, Step, ViewNotation, Word,
};

use super::view::{Present, ViewWriter};
use super::{Ending, Move, Onca, Point, Position, Side, View, scene};

const SIDES: [Side; 2] = [Side::Jaguar, Side::Dogs];

/// Room for the moves of any but a composed position, so that a match allocates once.
const USUAL_MOVES: usize = 128;

pub(super) struct OncaGame {
    pub(super) onca: Onca,
    info: Info,
    rules: Vec<Word>,
}

impl OncaGame {
    pub(super) fn new(onca: Onca) -> Self {
        let info = Info {
            family: Onca::NAME,
            tags: vec![PERFECT_INFORMATION.into()],
            bounds: vec![Bounds { worst: -1.0, best: 1.0 }; 2],
            sides: SIDES.map(|side| side.to_string()).into(),
            zero_sum: true,
            unit: "game",
            measure: Measure::Outcomes,
            buy_in: None,
            display_unit: None,
            cycles: 3,
        };
        Self { info, rules: onca.encode(), onca }
    }

    /// Draws the opening's steps, and returns them with the position that they reach. It ends early
    /// if no step leads to a quiet position.
    fn open(&self, rng: &mut Rng) -> (Vec<Move>, Position) {
        let (mut played, mut position) = (Vec::new(), self.onca.start);
        for _ in 0..self.onca.opening {
            let mut quiet = position.steps().filter(move |&step| is_quiet(position.after(step)));
            let Some(step) = quiet.nth(rng.below(quiet.clone().count())) else { break };
            played.push(step);
            position = position.after(step);
        }
        (played, position)
    }
}

/// Whether the jaguar is free, and the dogs can keep it from capturing with its next move.
fn is_quiet(position: Position) -> bool {
    match position.turn() {
        Side::Jaguar => position.winner().is_none() && position.jumps().next().is_none(),
        Side::Dogs => position.steps().any(|step| is_quiet(position.after(step))),
    }
}

impl Rules for OncaGame {
    fn info(&self) -> &Info {
        &self.info
    }

    fn game(&self) -> &dyn Game {
        self
    }

    fn rules(&self) -> &[Word] {
        &self.rules
    }

    fn start(&self, deal: Seed) -> Box<dyn State + '_> {
        let (opening, position) = self.open(&mut Rng::from_seed(deal));
        Box::new(Match {
            onca: &self.onca,
            opening,
            writer: ViewWriter::new(&self.onca, position),
            legal: Vec::with_capacity(USUAL_MOVES),
            observers: 0..SIDES.len(),
        })
    }
}

impl Abilities for OncaGame {
    fn render(&self, seat: Seat, view: &[Word], _: &[String]) -> Option<Result<String, Abort>> {
        Some(
            self.onca
                .view(&mut (), seat, view, Legal::NONE)
                .map(|it| it.position().diagram())
                .map_err(Abort::from),
        )
    }

    fn count(
        &self,
        seat: Seat,
        _: Option<&[Word]>,
        view: &[Word],
        counters: &mut Counters,
    ) -> Result<(), Malformed> {
        let memory = &mut ();
        let view = self.onca.view(memory, seat, view, Legal::NONE)?;
        let captured = (view.position().captured() - self.onca.start.captured()) as f64;
        for (name, side) in [("captures", Side::Jaguar), ("dogs_lost", Side::Dogs)] {
            let games = f64::from(u8::from(Side::of(seat) == side));
            counters.add(name, games * captured, games);
        }
        counters.add("plies", view.ply().into(), 1.0);
        Ok(())
    }
}

impl ViewNotation for OncaGame {
    type Family = Onca;

    fn family(&self) -> &Onca {
        &self.onca
    }

    /// The commentary has just drawn the board, so this adds only what the board does not show.
    fn picture(&self, seat: Seat, view: &View<'_>, _: &[String]) -> Result<String, Malformed> {
        let (side, position) = (Side::of(seat), view.position());
        let stage = match view.ending() {
            Some(_) => "The game is over".to_owned(),
            None => format!("Ply {} of {}", view.ply().saturating_add(1), self.onca.ply_limit()),
        };
        Ok(format!("{stage}. You play the {side}, in `{position}`."))
    }

    fn rules_in_words(&self, _: Seat) -> String {
        super::explain::rules(&self.onca)
    }

    fn rules_json(&self, _: Seat) -> serde_json::Value {
        let Onca { start, ply_limit, drawing_occurrence, .. } = &self.onca;
        serde_json::json!({
            "start": start.to_string(), "plies": ply_limit,
            "drawing_occurrence": drawing_occurrence,
        })
    }

    fn view_json(&self, seat: Seat, view: &View<'_>, _: &[String]) -> serde_json::Result<String> {
        serde_json::to_string(&serde_json::json!({
            "side": Side::of(seat).to_string(),
            "position": view.position().to_string(),
            "ply": view.ply(),
            "last_move": view.last_move().map(|last| last.to_string()),
            "occurrences": view.occurrences(view.position()),
        }))
    }

    fn name(&self, _: &View<'_>, action: Action) -> Option<String> {
        Some(Move(action.0).to_string())
    }

    fn parse(&self, view: &View<'_>, _: Legal<'_>, text: &str) -> Result<Action, String> {
        view.position().parse_move(text).map(Action::from).map_err(|why| why.to_string())
    }
}

struct Match<'a> {
    onca: &'a Onca,
    opening: Vec<Move>,
    writer: ViewWriter,
    /// One range for each move, so that a random range is a uniformly random move.
    legal: Vec<[Word; 2]>,
    /// The seats that have yet to see the end.
    observers: std::ops::Range<usize>,
}

impl State for Match<'_> {
    fn begin(&mut self, journal: &mut Journal<'_>) {
        let position = self.writer.present.position;
        tell_with_board(journal, position, |names| introduce(names, &self.opening));
        journal.draw(|_, _| scene::of(position, None));
    }

    fn next(&mut self, _: &mut Journal<'_>) -> Step<'_> {
        let Present { position, ending, .. } = self.writer.present;
        let view = self.writer.words();
        if ending.is_some() {
            let seat = self.observers.next().map(Seat::new);
            return seat.map_or(Step::Over, |seat| Step::Observe { seat, view });
        }
        self.legal.clear();
        position.moves().for_each(|each| self.legal.push([each.0; 2]));
        Step::Act { seat: position.turn().seat(), view, legal: Legal::new(&self.legal) }
    }

    fn apply(&mut self, action: Action, journal: &mut Journal<'_>) -> Result<Applied, Illegal> {
        if !Legal::new(&self.legal).contains(action) {
            return Err(Illegal(self.writer.present.position.refuse(&name_illegal(action))));
        }
        let played = Move(action.0);
        self.writer.play(self.onca, played);
        let present = self.writer.present;
        tell_with_board(journal, present.position, |names| comment(names, played, present));
        if let Some(ending) = present.ending {
            journal.tell(Audience::All, |names| conclude(names, ending, present.ply));
        }
        journal.draw(move |_, _| scene::of(present.position, Some(played)));
        Ok(Applied::Exactly)
    }

    fn length(&self) -> u32 {
        1
    }

    fn outcome(&self, seat: Seat) -> SeatOutcome {
        let ending = self.writer.present.ending;
        SeatOutcome::paid(ending.map_or(0.0, |ending| ending.payoff(Side::of(seat))))
    }
}

/// An action in the notation if its bytes are a path, or else as its number.
fn name_illegal(action: Action) -> String {
    let mut path = Move(action.0).path();
    if action.0 > 0xFF && path.all(|point| usize::from(point.0) < Point::COUNT) {
        format!("`{}`", Move(action.0))
    } else {
        format!("action {}", action.0)
    }
}

/// Tells a line, and draws the board between blank lines.
#[inline]
fn tell_with_board(
    journal: &mut Journal<'_>,
    position: Position,
    write: impl Fn(&[String]) -> String,
) {
    if !journal.is_silent() {
        journal.tell(Audience::All, |names| write(names) + "\n");
        journal.emit(|_| JournalEvent::Drawing(Audience::All, position.diagram()));
        journal.tell(Audience::All, |_| String::new());
    }
}

fn introduce(names: &[String], opening: &[Move]) -> String {
    let mut text = format!("{} plays the jaguar, and {} the dogs.", names[0], names[1]);
    if !opening.is_empty() {
        text += "\nRandom opening:";
        text.extend(opening.iter().map(|step| format!(" {step}")));
    }
    text
}

fn comment(names: &[String], played: Move, present: Present) -> String {
    let Present { position, ply, occurrence, .. } = present;
    let side = position.turn().other();
    let mut text = format!("{ply}. {} ({side}): {played}", names[side.seat().index()]);
    if position.captured() > 0 {
        text += &format!("; {} of {} captured", position.captured(), Position::CAPTURES_TO_WIN);
    }
    if occurrence > 1 {
        text += &format!("; this position has occurred {occurrence} times");
    }
    text
}

fn conclude(names: &[String], ending: Ending, ply: u32) -> String {
    match ending {
        Ending::Captures => format!("The jaguar has captured five dogs: {} wins.", names[0]),
        Ending::Trapped => format!("The jaguar is trapped: {} wins.", names[1]),
        Ending::Repetition => "Drawn by repetition.".to_owned(),
        Ending::PlyLimit => format!("Drawn: ply {ply} was the last."),
    }
}
