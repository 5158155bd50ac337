//! How the bots play.

use super::columns::Columns;
use super::{Format, blank_or, count, decimals, paragraph, rounded};
use crate::{Line, StyleLine, Styles};

/// With more lines for the pairs, those are left to JSON.
const MOST_PAIRS: usize = 132;

pub(super) fn sections(styles: &Styles, format: Format) -> String {
    if styles.counters.is_empty() {
        return format!(
            "\n{}",
            paragraph(
                "No stats: this game counts nothing, or no match was played to its end.",
                format
            )
        );
    }
    let table = |title: &str, lines: &[StyleLine]| {
        let mut columns = Columns::of(lines);
        columns.text("Bot", |line| &line.bot);
        if columns.any(|line| line.opponent.is_some()) {
            columns.text("Against", |line| blank_or(line.opponent.as_ref()));
        }
        for name in &styles.counters {
            let decimals = decimals(lines.iter().filter_map(|line| line.mean(name)), 4);
            columns.figures(&name.replace('_', " "), |line| rounded(line.mean(name), decimals));
        }
        format!("\n{}{}", paragraph(title, format), columns.grid.render(format))
    };
    let matches = count(styles.matches, "match", "matches");
    table(&format!("How each bot plays, in {matches} without a fault"), &styles.bots)
        + &match styles.pairs.len() {
            // Two bots' lines would say the same again.
            ..=2 => String::new(),
            3..=MOST_PAIRS => table("And against each opponent", &styles.pairs),
            _ => paragraph("--format json has these for each pairing too.", format),
        }
}

/// Adds each bot's figures to the CSV of the standings.
pub(super) fn add_columns(columns: &mut Columns<'_, Line>, styles: &Styles) {
    for name in &styles.counters {
        let own = |line: &Line| styles.bots.iter().find(|own| own.bot == line.bot)?.mean(name);
        columns.figures(name, |line| blank_or(own(line)));
    }
}
