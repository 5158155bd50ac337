//! Prints what `arena check` found.

use std::fmt::Write;
use std::time::Duration;

use arena_engine::{CheckResult, Costs, Finding};
use arena_results::render::{self, Column, Format, Grid, count, printable, shell_word};
use serde_json::{Value, json};

use crate::output::wrap;

/// The lines of a bot's output that are shown with its fault.
const SHOWN_LINES: usize = 12;

const LATE_FAULT: &str = "  The fault came only after other matches in the same process. Does the \
    bot keep a global, or a pointer into an earlier match's state?";

pub(super) struct CheckReport {
    /// Each bot's together.
    findings: Vec<Finding>,
}

impl CheckReport {
    pub(super) fn new(mut findings: Vec<Finding>) -> Self {
        findings.sort_by(|a, b| a.bot.cmp(&b.bot));
        Self { findings }
    }

    pub(super) fn has_passed(&self) -> bool {
        self.bots().all(has_passed)
    }

    pub(super) fn first_problem(&self) -> Option<String> {
        self.findings.iter().find_map(problem)
    }

    /// The end of what a bot printed in a match without a fault.
    pub(super) fn printed(&self) -> &str {
        self.findings
            .iter()
            .map(|it| it.printed.as_str())
            .find(|it| !it.is_empty())
            .unwrap_or_default()
    }

