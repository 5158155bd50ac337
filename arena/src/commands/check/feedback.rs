//! What `arena check --entries` writes for each entrant, and prints for the organiser.

use std::path::Path;

use arena_engine::files::OutputFolder;
use arena_engine::{EntryCheck, Result};
use arena_results::grades::main_file_sentence;
use arena_results::render::{self, Column, Format, Grid, count, paragraph, printable};
use serde_json::json;

use super::report::CheckReport;
use crate::output;

/// One entrant's part.
pub(super) struct Feedback {
    bot: String,
    main_file: Option<(String, bool)>,
    rejection: Option<(String, String)>,
    report: CheckReport,
}

impl From<EntryCheck> for Feedback {
    fn from(EntryCheck { bot, main_file, rejection, findings }: EntryCheck) -> Self {
        Self { bot, main_file, rejection, report: CheckReport::new(findings) }
    }
}

impl Feedback {
    /// A word, and what is wrong.
    fn result(&self) -> (&'static str, Option<String>) {
        match (&self.rejection, self.report.first_problem()) {
            (Some((reason, _)), _) => ("rejected", Some(reason.clone())),
            (None, _) if self.report.has_passed() => ("passed", None),
            (None, problem) => ("failed", problem),
        }
    }

    /// `flags` are those with which its author can play a match again.
    fn letter(&self, flags: &[String]) -> String {
        let ran = self.main_file.iter().map(|(file, is_starter)| {
            paragraph(&main_file_sentence(file, *is_starter), Format::Table) + "\n"
        });
        let heading =
            format!("Feedback for {}\n\n{}", printable(&self.bot), String::from_iter(ran));
        let quoted = |title, printed: &str| {
            output::quotation(printed).map(|lines| format!("\n{title}:\n{lines}\n"))
        };
        let (body, printed) = match &self.rejection {
            Some((reason, printed)) => {
                let body = paragraph(
                    &format!("The entry is rejected, and does not play: {reason}"),
                    Format::Table,
                );
                (body, quoted("The last that was printed", printed))
            }
            None => (
                self.report.render(Format::Table, flags),
                quoted(
                    "The last that it printed in a match without a fault",
                    self.report.printed(),
                ),
            ),
        };
        heading + &body + &printed.unwrap_or_default()
    }
}

/// Writes `LABEL.txt` for each.
pub(super) fn write(all: &[Feedback], folder: &Path, flags: &[String]) -> Result<()> {
    let names = arena_portable::paths::file_names(all.iter().map(|it| &*it.bot), "txt");
    let name = |it: &Feedback| names[&*it.bot].clone();
    // A letter without a seal may hold a teacher's remarks.
    let out = OutputFolder::claim(folder, all.iter().map(name))?;
    all.iter().try_for_each(|feedback| out.write(&name(feedback), &feedback.letter(flags)))?;
    output::note(format_args!(
        "Wrote {} in {}",
        count(all.len() as u64, "file", "files"),
        output::quoted(folder)
    ));
    Ok(())
}

pub(super) fn summary(all: &[Feedback], format: Format) -> String {
    if format == Format::Json {
        let entry = |it: &Feedback| json!({ "bot": it.bot, "result": it.result().0, "detail": it.result().1, "file": it.main_file.as_ref().map(|it| &it.0) });
        let has_passed = all.iter().all(|it| it.result().1.is_none());
        return render::json(
            &json!({ "passed": has_passed, "entries": Vec::from_iter(all.iter().map(entry)) }),
        );
    }
    let row = |it: &Feedback| {
        vec![it.bot.clone(), it.result().0.to_owned(), it.result().1.unwrap_or_default()]
    };
    if format != Format::Table {
        return Grid {
            columns: ["Bot", "Result", "Detail"].map(Column::text).into(),
            rows: all.iter().map(row).collect(),
        }
        .render(format);
    }
    let problems = all.iter().filter_map(|it| {
        Some(
            output::wrap(&printable(&format!(
                "{} ({}): {}",
                it.bot,
                it.result().0,
                it.result().1?
            ))) + "\n",
        )
    });
    let counts = ["passed", "failed", "rejected"]
        .map(|word| format!("{} {word}", all.iter().filter(|it| it.result().0 == word).count()));
    String::from_iter(problems)
        + &format!("Of {}: {}.\n", count(all.len() as u64, "entry", "entries"), counts.join(", "))
}
