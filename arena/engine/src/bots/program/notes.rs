//! Reads what a program's answer has beside its move: a note, amounts, or that it is unavailable.

use std::time::Duration;

use arena_core::referee::{Fault, FaultKind};
use arena_core::{Amounts, Note, text};
use arena_results::{MOST_AMOUNTS, amount_name, secrets};
use serde_json::{Map, Value};

use crate::remote::Unavailable;
use crate::worker::words;

const LARGEST_AMOUNT: f64 = 1e15;

/// Takes the note and the amounts out of `fields`. Only a remote bot's amounts must be sound, since a budget
/// rests on them.
pub(super) fn take_note(
    fields: &mut Map<String, Value>,
    is_remote: bool,
) -> Result<Option<Note>, Fault> {
    let (text, given) = (fields.shift_remove("note"), fields.shift_remove("amounts"));
    let amounts = match given.as_ref().map(amounts) {
        None if text.is_none() => return Ok(None),
        Some(Err(fault)) if is_remote => return Err(fault),
        read => read.and_then(Result::ok).unwrap_or_default(),
    };
    Ok(Some(Note { step: 0, text: text.as_ref().map(words).unwrap_or_default(), amounts }))
}

pub(super) fn amounts(given: &Value) -> Result<Amounts, Fault> {
    let read = |(name, amount): (&String, &Value)| {
        Some((
            amount_name(name)?,
            amount.as_f64().filter(|it| (0.0..=LARGEST_AMOUNT).contains(it))?,
        ))
    };
    let object = given.as_object().filter(|it| it.len() <= MOST_AMOUNTS);
    object.and_then(|it| it.iter().map(read).collect()).ok_or_else(|| {
        let given = text::excerpt(&given.to_string());
        let rule = format!("up to {MOST_AMOUNTS} short words, each with a number from 0 to 1e15");
        Fault::new(FaultKind::Protocol, format!("its amounts must be {rule}, not `{given}`"))
    })
}

pub(super) fn unavailable(fields: &Map<String, Value>) -> Option<Unavailable> {
    const LONGEST_REASON: usize = 500;
    const LONGEST_WAIT: f64 = 1e9;
    let reason = secrets::mask(&words(fields.get("unavailable")?));
    let seconds = fields.get("retry_after").and_then(Value::as_f64);
    Some(Unavailable {
        reason: reason.chars().take(LONGEST_REASON).collect(),
        retry_after: seconds.map(|it| Duration::from_secs_f64(it.clamp(0.0, LONGEST_WAIT))),
        is_lasting: fields.get("lasting") == Some(&Value::Bool(true)),
    })
}