    /// `flags` are what `arena play` needs beside a finding's own arguments.
    pub(super) fn render(&self, format: Format, flags: &[String]) -> String {
        match format {
            Format::Json => {
                let checks = Vec::from_iter(self.findings.iter().map(|each| json(each, flags)));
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
        && played(findings).all(|own| matches!(own.result, CheckResult::Passed))
}

fn played(findings: &[Finding]) -> impl Iterator<Item = &Finding> {
    findings.iter().filter(|finding| !matches!(finding.result, CheckResult::Refused(_)))
}

/// All that there is to say of one bot.
fn describe(findings: &[Finding], format: Format, flags: &[String]) -> String {
    let played = Vec::from_iter(played(findings));
    let games = played.chunk_by(|a, b| game_name(a) == game_name(b));
    let rows = games.map(|cases| row([game_name(cases[0])], cases));
    let mut text =
        if played.is_empty() { String::new() } else { grid(&["Game"], rows).render(format) };
    let mut say = |line: &str| writeln!(text, "{line}").expect("memory takes any write");
    let mut told = Vec::new();
    for finding in findings {
        let Some(problem) = problem(finding).filter(|problem| !told.contains(problem)) else {
            continue;
        };
        say("");
        say(&wrap(&printable(&format!("{}: {problem}", finding.game))));
        if let CheckResult::Fault { output, .. } = &finding.result {
            let lines: Vec<_> = output.trim().lines().collect();
            let last = &lines[lines.len().saturating_sub(SHOWN_LINES)..];
            last.iter().for_each(|line| say(&format!("  | {}", printable(line))));
            say(&play_command(finding, flags)
                .map_or_else(|| wrap(LATE_FAULT), |it| format!("  {}", printable(&it))));
        }
        told.push(problem);
    }
    let (bot, sum) = (printable(&findings[0].bot), |of: fn(&Costs) -> u64| {
        findings.iter().map(|own| of(&own.costs)).sum()
    });
    say("");
    if let repairs @ 1.. = sum(|costs| costs.repairs) {
        say(&format!(
            "{bot} had {} repaired.",
            count(repairs, "amount out of range", "amounts out of range")
        ));
    }
    if let most @ 1.. = findings.iter().map(|own| own.costs.fuel.most).max().unwrap_or_default() {
        let mean = sum(|costs| costs.fuel.total) as f64 / sum(|costs| costs.fuel.moves) as f64;
        let [mean, most] = [mean, most as f64].map(Some).map(render::fuel);
        say(&format!("A move used {mean} fuel on average, and {most} at most."));
    }
    say(&wrap(&if has_passed(findings) {
        let matches = count(sum(|costs| costs.matches), "match", "matches");
        if findings.iter().any(|finding| finding.is_clocked) {
            format!(
                "{bot} passed: no fault in {matches}. It thinks by the clock, so it was not checked for determinism."
            )
        } else if findings.iter().any(|finding| finding.is_unrepeatable) {
            format!(
                "{bot} passed: no fault in {matches}. It says that it is not repeatable, so it was not checked for determinism."
            )
        } else {
            format!("{bot} passed: no fault in {matches}, and deterministic.")
        }
    } else if played.is_empty() {
        format!("{bot} failed: it refused every game.")
    } else {
        format!("{bot} failed.")
    }));
    text
}

fn grid(subjects: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Grid {
    let texts = subjects.iter().copied().chain(["Result"]).map(Column::text);
    let figures = ["Matches", "Mean move", "Slowest", "Start", "Memory"].map(Column::figures);
    Grid { columns: texts.chain(figures).collect(), rows: rows.collect() }
}

/// The first failure among `cases`, which must not be empty, and their costs together.
fn row<const N: usize>(subject: [&str; N], cases: &[&Finding]) -> Vec<String> {
    let failure = cases.iter().find(|case| !matches!(case.result, CheckResult::Passed));
    let result = name(&failure.unwrap_or(&cases[0]).result);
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

/// The command that shows the match with the fault, if one can.
fn play_command(finding: &Finding, flags: &[String]) -> Option<String> {
    let CheckResult::Fault { replay: Some((cycle, bots)), .. } = &finding.result else {
        return None;
    };
    let cycle = ["--cycle".to_owned(), cycle.to_string()];
    let words = [&finding.game].into_iter().chain(bots).chain(&cycle).chain(flags);
    Some(format!("arena play {}", Vec::from_iter(words.map(|word| shell_word(word))).join(" ")))
}

fn name(result: &CheckResult) -> &'static str {
    match result {
        CheckResult::Passed => "ok",
        CheckResult::Refused(_) => "refused",
        CheckResult::Fault { fault, .. } => fault.kind.name(),
        CheckResult::NotDeterministic => "varies",
        CheckResult::KeepsState => "stateful",
    }
}

fn game_name(finding: &Finding) -> &str {
    finding.game.split(':').next().unwrap_or_default()
}

fn problem(finding: &Finding) -> Option<String> {
    Some(match &finding.result {
        CheckResult::Passed => return None,
        CheckResult::Refused(reason) => format!("refused: {reason}"),
        CheckResult::Fault { fault, .. } => fault.to_string(),
        CheckResult::NotDeterministic => "it is not deterministic: it played the same match \
            differently in another process. Take all chance from the seed, and none from a clock, \
            or else declare that the bot is not repeatable"
            .to_owned(),
        CheckResult::KeepsState => {
            "it cannot be trusted: it keeps state outside its player, as in a global, and played \
            otherwise after other matches, or beside a copy, in the same process"
                .to_owned()
        }
    })
}

fn json(finding: &Finding, flags: &[String]) -> Value {
    let Finding { bot, game, costs, result, is_clocked, is_unrepeatable, .. } = finding;
    let output = if let CheckResult::Fault { output, .. } = result { Some(output) } else { None };
    json!({
        "bot": bot, "game": game, "result": name(result), "detail": problem(finding),
        "output": output, "replay": play_command(finding, flags), "matches": costs.matches,
        "moves": costs.moves, "repairs": costs.repairs, "clocked": is_clocked,
        "repeatable": !is_unrepeatable,
        "mean_move_seconds": costs.mean_move().as_secs_f64(),
        "slowest_move_seconds": costs.slowest_move.as_secs_f64(),
        "most_move_fuel": (costs.fuel.moves > 0).then_some(costs.fuel.most),
        "startup_seconds": costs.startup.as_secs_f64(), "memory_bytes": costs.memory,
    })
}
