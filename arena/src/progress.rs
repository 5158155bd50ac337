//! The one line on a terminal that shows how far the work has come.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{
    FormattedDuration, HumanCount, ProgressBar, ProgressFinish, ProgressState, ProgressStyle,
};
use serde_json::{Value, json};

use crate::messages;

static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// From now on, sends a message whenever the count has changed, at most ten times a second.
pub(crate) fn send_as_json() {
    std::thread::spawn(|| {
        let mut told = Value::Null;
        loop {
            std::thread::sleep(Duration::from_millis(100));
            let line = current();
            let now = json!({ "type": "progress", "of": line.prefix(), "done": line.position(), "total": line.length() });
            if now != told && !line.prefix().is_empty() {
                messages::send(&now);
            }
            told = now;
        }
    });
}

/// The line that is shown, or else a hidden one.
pub(crate) fn current() -> ProgressBar {
    let shown = SHOWN.lock().unwrap_or_else(PoisonError::into_inner);
    shown.clone().unwrap_or_else(ProgressBar::hidden)
}

pub(crate) fn clear() {
    let shown = SHOWN.lock().unwrap_or_else(PoisonError::into_inner).take();
    shown.iter().for_each(ProgressBar::finish_and_clear);
}

/// Shows a bar. `things` is what it counts.
pub(crate) fn start_bar(done: u64, total: u64, things: &str) -> ProgressBar {
    // Not as wide as the terminal: the echo of Ctrl-C would wrap the line and leave it behind.
    let template = format!(
        "{{bar:20.cyan/blue}} {{human_pos}}/{{human_len}} {things}, {{rate}}/s, {{eta}} left"
    );
    let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        match state.per_sec() {
            slow @ ..10.0 => write!(out, "{slow:.1}"),
            fast => write!(out, "{}", HumanCount(fast as u64)),
        }
        .ok();
    };
    let style = ProgressStyle::with_template(&template).expect("the template is valid");
    show(
        ProgressBar::new(total)
            .with_prefix(things.to_owned())
            .with_position(done)
            .with_style(style.with_key("rate", rate)),
    )
}

/// Shows a count of `things` that has no total, and the time left until `end`.
pub(crate) fn start_countdown(done: u64, end: Instant, things: &str) -> ProgressBar {
    let template = format!("{{spinner}} {{human_pos}} {things}, {{left}} left");
    let left = move |_: &ProgressState, out: &mut dyn std::fmt::Write| {
        write!(out, "{}", FormattedDuration(end.saturating_duration_since(Instant::now()))).ok();
    };
    let style = ProgressStyle::with_template(&template).expect("the template is valid");
    show(
        ProgressBar::no_length()
            .with_prefix(things.to_owned())
            .with_position(done)
            .with_style(style.with_key("left", left)),
    )
}

/// Shows a line for messages.
pub(crate) fn start_spinner() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {msg}").expect("the template is valid");
    show(ProgressBar::new_spinner().with_style(style))
}

fn show(line: ProgressBar) -> ProgressBar {
    let line = line.with_finish(ProgressFinish::AndClear);
    line.reset_eta();
    if messages::is_json() {
        line.set_draw_target(indicatif::ProgressDrawTarget::hidden());
    }
    if !line.is_hidden() {
        line.enable_steady_tick(Duration::from_millis(200));
    }
    *SHOWN.lock().unwrap_or_else(PoisonError::into_inner) = Some(line.clone());
    line
}
