//! Prints results as a table, JSON, CSV or Markdown. Whatever bots and users wrote stays text.

mod analysis;
mod caption;
mod columns;
mod figures;
mod grid;
mod standings;
mod worst;

pub use caption::{headline, measure};
pub use figures::{blank_or, decimals, rounded};
pub use grid::{Column, Grid};
pub use standings::{crosstable, standings};
use textwrap::{Options, WordSplitter};
pub use worst::worst_matches;

/// The width of a terminal that everything must fit.
pub const WIDTH: usize = 80;

/// How results are printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// For a terminal.
    #[default]
    Table,
    /// For programs.
    Json,
    /// For spreadsheets.
    Csv,
    /// For documents.
    Markdown,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 4] = [Self::Table, Self::Json, Self::Csv, Self::Markdown];

    /// The word that users type.
    pub fn name(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::Json => "json",
            Self::Csv => "csv",
            Self::Markdown => "markdown",
        }
    }
}

/// One line of text, with whatever could steer a terminal written as an escape.
pub fn printable(text: &str) -> String {
    let reorders_text = |c| matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || reorders_text(c) {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}

/// A paragraph for a terminal or for Markdown.
pub fn paragraph(text: &str, format: Format) -> String {
    match format {
        Format::Markdown => format!("{}\n\n", markdown(text)),
        _ => {
            let whole_words = Options::new(WIDTH).word_splitter(WordSplitter::NoHyphenation);
            format!("{}\n", textwrap::fill(&printable(text), whole_words))
        }
    }
}

/// Indented JSON that ends its line.
pub fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("results have only string keys") + "\n"
}

/// A count with its thousands separated, and its noun in the right number.
pub fn count(number: u64, one: &str, many: &str) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    format!("{} {}", groups.collect::<Vec<_>>().join(","), if number == 1 { one } else { many })
}

fn markdown(text: &str) -> String {
    let mut safe = String::new();
    for c in printable(text).chars() {
        match c {
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '&' => safe.push_str("&amp;"),
            '\\' | '|' | '*' | '_' | '`' | '[' | ']' | '~' | '$' => safe.extend(['\\', c]),
            _ => safe.push(c),
        }
    }
    safe
}
