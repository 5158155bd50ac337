//! The list of one bot's matches.

use arena_scoring::Score;

use super::columns::Columns;
use super::{Format, blank_or, count, decimals, json, paragraph, rounded};
use crate::WorstMatches;

/// A bot's worst matches, with their ids.
pub fn worst_matches(worst: &WorstMatches, format: Format) -> String {
    let mut columns = Columns::of(&worst.matches);
    match format {
        Format::Json => json(worst),
        Format::Csv => {
            columns.figures("id", |line| line.id);
            columns.figures("score", |line| blank_or(line.score));
            columns.figures("place", |line| line.place);
            columns.figures("seat", |line| line.seat);
            columns.text("opponents", |line| line.opponents.join(" vs "));
            columns.text("fault", |line| blank_or(line.fault.as_ref()));
            columns.grid.render(format)
        }
        Format::Table | Format::Markdown | Format::Latex => {
            let scores = worst.matches.iter().filter_map(|line| line.score);
            let (heading, digits) =
                if worst.score == Score::Elo { ("Points", 3) } else { ("Score", 4) };
            let decimals = decimals(scores, digits);
            columns.figures("Match", |line| line.id);
            columns.figures(heading, |line| rounded(line.score, decimals));
            columns.figures("Place", |line| line.place);
            if columns.any(|line| line.side.is_some()) {
                columns.text("As", |line| blank_or(line.side.as_ref()));
            }
            columns.text("Against", |line| line.opponents.join(", "));
            if columns.any(|line| line.fault.is_some()) {
                columns.text("Fault", |line| blank_or(line.fault.as_ref()));
            }
            let (listed, total) = (worst.matches.len(), count(worst.total, "match", "matches"));
            paragraph(&format!("{}: {listed} of {total}, worst first", worst.bot), format)
                + &columns.grid.render(format)
        }
    }
}
