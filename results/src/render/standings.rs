//! The standings and the crosstable.

use std::collections::HashMap;

use arena_scoring::{Bound, Score};

use super::caption::{caption, notes};
use super::columns::Columns;
use super::text::list_item;
use super::{Column, Format, Grid, WIDTH, analysis, blank_or, decimals, json, paragraph, rounded};
use super::{SPENT, cost_cells, costs, rounds, styles};
use crate::{GauntletRole, Line, Rejection, Summary};

/// More would not fit a terminal. JSON and CSV have them all.
const MOST_SIDES_SHOWN: usize = 2;

/// The ranked table, and any analyses. As JSON, the whole summary.
pub fn standings(summary: &Summary, format: Format) -> String {
    match format {
        Format::Json => json(summary),
        Format::Csv => exact_grid(summary).render(format),
        Format::Table | Format::Markdown | Format::Latex => {
            let paragraphs = |lines: Vec<String>| -> String {
                lines.iter().map(|line| paragraph(line, format)).collect()
            };
            let (table, notes) = (rounded_grid(summary).render(format), paragraphs(notes(summary)));
            let gap = if notes.is_empty() { "" } else { "\n" };
            paragraphs(caption(summary))
                + &rounds::sections(summary, format)
                + &table
                + &against(summary, format)
                + gap
                + &notes
                + &costs(SPENT, &summary.costs, format)
                + &rejections(summary, format)
                + &analysis::sections(&summary.analysis, format)
                + &summary
                    .stats
                    .as_ref()
                    .map(|stats| styles::sections(stats, format))
                    .unwrap_or_default()
        }
    }
}

fn rejections(summary: &Summary, format: Format) -> String {
    let line = |Rejection { bot, reason, earlier_version_plays, .. }: &Rejection| {
        let outcome = if *earlier_version_plays { " (an earlier version plays)" } else { "" };
        list_item(&format!("{bot}{outcome}: {reason}"), format)
    };
    let lines = String::from_iter(summary.rejections().iter().map(line));
    if lines.is_empty() {
        lines
    } else {
        format!("\n{}{lines}", paragraph("Rejected entries:", format))
    }
}

/// With two digits or three, in the unit that suits it.
fn time(seconds: Option<f64>) -> String {
    let Some(seconds) = seconds else { return "-".to_owned() };
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|unit| seconds >= unit.0).unwrap_or((1e-9, "ns"));
    format!("{:.*} {unit}", usize::from(seconds / size < 10.0), seconds / size)
}

