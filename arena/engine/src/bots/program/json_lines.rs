//! The text protocol of programs, as `docs/reference/protocol.md` describes it: one line of JSON for
//! each call, and one in answer.

use std::time::Duration;

use arena_core::referee::{Fault, FaultKind};
use arena_core::{Action, Game, Legal, Seat, Word, text};
use serde_json::{Map, Value, json};

use crate::bots::kind::MatchStart;
use crate::worker::{Inbox, words};

pub(super) const VERSION: u32 = 1;
const LONGEST_LINE_MIB: usize = 1;

pub(super) fn start(
    MatchStart { game, game_name, seat, seed, role, limits }: MatchStart<'_>,
) -> String {
    let info = game.info();
    json!({
        "type": "start", "protocol": VERSION, "game": game_name, "family": info.family,
        "tags": info.tags,
        "seat": seat.index(), "seats": info.seats(), "role": role,
        // 53 bits survive any JSON reader.
        "seed": seed.0[0] >> 11,
        "limits": {
            "move_time_ms": limits.move_time.as_millis(), "match_time_ms": limits.match_time.as_millis(),
            "memory": limits.memory,
        },
        "rules": game.rules_as_json(seat),
    })
    .to_string()
}

pub(super) fn observe(game: &dyn Game, seat: Seat, view: &[Word]) -> Result<String, Fault> {
    Ok(format!(r#"{{"type":"observe","view":{}}}"#, view_as_line(game, seat, view)?))
}

pub(super) fn end() -> String {
    json!({ "type": "end" }).to_string()
}

fn view_as_line(game: &dyn Game, seat: Seat, view: &[Word]) -> Result<String, Fault> {
    game.view_as_line(seat, view).map_err(|why| Fault::new(FaultKind::Protocol, why.to_string()))
}

/// One decision.
pub(super) struct Decision<'a> {
    game: &'a dyn Game,
    seat: Seat,
    view: &'a [Word],
    legal: Legal<'a>,
    /// The actions that are listed, and their names.
    menu: Vec<Action>,
    names: Vec<String>,
}

impl<'a> Decision<'a> {
    pub(super) fn new(game: &'a dyn Game, seat: Seat, view: &'a [Word], legal: Legal<'a>) -> Self {
        let menu = game.menu(legal);
        let names = game.format_actions(seat, view, &menu);
        Self { game, seat, view, legal, menu, names }
    }

    /// `clock` is what is in the bank, and the increment.
    pub(super) fn message(&self, clock: Option<[Duration; 2]>) -> Result<String, Fault> {
        let clock = clock.map(|times| times.map(|time| time.as_millis()));
        let clock = clock.map(|[left, added]| {
            format!(r#","clock":{{"left_ms":{left},"increment_ms":{added}}}"#)
        });
        let view = view_as_line(self.game, self.seat, self.view)?;
        Ok(format!(
            r#"{{"type":"act","view":{view},"legal":{}{}}}"#,
            json!(self.names),
            clock.unwrap_or_default()
        ))
    }

    pub(super) fn action(&self, Answer(answer): Answer) -> Result<Action, Fault> {
        let Some(Value::String(chosen)) = answer.get("action") else {
            let written = Value::Object(answer).to_string();
            return Err(breach(&written, "which has no \"action\" with a name in it"));
        };
        match self.names.iter().position(|name| name == chosen) {
            Some(index) => Ok(self.menu[index]),
            None => (self.game.parse_answer(self.seat, self.view, self.legal, chosen))
                .map_err(|illegal| Fault::new(FaultKind::Illegal, illegal.0)),
        }
    }
}

/// What a program wrote in answer.
pub(super) struct Answer(Map<String, Value>);

impl Answer {
    /// The next answer, once its line is whole. Nulls count as left out.
    pub(super) fn take(inbox: &mut Inbox) -> Result<Option<Self>, Fault> {
        let waiting = inbox.waiting();
        if waiting.len() > LONGEST_LINE_MIB << 20 {
            let detail = format!("it wrote more than {LONGEST_LINE_MIB} MiB without an answer");
            return Err(Fault::new(FaultKind::Protocol, detail));
        }
        let Some((line, rest)) = inbox.line() else { return Ok(None) };
        let Ok(mut answer) = serde_json::from_slice::<Map<_, _>>(line) else {
            let reason = "which is no JSON object; anything else belongs on stderr";
            return Err(breach(&String::from_utf8_lossy(line), reason));
        };
        answer.retain(|_, value| !value.is_null());
        if let Some(error) = answer.get("error") {
            return Err(Fault::new(FaultKind::Panic, words(error)));
        }
        if !rest.is_empty() {
            return Err(breach(&String::from_utf8_lossy(rest), "after its one line of answer"));
        }
        inbox.discard(waiting.len());
        Ok(Some(Self(answer)))
    }

    /// Its fields, if it is a question and not yet the action.
    pub(super) fn question(&self) -> Option<&Map<String, Value>> {
        (self.0.contains_key("ask") && !self.0.contains_key("action")).then_some(&self.0)
    }

    /// Whether it says that it thinks by the clock.
    pub(super) fn is_clocked(&self) -> bool {
        self.0.get("clocked") == Some(&Value::Bool(true))
    }

    /// Why it will not play, if it says so.
    pub(super) fn refusal(&self) -> Option<String> {
        self.0.get("refuse").map(words)
    }
}

fn breach(written: &str, reason: &str) -> Fault {
    Fault::new(FaultKind::Protocol, format!("it wrote `{}`, {reason}", text::excerpt(written)))
}
