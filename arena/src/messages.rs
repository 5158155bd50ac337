//! Messages and progress as JSON Lines, for a program that runs the arena.

use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

static IS_JSON: AtomicBool = AtomicBool::new(false);

/// How to write what goes to stderr.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Messages {
    Text,
    Json,
}

/// From now on stderr gets only lines of JSON.
pub(crate) fn switch_to_json() {
    IS_JSON.store(true, Ordering::Relaxed);
}

pub(crate) fn is_json() -> bool {
    IS_JSON.load(Ordering::Relaxed)
}

/// Says where the command's results are stored.
pub(crate) fn send_file(path: &Path) {
    send(&json!({ "type": "file", "file": path.display().to_string() }));
}

fn masked(message: &Value) -> Value {
    match message {
        Value::String(text) => arena_results::secrets::mask(text).into(),
        Value::Object(fields) => fields.iter().map(|(name, value)| (name, masked(value))).collect(),
        other => other.clone(),
    }
}

/// Writes one line, if lines of JSON are wanted, and returns whether they are.
pub(crate) fn send(message: &Value) -> bool {
    if is_json() {
        io::stderr().write_all(format!("{}\n", masked(message)).as_bytes()).ok();
    }
    is_json()
}
