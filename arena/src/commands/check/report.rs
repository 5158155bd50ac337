//! Prints what `arena check` found.

use std::fmt::Write;
use std::time::Duration;

use arena_results::render::{self, Column, Format, Grid, count, printable};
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
                render::json(&json!({ "passed": self.has_passed(), "checks": checks }))
            }
            Format::Csv => {
                let rows = self.findings.iter().map(|own| row([&own.bot, &own.game], &[own]));
                grid(&["Bot", "Game"], rows).render(format)
            }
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
    let played = Vec::from_iter(played(findings));
    let games = played.chunk_by(|a, b| a.game_name() == b.game_name());
    let rows = games.map(|cases| row([cases[0].game_name()], cases));
    let mut text =
        if played.is_empty() { String::new() } else { grid(&["Game"], rows).render(format) };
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
            say(&match play {
                Some(play) => format!("  {}", play_command(play, flags)),
                None => "  That came only after other matches in the same process.".to_owned(),
            });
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
    } else if played.is_empty() {
        format!("{bot} failed: it refused every game.")
    } else {
        format!("{bot} failed.")
    });
    text
}

fn grid(subjects: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Grid {
    let texts = subjects.iter().copied().chain(["Result"]).map(Column::text);
    let figures = ["Matches", "Mean move", "Slowest", "Start", "Memory"].map(Column::figures);
    Grid { columns: texts.chain(figures).collect(), rows: rows.collect() }
}

/// The first failure among `cases`, which must not be empty, and their costs together.
fn row<const N: usize>(subject: [&str; N], cases: &[&Finding]) -> Vec<String> {
    let failure = cases.iter().find(|case| !matches!(case.outcome, Outcome::Passed));
    let result = failure.unwrap_or(&cases[0]).outcome.name();
    let costs = cases.iter().fold(Costs::default(), |sum, case| sum.with(&case.costs));
    let times = [costs.mean_move(), costs.slowest_move, costs.startup].map(time);
    let memory = format!("{:.1} MiB", costs.memory as f64 / f64::from(1 << 20));
    let texts = subject.into_iter().chain([result]).map(str::to_owned);
    texts.chain([costs.matches.to_string()]).chain(times).chain([memory]).collect()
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
    fn with(self, other: &Self) -> Self {
        Self {
            matches: self.matches + other.matches,
            moves: self.moves + other.moves,
            thinking: self.thinking + other.thinking,
            slowest_move: self.slowest_move.max(other.slowest_move),
            startup: self.startup.max(other.startup),
            memory: self.memory.max(other.memory),
            repairs: self.repairs + other.repairs,
        }
    }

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
    fn game_name(&self) -> &str {
        self.game.split(':').next().unwrap_or_default()
    }

    fn problem(&self) -> Option<String> {
        Some(match &self.outcome {
            Outcome::Passed => return None,
            Outcome::Refused(reason) => format!("refused: {reason}"),
            Outcome::Fault { fault, .. } => fault.to_string(),
            Outcome::NotDeterministic => "it is not deterministic: it played the same match \
                otherwise in another process. Take all chance from the seed, and none from a clock"
                .to_owned(),
            Outcome::KeepsState => "it keeps state outside its player, as in a global: it played \
                otherwise after other matches, or beside a copy, in the same process"
                .to_owned(),
        })
    }

    fn json(&self, flags: &[String]) -> Value {
        let Self { bot, game, costs, outcome } = self;
        let (output, play) = match outcome {
            Outcome::Fault { output, play, .. } => {
                (Some(output), play.as_ref().map(|play| play_command(play, flags)))
            }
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
