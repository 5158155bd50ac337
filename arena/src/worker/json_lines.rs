//! The text protocol of programs, in `docs/reference/protocol.md`: one line of JSON for each call,
//! and one in answer.

use arena_games::referee::{Fault, FaultKind};
use arena_games::{Action, Game, Legal, Malformed, Seat, Seed, Word, text};
use serde_json::{Map, Value, json};

use super::inbox::Inbox;

pub(super) const VERSION: u32 = 1;
const LONGEST_LINE_MIB: usize = 1;

/// What a program wrote in answer.
pub(super) struct Answer(Map<String, Value>);

/// Makes the messages of one seat.
pub(super) struct Interpreter<'a> {
    pub(super) game: &'a dyn Game,
    pub(super) seat: Seat,
}

impl Interpreter<'_> {
    pub(super) fn start(&self, game_name: &str, seed: Seed, role: &str) -> Value {
        let info = self.game.info();
        json!({
            "type": "start", "protocol": VERSION, "game": game_name, "family": info.family,
            "seat": self.seat.index(), "seats": info.seats(), "role": role,
            // 53 bits survive any JSON reader.
            "seed": seed.0[0] >> 11,
            "rules": self.game.rules_as_json(self.seat),
        })
    }

    /// Asks for an action through `ask`.
    pub(super) fn act<E: From<Fault>>(
        &self,
        view: &[Word],
        legal: Legal<'_>,
        ask: impl FnOnce(&Value) -> Result<Answer, E>,
    ) -> Result<Action, E> {
        let &Self { game, seat } = self;
        let menu = game.menu(legal);
        let names: Vec<_> = menu.iter().map(|&each| game.format_action(seat, view, each)).collect();
        let Answer(answer) =
            ask(&json!({ "type": "act", "view": self.view(view)?, "legal": names }))?;
        let Some(Value::String(chosen)) = answer.get("action") else {
            let written = Value::Object(answer).to_string();
            return Err(breach(&written, "which has no \"action\" with a name in it").into());
        };
        Ok(match names.iter().position(|name| name == chosen) {
            Some(index) => menu[index],
            None => game
                .parse_answer(seat, view, legal, chosen)
                .map_err(|illegal| Fault::new(FaultKind::Illegal, illegal.0))?,
        })
    }

    pub(super) fn observe(&self, view: &[Word]) -> Result<Value, Fault> {
        Ok(json!({ "type": "observe", "view": self.view(view)? }))
    }

    pub(super) fn end(&self) -> Value {
        json!({ "type": "end" })
    }

    fn view(&self, view: &[Word]) -> Result<Value, Fault> {
        let unsendable = |why: Malformed| Fault::new(FaultKind::Protocol, why.to_string());
        self.game.view_as_json(self.seat, view).map_err(unsendable)
    }
}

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

/// The answer of a program that will not play.
pub(super) fn refusal(reason: &str) -> Value {
    json!({ "refuse": reason })
}

fn words(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn breach(written: &str, reason: &str) -> Fault {
    Fault::new(FaultKind::Protocol, format!("it wrote `{}`, {reason}", text::excerpt(written)))
}
