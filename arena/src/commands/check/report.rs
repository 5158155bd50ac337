//! Prints what `arena check` found.

use std::fmt::Write;
use std::time::Duration;

use arena_results::render::{Column, Format, Grid, count, printable};
use serde_json::{Value, json};

use super::trial::{Costs, Finding, Outcome};
use crate::output;

/// The lines of a bot's output that are shown with its fault.
const SHOWN_LINES: usize = 12;

pub(super) struct Report {
    /// Each bot's together.
    findings: Vec<Finding>,
}

impl Report {
    pub(super) fn new(mut findings: Vec<Finding>) -> Self {
        findings.sort_by(|a, b| a.bot.cmp(&b.bot));
        Self { findings }
    }

    pub(super) fn has_passed(&self) -> bool {
        self.bots().all(has_passed)
    }

    /// `flags` are what `arena play` needs beside a finding's own arguments.
    pub(super) fn render(&self, format: Format, flags: &[String]) -> String {
        match format {
            Format::Json => {
                let checks = Vec::from_iter(self.findings.iter().map(|each| each.json(flags)));
                format!("{:#}\n", json!({ "passed": self.has_passed(), "checks": checks }))
            }
            Format::Csv => grid(self.findings.iter(), true).render(format),
            _ => Vec::from_iter(self.bots().map(|own| describe(own, format, flags))).join("\n"),
        }
    }

    fn bots(&self) -> impl Iterator<Item = &[Finding]> {
        self.findings.chunk_by(|a, b| a.bot == b.bot)
    }
}

/// A bot may refuse some settings, but not all.
fn has_passed(findings: &[Finding]) -> bool {
    played(findings).count() > 0
        && played(findings).all(|own| matches!(own.outcome, Outcome::Passed))
}

fn played(findings: &[Finding]) -> impl Iterator<Item = &Finding> {
    findings.iter().filter(|finding| !matches!(finding.outcome, Outcome::Refused(_)))
}

/// All that there is to say of one bot.
fn describe(findings: &[Finding], format: Format, flags: &[String]) -> String {
    let mut text = match played(findings).next() {
        Some(_) => grid(played(findings), false).render(format),
        None => String::new(),
    };
    let mut say =
        |line: &str| writeln!(text, "{}", printable(line)).expect("memory takes any write");
    let mut told = Vec::new();
    for finding in findings {
        let Some(problem) = finding.problem().filter(|problem| !told.contains(problem)) else {
            continue;
        };
        say("");
        say(&format!("{}: {problem}", finding.game));
        if let Outcome::Fault { output, play, .. } = &finding.outcome {
            let lines: Vec<_> = output.trim().lines().collect();
            let last = &lines[lines.len().saturating_sub(SHOWN_LINES)..];
            last.iter().for_each(|line| say(&format!("  | {line}")));
            say(&format!("  {}", play_command(play, flags)));
        }
        told.push(problem);
    }
    let (bot, sum) =
        (&findings[0].bot, |of: fn(&Costs) -> u64| findings.iter().map(|own| of(&own.costs)).sum());
    say("");
    if let repairs @ 1.. = sum(|costs| costs.repairs) {
        say(&format!(
            "{bot} had {} repaired.",
            count(repairs, "amount out of range", "amounts out of range")
        ));
    }
    say(&if has_passed(findings) {
        let matches = count(sum(|costs| costs.matches), "match", "matches");
        format!("{bot} passed: no fault in {matches}, deterministic, and free of state.")
    } else if played(findings).count() == 0 {
        format!("{bot} failed: it refused every game.")
    } else {
        format!("{bot} failed.")
    });
    text
}

fn grid<'a>(findings: impl Iterator<Item = &'a Finding>, names_bots: bool) -> Grid {
    let figures = ["Mean move", "Slowest", "Start", "Memory"].map(Column::figures);
    let texts = ["Bot", "Game", "Result"].map(Column::text);
    let skipped = usize::from(!names_bots);
    let rows = findings.map(|Finding { bot, game, costs, outcome }| {
        let [mean, slowest, start] =
            [costs.mean_move(), costs.slowest_move, costs.startup].map(time);
        let memory = format!("{:.1} MiB", costs.memory as f64 / f64::from(1 << 20));
        let row = [bot.clone(), game.clone(), outcome.name().into(), mean, slowest, start, memory];
        row[skipped..].to_vec()
    });
    Grid { columns: texts.into_iter().skip(skipped).chain(figures).collect(), rows: rows.collect() }
}

fn time(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ 1.0.. => format!("{seconds:.1} s"),
        seconds @ 1e-3.. => format!("{:.1} ms", seconds * 1e3),
        seconds => format!("{:.0} µs", seconds * 1e6),
    }
}

fn play_command(own: &[String], flags: &[String]) -> String {
    let words = Vec::from_iter(own.iter().chain(flags).map(|word| output::shell_word(word)));
    format!("arena play {}", words.join(" "))
}

impl Costs {
    fn mean_move(&self) -> Duration {
        self.thinking.div_f64(self.moves.max(1) as f64)
    }
}

impl Outcome {
    fn name(&self) -> &'static str {
        match self {
            Self::Passed => "ok",
            Self::Refused(_) => "refused",
            Self::Fault { fault, .. } => fault.kind.name(),
            Self::NotDeterministic => "varies",
            Self::KeepsState => "stateful",
        }
    }
}

impl Finding {
    fn problem(&self) -> Option<String> {
        Some(match &self.outcome {
            Outcome::Passed => return None,
            Outcome::Refused(reason) => format!("refused: {reason}"),
            Outcome::Fault { fault, .. } => fault.to_string(),
            Outcome::NotDeterministic => "it is not deterministic: it played the same match \
                otherwise in another process. Take all chance from the seed, and none from a clock"
                .to_owned(),
            Outcome::KeepsState => "it keeps state between matches: it played a match otherwise \
                after others in the same process"
                .to_owned(),
        })
    }

    fn json(&self, flags: &[String]) -> Value {
        let Self { bot, game, costs, outcome } = self;
        let (output, play) = match outcome {
            Outcome::Fault { output, play, .. } => (Some(output), Some(play_command(play, flags))),
            _ => (None, None),
        };
        json!({
            "bot": bot, "game": game, "result": outcome.name(), "detail": self.problem(),
            "output": output, "replay": play, "matches": costs.matches, "moves": costs.moves,
            "repairs": costs.repairs, "mean_move_seconds": costs.mean_move().as_secs_f64(),
            "slowest_move_seconds": costs.slowest_move.as_secs_f64(),
            "startup_seconds": costs.startup.as_secs_f64(), "memory_bytes": costs.memory,
        })
    }
}
