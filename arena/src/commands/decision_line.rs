//! One decision as `export`, `play` and `replay` print it.

use arena_engine::Decision;
use arena_results::Amounts;
use arena_results::render::blank_or;
use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;

/// Who has a seat, and how it did in the match.
#[derive(Clone, Copy)]
pub(super) struct Seated<'a> {
    pub(super) bot: &'a str,
    pub(super) outcome: Option<f64>,
    pub(super) place: u8,
}

#[derive(Serialize)]
pub(super) struct DecisionLine<'a> {
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    step: u64,
    seat: usize,
    bot: &'a str,
    view: &'a RawValue,
    legal: &'a Value,
    action: &'a Value,
    outcome: Option<f64>,
    place: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    amounts: Option<&'a Amounts>,
}

impl<'a> DecisionLine<'a> {
    pub(super) const COLUMNS: [&'static str; 11] = [
        "match", "step", "seat", "bot", "view", "legal", "action", "outcome", "place", "note",
        "amounts",
    ];

    pub(super) fn new(
        id: Option<&'a str>,
        Seated { bot, outcome, place }: Seated<'a>,
        decision: &'a Decision,
    ) -> Self {
        let Decision { step, seat, view, legal, action, note } = decision;
        let amounts = note.as_ref().map(|it| &it.amounts).filter(|it| !it.is_empty());
        let note = note.as_ref().map(|it| &*it.text).filter(|it| !it.is_empty());
        let view = serde_json::from_str(view).unwrap_or(RawValue::NULL);
        Self {
            id,
            step: *step,
            seat: seat.index(),
            bot,
            view,
            legal,
            action,
            outcome,
            place,
            note,
            amounts,
        }
    }

    /// In the order of the columns. `escape` is given what users and games have written.
    pub(super) fn cells(&self, escape: fn(&str) -> String) -> [String; 11] {
        [
            blank_or(self.id),
            self.step.to_string(),
            self.seat.to_string(),
            escape(self.bot),
            escape(self.view.get()),
            self.legal.to_string(),
            self.action.as_str().map_or_else(|| self.action.to_string(), escape),
            blank_or(self.outcome),
            self.place.to_string(),
            blank_or(self.note.map(escape)),
            blank_or(self.amounts.map(|amounts| serde_json::json!(amounts))),
        ]
    }
}