/// An amount of fuel as `--fuel` takes it, to two or three digits.
pub fn fuel(amount: Option<f64>) -> String {
    let Some(amount) = amount else { return "-".to_owned() };
    let units = [(1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (size, unit) = units.into_iter().find(|unit| amount >= unit.0).unwrap_or((1.0, ""));
    format!("{:.*}{unit}", usize::from(size > 1.0 && amount / size < 10.0), amount / size)
}

fn side_names(summary: &Summary) -> impl Iterator<Item = (usize, &str)> {
    let sides = summary.standings.first().into_iter().flat_map(|line| &line.sides);
    sides.map(|side| side.side.as_str()).enumerate()
}

fn exact_grid(summary: &Summary) -> Grid {
    let mut columns = Columns::of(&summary.standings);
    columns.figures("rank", |line| blank_or(line.rank));
    columns.text("bot", |line| &line.bot);
    columns.figures("score", |line| blank_or(line.score));
    columns.figures("low", |line| blank_or(line.low));
    columns.figures("high", |line| blank_or(line.high));
    columns.figures("matches", |line| line.matches);
    columns.figures("wins", |line| line.wins);
    columns.figures("faults", |line| line.faults);
    columns.figures("repairs", |line| line.repairs);
    columns.figures("disqualified", |line| line.disqualified);
    columns.figures("exact", |line| line.exact);
    columns.figures("separated", |line| blank_or(line.lead.map(|lead| lead.separated)));
    if summary.ladder.is_some() {
        columns.figures("provisional", |line| blank_or(line.provisional));
    }
    if columns.any(|line| line.buchholz.is_some()) {
        columns.figures("buchholz", |line| blank_or(line.buchholz));
        columns.figures("sonneborn_berger", |line| blank_or(line.sonneborn_berger));
    }
    if columns.any(|line| line.bound.is_some()) {
        columns.figures("bound", |line| blank_or(line.bound.map(Bound::name)));
    }
    if columns.any(|line| line.group.is_some()) {
        columns.figures("group", |line| blank_or(line.group));
    }
    if columns.any(|line| line.exploitability.is_some()) {
        columns.figures("exploitability", |line| blank_or(line.exploitability));
    }
    for (index, side) in side_names(summary) {
        columns.figures(&format!("score as {side}"), |line| blank_or(side_score(line, index)));
    }
    if columns.any(|line| line.mean_move_seconds.is_some()) {
        columns.figures("mean_move_seconds", |line| blank_or(line.mean_move_seconds));
        columns.figures("longest_move_seconds", |line| blank_or(line.longest_move_seconds));
    }
    if columns.any(|line| line.mean_move_fuel.is_some()) {
        columns.figures("mean_move_fuel", |line| blank_or(line.mean_move_fuel));
        columns.figures("most_move_fuel", |line| blank_or(line.most_move_fuel));
    }
    if summary.rejected.is_some() {
        columns.figures("earlier_version", |line| summary.is_earlier_version(&line.bot));
    }
    if summary.is_gauntlet() {
        columns.text("role", |line| blank_or(line.role.map(GauntletRole::name)));
    }
    for Line { bot, .. } in summary.active(GauntletRole::Opponent) {
        columns.figures(&format!("score against {bot}"), |line| blank_or(line.score_against(bot)));
    }
    if let Some(shown) = summary.standings.iter().find_map(|line| line.displayed.as_ref()) {
        columns.figures(&shown.unit, |line| blank_or(line.displayed.as_ref().map(|it| it.figure)));
    }
    for (index, (name, _)) in cost_cells(&summary.costs, "").iter().enumerate() {
        let cell = |line: &Line| cost_cells(&summary.costs, &line.bot).swap_remove(index).1;
        columns.figures(&format!("spent {name}"), cell);
    }
    analysis::add_columns(&mut columns, &summary.analysis);
    summary.stats.iter().for_each(|stats| styles::add_columns(&mut columns, stats));
    columns.grid
}

/// Columns that would say nothing are left out, to leave room for the labels.
fn rounded_grid(summary: &Summary) -> Grid {
    let [score_decimals, decimals] = summary.standings_decimals();
    let score_heading = match (summary.pairing, summary.score) {
        (Some(_), _) => "Points",
        (None, Score::Elo) => "Elo",
        (None, _) => "Score",
    };
    let mut columns = Columns::of(summary.ranked());
    columns.figures("#", |line| if line.disqualified { "-".into() } else { blank_or(line.rank) });
    columns.text("Bot", |line| label(summary, line));
    columns.figures(score_heading, |line| {
        format!("{}{}", line.bound_sign(), rounded(line.score, score_decimals))
    });
    if columns.any(|line| line.buchholz.is_some()) {
        columns.figures("Buchholz", |line| rounded(line.buchholz, 1));
        columns.figures("SB", |line| rounded(line.sonneborn_berger, 2));
    }
    if summary.pairing.is_none() {
        columns.figures("95% ±", |line| {
            if line.exact { "exact".to_owned() } else { rounded(line.margin(), score_decimals) }
        });
    }
    if let Some(shown) = summary.standings.iter().find_map(|line| line.displayed.as_ref()) {
        columns
            .figures(&shown.unit, |line| rounded(line.displayed.as_ref().map(|it| it.figure), 0));
    }
    if columns.any(|line| line.lead.is_some()) {
        columns.figures("Lead", |line| match line.lead {
            Some(lead) if lead.separated => "clear",
            Some(lead) if lead.high == 0.0 => "tie",
            Some(_) => "open",
            None => "",
        });
    }
    if columns.any(|line| line.group.is_some()) {
        columns.figures("Group", |line| blank_or(line.group));
    }
    let shows_sides = summary.pairing.is_none() && side_names(summary).count() <= MOST_SIDES_SHOWN;
    for (index, side) in side_names(summary).filter(|_| shows_sides) {
        let heading: String = format!("As {side}").chars().take(11).collect();
        columns.figures(&heading, |line| rounded(side_score(line, index), decimals));
    }
    if columns.any(|line| line.exploitability.is_some()) {
        columns.figures("Exploitable", |line| rounded(line.exploitability, decimals));
    }
    columns.figures("Matches", |line| line.matches);
    columns.figures("Wins", |line| line.wins);
    if columns.any(|line| line.repairs > 0) {
        columns.figures("Repairs", |line| line.repairs);
    }
    if columns.any(|line| line.faults > 0) {
        columns.figures("Faults", |line| line.faults);
    }
    if columns.any(|line| line.mean_move_seconds.is_some()) {
        columns.figures("A move", |line| time(line.mean_move_seconds));
        columns.figures("Longest", |line| time(line.longest_move_seconds));
    }
    if columns.any(|line| line.mean_move_fuel.is_some()) {
        columns.figures("Fuel", |line| fuel(line.mean_move_fuel));
        columns.figures("Most", |line| fuel(line.most_move_fuel.map(|most| most as f64)));
    }
    columns.grid.shed(&["Wins", "Matches"]);
    columns.grid
}

/// For a gauntlet, a row for each opponent and a column for each candidate. For a terminal the
/// columns come in blocks that fit.
fn against(summary: &Summary, format: Format) -> String {
    const CANDIDATES_IN_BLOCK: usize = 4;
    let candidates: Vec<_> = summary.active(GauntletRole::Candidate).collect();
    if candidates.is_empty() {
        return String::new();
    }
    let scores = candidates.iter().flat_map(|line| &line.against).map(|against| against.score);
    let decimals = summary.pair_decimals(decimals(scores, 4));
    let size = if format == Format::Table { CANDIDATES_IN_BLOCK } else { candidates.len() };
    let blocks = candidates.chunks(size).map(|block| {
        let opponents =
            summary.standings.iter().filter(|line| line.role == Some(GauntletRole::Opponent));
        let mut columns = Columns::of(opponents);
        columns.text("Opponent", |line| label(summary, line));
        for candidate in block {
            columns.figures(&candidate.bot, |line| {
                rounded(candidate.score_against(&line.bot), decimals)
            });
        }
        columns.grid.render(format)
    });
    let title = format!("Each candidate's {} against each opponent", pair_figure(summary));
    format!("\n{}{}", paragraph(&title, format), blocks.collect::<Vec<_>>().join("\n"))
}

fn label(summary: &Summary, line: &Line) -> String {
    let mark = match line {
        Line { disqualified: true, .. } => " (disqualified)",
        Line { provisional: Some(true), .. } => " (provisional)",
        Line { bot, .. } if summary.is_earlier_version(bot) => " (earlier version)",
        _ => "",
    };
    format!("{}{mark}", line.bot)
}

fn pair_figure(summary: &Summary) -> &'static str {
    if summary.score == Score::Elo { "share of the points" } else { "score" }
}

fn side_score(line: &Line, side: usize) -> Option<f64> {
    line.sides.get(side)?.score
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
            let scores = bots.iter().map(|opponent| blank_or(score(bot, opponent)));
            [bot.to_owned()].into_iter().chain(scores).collect()
        };
        let columns = [Column::text("bot")].into_iter().chain(opponents).collect();
        return Grid { columns, rows: bots.iter().map(row).collect() }.render(format);
    }
    if scores.is_empty() {
        return paragraph("No crosstable: there are no two-player matches.", format);
    }
    let decimals = summary.pair_decimals(decimals(scores.values().copied(), 3));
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
    let figure = pair_figure(summary);
    paragraph(&format!("Each row's {figure} against the bot with the column's number"), format)
        + &blocks.collect::<Vec<_>>().join("\n")
}
