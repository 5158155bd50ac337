//! An outside game as the host sees any other.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::thread::{self, ThreadId};

use arena_core::game_code::Detail;
use arena_core::referee::Abort;
use arena_core::{
    Abilities, Action, AskedPart, Counters, Family, Game, Illegal, Info, Legal, Malformed, Measure,
    Notation, OpenCode, PERFECT_INFORMATION, Part, Promises, Rules, Seat, Seed, SharedPositions,
    State, Word, text,
};
use serde_json::{Value, json};

use super::play::Match;
use super::{Facts, Generic, ViewText, view};

/// All that is known of an outside game without its code.
#[derive(Clone, Copy)]
pub struct GameSetup<'a> {
    /// What it calls itself.
    pub name: &'a str,
    /// Its rules, in its own words.
    pub about: &'a str,
    /// Whether bots may list it by that name, which they may not if a built-in game has it.
    pub is_name_free: bool,
    /// What it declares.
    pub facts: &'a Facts,
    /// As bots get them.
    pub settings: &'a Value,
    /// The number of bots that there are to seat.
    pub headcount: usize,
    /// The length of a league, unless it declares one.
    pub cycles: u32,
    /// Whether a step was seen to have chance in it.
    pub has_chance: bool,
    /// See [`Simulation::step_budget`](arena_core::simulation::Simulation::step_budget).
    pub step_budget: u32,
}

/// An outside game. Each thread that plays it starts its code once.
pub struct GenericGame {
    info: Info,
    rules: Generic,
    explanation: String,
    words: Vec<Word>,
    promises: Promises,
    open: OpenCode,
    positions: Mutex<HashMap<ThreadId, SharedPositions>>,
}

impl GenericGame {
    /// It calls `open` only when a match is played.
    pub fn new(setup: GameSetup<'_>, open: OpenCode) -> Self {
        let GameSetup { name, facts, settings, has_chance, step_budget, .. } = setup;
        let Facts { payoffs, zero_sum, perfect_information, sides, .. } = facts;
        let promises = facts.promises(setup.headcount);
        let tags = [
            setup.is_name_free.then_some(name),
            perfect_information.then_some(PERFECT_INFORMATION),
        ];
        let info = Info {
            family: Generic::NAME,
            tags: tags.into_iter().flatten().map(String::from).collect(),
            bounds: vec![promises.bounds; promises.seats],
            sides: sides.clone(),
            zero_sum: *zero_sum,
            unit: "game",
            measure: if facts.is_rated { Measure::Outcomes } else { Measure::Payoff },
            buy_in: None,
            display_unit: None,
            cycles: facts.cycles.unwrap_or(setup.cycles),
        };
        let json = json!({
            "name": name, "seats": promises.seats, "payoffs": payoffs, "sides": sides,
            "zero_sum": zero_sum, "perfect_information": perfect_information, "settings": settings,
            "step_budget": step_budget,
        });
        let rules = Generic {
            name: name.to_owned(),
            json: json.to_string(),
            seats: promises.seats,
            payoffs: *payoffs,
            has_perfect_information: *perfect_information,
            has_chance,
            step_budget,
        };
        let (words, explanation) = (rules.encode(), explain(&setup, promises.seats));
        Self { info, rules, explanation, words, promises, open, positions: Mutex::default() }
    }

    pub(super) fn own_positions(&self) -> SharedPositions {
        let mut all = self.positions.lock().unwrap_or_else(PoisonError::into_inner);
        let fresh = || SharedPositions::new(self.open.clone(), Some(self.promises));
        all.entry(thread::current().id()).or_insert_with(fresh).clone()
    }
}

/// What a game says of itself, and then what it has declared.
fn explain(
    &GameSetup { name, about, facts, settings, .. }: &GameSetup<'_>,
    seats: usize,
) -> String {
    let [least, most] = facts.payoffs.map(text::number);
    let settings = settings.as_object().into_iter().flatten();
    let settings =
        settings.map(|(key, value)| format!("{key} = {}", text::excerpt(&value.to_string())));
    let settings = Some(text::join(&Vec::from_iter(settings))).filter(|it| !it.is_empty());
    let declared = format!(
        "The game is {name}, for {seats} players. It pays you from {least} to {most}, and your aim is to be paid \
         as much as you can."
    );
    let own = Some(about.trim().to_owned()).filter(|it| !it.is_empty());
    let settings = settings.map(|it| format!("Its settings are {it}."));
    Vec::from_iter(own.into_iter().chain([declared]).chain(settings)).join("\n")
}

