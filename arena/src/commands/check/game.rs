//! What `arena check` prints of a game.

use arena_engine::{GameCheck, GameFinding};
use arena_results::render::{self, Column, Format, Grid, count, paragraph};
use serde_json::json;

use crate::output;

pub(super) struct GameReport<'a> {
    pub(super) title: &'a str,
    pub(super) findings: Vec<GameFinding>,
}

/// Its name in JSON and CSV, and what a game does that passes it.
fn describe(check: GameCheck) -> (&'static str, &'static str) {
    match check {
        GameCheck::Ends => ("ends", "ends, within its steps and payoffs"),
        GameCheck::Repeats => ("repeats", "repeats under a seed"),
        GameCheck::Copies => ("copies", "copies independently"),
        GameCheck::KeepsItsFacts => ("facts", "keeps its declared facts"),
    }
}

fn result(finding: &GameFinding) -> &'static str {
    if finding.failure.is_some() { "failed" } else { "passed" }
}

impl GameReport<'_> {
    pub(super) fn has_passed(&self) -> bool {
        self.findings.iter().all(|finding| finding.failure.is_none())
    }

    pub(super) fn render(&self, format: Format) -> String {
        let findings = self.findings.iter();
        match format {
            Format::Json => {
                let checks = findings.map(|it| {
                    json!({
                        "check": describe(it.check).0, "result": result(it), "matches": it.matches,
                        "failure": it.failure, "output": it.output,
                    })
                });
                let checks = Vec::from_iter(checks);
                render::json(
                    &json!({ "game": self.title, "passed": self.has_passed(), "checks": checks }),
                )
            }
            Format::Csv => {
                let row = |it: &GameFinding| {
                    vec![
                        describe(it.check).0.into(),
                        result(it).into(),
                        it.failure.clone().unwrap_or_default(),
                    ]
                };
                let columns = ["check", "result", "failure"].map(Column::text).into();
                Grid { columns, rows: findings.map(row).collect() }.render(format)
            }
            Format::Table | Format::Markdown | Format::Latex => {
                let rows = findings.map(|it| vec![describe(it.check).1.into(), result(it).into()]);
                let columns = vec![Column::text("The game"), Column::text("Result")];
                let table = Grid { columns, rows: rows.collect() }.render(format);
                format!("{table}\n{}", self.conclusion(format))
            }
        }
    }

    fn conclusion(&self, format: Format) -> String {
        let Some(GameFinding { matches, failure, output, .. }) = self.findings.last() else {
            return String::new();
        };
        let Some(failure) = failure else {
            let matches = count(*matches as u64, "random match", "random matches");
            return paragraph(&format!("{} passed, in {matches}.", self.title), format);
        };
        let printed = output::quotation(output)
            .map(|lines| format!("\nThe last that it printed:\n{lines}\n"));
        paragraph(&format!("{} failed: {failure}", self.title), format)
            + &printed.unwrap_or_default()
    }
}
