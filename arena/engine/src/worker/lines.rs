//! Talks to a program, a bot's or a game's: one line of JSON for each call, and one in answer.

use std::sync::Arc;

use arena_core::referee::{Fault, FaultKind, Stop};
use arena_core::text;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::beacon::Phase;
use super::inbox::Inbox;
use super::process::Process;
use crate::code_files::WatchedFiles;
use crate::error::Error;

pub(crate) struct Lines {
    pub(crate) process: Process,
    /// See [`Exec`](super::Exec).
    pub(crate) failure_mark: String,
    pub(crate) longest_mib: usize,
    /// Where the files that it reports are noted, if they are.
    pub(crate) files: Option<Arc<WatchedFiles>>,
}

impl Lines {
    pub(crate) fn say<T: DeserializeOwned>(&mut self, line: &str, phase: Phase) -> Result<T, Stop> {
        let Self { process, failure_mark, longest_mib, .. } = self;
        process.exchange(format!("{line}\n").as_bytes(), phase, |inbox: &mut Inbox| {
            if inbox.waiting().len() > *longest_mib << 20 {
                let detail = format!("it wrote more than {longest_mib} MiB without an answer");
                return Err(Fault::new(FaultKind::Protocol, detail).into());
            }
            let Some((line, rest)) = inbox.line() else { return Ok(None) };
            if let Some(reason) = line.strip_prefix(failure_mark.as_bytes()) {
                let reason = String::from_utf8_lossy(reason);
                return Err(Error::input(format!("it cannot be started: {reason}")).into());
            }
            let answer = serde_json::from_slice(line).map_err(|why| match line {
                [b'{', ..] => breach(line, &format!("which is no answer ({why})")),
                _ => breach(line, "which is no JSON object; anything else belongs on stderr"),
            })?;
            if !rest.trim_ascii().is_empty() {
                return Err(breach(rest.trim_ascii(), "after its one line of answer").into());
            }
            inbox.discard(inbox.waiting().len());
            Ok(Some(answer))
        })
    }

    /// The fields of its answer, less those that are null.
    pub(crate) fn fields(&mut self, line: &str, phase: Phase) -> Result<Map<String, Value>, Stop> {
        let mut fields: Map<_, _> = self.say(line, phase)?;
        fields.retain(|_, value| !value.is_null());
        fields.remove("files").into_iter().for_each(|report| self.note_files(report));
        Ok(fields)
    }

    /// An `error` among the `fields` of an answer is a fault.
    pub(crate) fn unless_error(fields: Map<String, Value>) -> Result<Map<String, Value>, Stop> {
        match fields.get("error") {
            Some(error) => Err(Fault::new(FaultKind::Panic, words(error)).into()),
            None => Ok(fields),
        }
    }

    /// Takes the field `files` of an answer.
    pub(crate) fn note_files(&self, report: Value) {
        let report = serde_json::from_value(report).unwrap_or_default();
        self.files.iter().for_each(|files| files.note(&report));
    }
}

/// What a program has said in a field of its answer, as text.
pub(crate) fn words(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn breach(written: &[u8], reason: &str) -> Fault {
    let written = text::excerpt(&String::from_utf8_lossy(written));
    Fault::new(FaultKind::Protocol, format!("it wrote `{written}`, {reason}"))
}
