//! The text protocol of programs, as `docs/reference/protocol.md` describes it: one line of JSON for
//! each call, and one in answer.

use arena_core::referee::{Fault, FaultKind};
use arena_core::{Action, Game, Legal, Seat, Word, text};
use serde_json::{Map, Value, json};

use crate::bots::kind::MatchStart;
use crate::worker::Inbox;

pub(super) const VERSION: u32 = 1;
const LONGEST_LINE_MIB: usize = 1;

pub(super) fn start(MatchStart { game, game_name, seat, seed, role }: MatchStart<'_>) -> Value {
    let info = game.info();
    json!({
        "type": "start", "protocol": VERSION, "game": game_name, "family": info.family,
        "seat": seat.index(), "seats": info.seats(), "role": role,
        // 53 bits survive any JSON reader.
        "seed": seed.0[0] >> 11,
        "rules": game.rules_as_json(seat),
    })
}

pub(super) fn observe(game: &dyn Game, seat: Seat, view: &[Word]) -> Result<Value, Fault> {
    Ok(json!({ "type": "observe", "view": view_as_json(game, seat, view)? }))
}

pub(super) fn end() -> Value {
    json!({ "type": "end" })
}

fn view_as_json(game: &dyn Game, seat: Seat, view: &[Word]) -> Result<Value, Fault> {
    game.view_as_json(seat, view).map_err(|why| Fault::new(FaultKind::Protocol, why.to_string()))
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
        let names = menu.iter().map(|&each| game.format_action(seat, view, each)).collect();
        Self { game, seat, view, legal, menu, names }
    }

    pub(super) fn message(&self) -> Result<Value, Fault> {
        let view = view_as_json(self.game, self.seat, self.view)?;
        Ok(json!({ "type": "act", "view": view, "legal": self.names }))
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
    /// The next answer, once its line is whole. Blank lines, a BOM, CRLF and nulls are let pass.
    pub(super) fn take(inbox: &mut Inbox) -> Result<Option<Self>, Fault> {
        let waiting = inbox.waiting();
        if waiting.len() > LONGEST_LINE_MIB << 20 {
            let detail = format!("it wrote more than {LONGEST_LINE_MIB} MiB without an answer");
            return Err(Fault::new(FaultKind::Protocol, detail));
        }
        let unread =
            waiting.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(waiting).trim_ascii_start();
        let Some(end) = unread.iter().position(|&byte| byte == b'\n') else { return Ok(None) };
        let (line, rest) = (unread[..end].trim_ascii(), unread[end..].trim_ascii());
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

    /// Why it will not play, if it says so.
    pub(super) fn refusal(&self) -> Option<String> {
        self.0.get("refuse").map(words)
    }
}

fn words(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn breach(written: &str, reason: &str) -> Fault {
    Fault::new(FaultKind::Protocol, format!("it wrote `{}`, {reason}", text::excerpt(written)))
}
