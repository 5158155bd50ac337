//! The standings and the crosstable.

use std::collections::HashMap;

use arena_scoring::Score;

use super::{Column, Format, Grid, WIDTH, count, json, paragraph};
use crate::{Line, Summary};

/// The ranked table. As JSON, the whole summary.
pub fn standings(summary: &Summary, format: Format) -> String {
    match format {
        Format::Json => json(summary),
        Format::Csv => exact_grid(summary).render(format),
        Format::Table | Format::Markdown => {
            paragraph(&caption(summary), format) + &rounded_grid(summary).render(format)
        }
    }
}

fn caption(summary: &Summary) -> String {
    let Summary { title, unit, seed, .. } = summary;
    let measure = match summary.score {
        Score::Payoff => format!("mean payoff per {unit}"),
        Score::Neau => "mean points per match (Dr. Neau)".to_owned(),
    };
    let matches = count(summary.matches, "match", "matches");
    let extent = if summary.complete {
        format!("{matches} in {}", count(summary.cycles.into(), "cycle", "cycles"))
    } else {
        format!("unfinished: {matches} of {}", count(summary.scheduled, "", "").trim_end())
    };
    format!("{title}: {measure}; {extent}; seed {seed}")
}

fn exact_grid(summary: &Summary) -> Grid {
    let figures = ["score", "low", "high", "matches", "wins", "faults", "repairs", "disqualified"];
    let mut columns = vec![Column::figures("rank"), Column::text("bot")];
    columns.extend(figures.map(Column::figures));
    let row = |line: &Line| {
        let mut row = vec![line.rank.to_string(), line.bot.clone()];
        row.extend([line.score, line.low, line.high].map(exact));
        row.extend([line.matches, line.wins, line.faults, line.repairs].map(|n| n.to_string()));
        row.push(line.disqualified.to_string());
        row
    };
    Grid { columns, rows: summary.standings.iter().map(row).collect() }
}

fn rounded_grid(summary: &Summary) -> Grid {
    let decimals = decimals(summary.standings.iter().filter_map(|line| line.score), 4);
    let has_repairs = summary.standings.iter().any(|line| line.repairs > 0);
    let mut columns = vec![Column::figures("#"), Column::text("Bot")];
    columns.extend(["Score", "95% ±", "Matches", "Wins", "Faults"].map(Column::figures));
    columns.extend(has_repairs.then(|| Column::figures("Repairs")));
    let row = |line: &Line| {
        let margin = line.high.zip(line.low).map(|(high, low)| (high - low) / 2.0);
        let (rank, bot) = if line.disqualified {
            ("-".to_owned(), format!("{} (disqualified)", line.bot))
        } else {
            (line.rank.to_string(), line.bot.clone())
        };
        let mut row = vec![rank, bot, rounded(line.score, decimals), rounded(margin, decimals)];
        row.extend([line.matches, line.wins, line.faults].map(|number| number.to_string()));
        row.extend(has_repairs.then(|| line.repairs.to_string()));
        row
    };
    Grid { columns, rows: summary.standings.iter().map(row).collect() }
}

/// Each bot's score (a row) against each opponent (a column), in the order of the standings. For a
/// terminal the columns come in blocks that fit. JSON has the same figures in its `pairs`.
pub fn crosstable(summary: &Summary, format: Format) -> String {
    const WIDEST_LABEL: usize = 24;
    let bots: Vec<&str> =
        summary.standings.iter().filter(|line| !line.disqualified).map(|line| &*line.bot).collect();
    let scores: HashMap<(&str, &str), f64> = (summary.pairs.iter())
        .filter_map(|pair| Some(((&*pair.bot, &*pair.opponent), pair.score?)))
        .collect();
    let score = |bot, opponent| scores.get(&(bot, opponent)).copied();
    if format == Format::Csv {
        let opponents = bots.iter().map(|&opponent| Column::figures(opponent));
        let row = |&bot| {
            let scores = bots.iter().map(|opponent| exact(score(bot, opponent)));
            [bot.to_owned()].into_iter().chain(scores).collect()
        };
        let columns = [Column::text("bot")].into_iter().chain(opponents).collect();
        return Grid { columns, rows: bots.iter().map(row).collect() }.render(format);
    }
    if scores.is_empty() {
        return paragraph("No crosstable: there are no two-player matches.", format);
    }
    let decimals = decimals(scores.values().copied(), 3);
    let cell_width = scores.values().map(|&score| rounded(Some(score), decimals).len()).max();
    let label_width = bots.iter().map(|bot| bot.chars().count().min(WIDEST_LABEL)).max();
    let fitting = (WIDTH - label_width.unwrap_or(0) - 9) / (cell_width.unwrap_or(0) + 3);
    let block_size = if format == Format::Table { fitting.max(1) } else { bots.len() };
    let numbered: Vec<(usize, &str)> = (1..).zip(bots.iter().copied()).collect();
    let blocks = numbered.chunks(block_size).map(|block| {
        let mut columns = vec![Column::figures("#"), Column::text("Bot")];
        columns.extend(block.iter().map(|(number, _)| Column::figures(number.to_string())));
        let row = |&(number, bot): &(usize, _)| {
            let scores = block.iter().map(|(_, opponent)| rounded(score(bot, opponent), decimals));
            [number.to_string(), bot.to_owned()].into_iter().chain(scores).collect()
        };
        Grid { columns, rows: numbered.iter().map(row).collect() }.render(format)
    });
    paragraph("Each row's score against the bot with the column's number", format)
        + &blocks.collect::<Vec<_>>().join("\n")
}

/// The decimals that show the largest of `values` with `digits` digits.
fn decimals(values: impl Iterator<Item = f64>, digits: i32) -> usize {
    let largest = values.map(f64::abs).reduce(f64::max).filter(|&largest| largest > 0.0);
    // Scores down to 0.01 are laid out like those from 1 to 10.
    let magnitude = match largest.map_or(0, |largest| largest.log10().floor() as i32) {
        small @ ..-2 => small + 2,
        other => other.max(0),
    };
    (digits - 1 - magnitude).clamp(0, 9) as usize
}

fn rounded(value: Option<f64>, decimals: usize) -> String {
    value.map_or_else(|| "-".to_owned(), |value| format!("{value:.decimals$}"))
}

fn exact(value: Option<f64>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