impl Rules for GenericGame {
    fn info(&self) -> &Info {
        &self.info
    }

    fn game(&self) -> &dyn Game {
        self
    }

    fn rules(&self) -> &[Word] {
        &self.words
    }

    fn start(&self, deal: Seed) -> Box<dyn State + '_> {
        Box::new(Match::new(&self.info, self.own_positions(), deal))
    }
}

impl Abilities for GenericGame {
    /// They are the field `counters` of a seat's last view: each a number, or a sum and its occasions.
    fn count(
        &self,
        seat: Seat,
        _: Option<&[Word]>,
        view: &[Word],
        counters: &mut Counters,
    ) -> Result<(), Malformed> {
        let view = self.view_as_json(seat, view)?;
        for (name, value) in view["counters"].as_object().into_iter().flatten() {
            let pair = value[0].as_f64().zip(value[1].as_f64()).filter(|pair| pair.1 >= 0.0);
            if let Some((sum, occasions)) = pair.or(value.as_f64().zip(Some(1.0))) {
                counters.add(name, sum, occasions);
            }
        }
        Ok(())
    }

    fn render(&self, seat: Seat, _: &[Word], _: &[String]) -> Option<Result<String, Abort>> {
        let view = self.own_positions().lock().show(Some(seat), Detail::Drawing);
        Some(view.map(|view| super::play::picture(&view).unwrap_or_default()))
    }

    fn positions(&self) -> Option<SharedPositions> {
        Some(self.own_positions())
    }
}

impl Notation for GenericGame {
    fn explain(&self, _: Seat) -> String {
        self.explanation.clone()
    }

    fn rules_as_json(&self, _: Seat) -> Value {
        serde_json::from_str(&self.rules.json).expect("we wrote it")
    }

    fn view_as_line(&self, _: Seat, view: &[Word], _: &[String]) -> Result<String, Malformed> {
        ViewText::json_of(view).ok_or(Malformed::VIEW)
    }

    /// If nothing is hidden, the commentary has just drawn the position.
    fn draw(&self, seat: Seat, view: &[Word], _: &[String]) -> Result<String, Malformed> {
        let place = match self.info.sides.get(seat.index()) {
            Some(side) => format!("You play {side}."),
            None => format!("You have seat {}.", seat.index()),
        };
        Ok(match super::play::picture(view) {
            Some(picture) if !self.rules.has_perfect_information => format!("{place}\n{picture}"),
            _ => place,
        })
    }

    fn format_action(&self, seat: Seat, view: &[Word], action: Action) -> String {
        self.format_actions(seat, view, &[action]).swap_remove(0)
    }

    fn format_actions(&self, _: Seat, view: &[Word], actions: &[Action]) -> Vec<String> {
        let text = ViewText::names_of(view);
        if text.actions == actions && text.names.len() == actions.len() {
            return text.names;
        }
        let name = |&action: &Action| text.name(action).cloned().unwrap_or(action.0.to_string());
        actions.iter().map(name).collect()
    }

    fn asked_part(&self, view: &[Word]) -> Option<AskedPart> {
        let name = view::part_in(view)?;
        Some(AskedPart { name, index: view::chosen_in(view).len(), count: view::part_count(view) })
    }

    fn parts(&self, view: &[Word]) -> Vec<Part> {
        view::parts_in(view)
    }

    fn offer(&self, _: Seat, view: &[Word], _: Legal<'_>) -> Vec<String> {
        ViewText::names_of(view).names
    }

    fn parse_action(
        &self,
        _: Seat,
        view: &[Word],
        _: Legal<'_>,
        typed: &str,
    ) -> Result<Action, Illegal> {
        let text = ViewText::names_of(view);
        text.action(typed.trim()).map(Ok).unwrap_or_else(|| {
            let index = text::complete(typed, &text.names).map_err(Illegal)?;
            text.actions.get(index).copied().ok_or(Illegal(Malformed::VIEW.to_string()))
        })
    }

    fn menu(&self, legal: Legal<'_>) -> Vec<Action> {
        legal.iter().collect()
    }

    /// A game's names may differ only in case, or begin with one another, so a program's is exact.
    fn parse_answer(
        &self,
        _: Seat,
        view: &[Word],
        _: Legal<'_>,
        typed: &str,
    ) -> Result<Action, Illegal> {
        let text = ViewText::names_of(view);
        text.action(typed).ok_or_else(|| Illegal(text::unknown("action", typed, &text.names)))
    }
}
