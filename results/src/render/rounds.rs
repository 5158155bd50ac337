//! The ties of a league that is played in rounds, and a knockout's bracket.

use arena_scoring::Pairing;
use textwrap::core::display_width;

use super::columns::Columns;
use super::{Format, WIDTH, decimals, paragraph, printable, rounded};
use crate::{RoundLine, Summary, TieLine};

/// Earlier rounds are left out of a terminal once the list is this long.
const MOST_TIES_LISTED: usize = 64;
/// The bracket of more rounds would not fit.
const MOST_ROUNDS_DRAWN: usize = 3;

/// What stands between the caption and the standings. It is empty without rounds.
pub(super) fn sections(summary: &Summary, format: Format) -> String {
    let rounds = summary.rounds.as_deref().unwrap_or_default();
    if rounds.is_empty() {
        return String::new();
    }
    let gap = if format == Format::Table { "\n" } else { "" };
    let drawn = match (summary.pairing, format) {
        (Some(Pairing::Knockout), Format::Table) => {
            bracket(rounds, summary.planned_rounds as usize)
        }
        _ => String::new(),
    };
    format!("{gap}{}\n{drawn}", list(summary, rounds, format))
}

fn list(summary: &Summary, rounds: &[RoundLine], format: Format) -> String {
    let ties_from = |first: usize| {
        rounds[first..].iter().flat_map(|round| round.ties.iter().map(|tie| (round.round, tie)))
    };
    let fits =
        |&first: &usize| format != Format::Table || ties_from(first).count() <= MOST_TIES_LISTED;
    let Some(first) = (0..rounds.len()).find(fits) else {
        return paragraph(
            "The ties are too many to list; the JSON and the report have them.",
            format,
        );
    };
    let ties = Vec::from_iter(ties_from(first));
    let decimals = decimals(ties.iter().flat_map(|(_, tie)| tie.scores).flatten(), 4);
    let mut columns = Columns::of(&ties);
    columns.figures("Round", |(round, _)| round);
    columns.text("Bot", |(_, tie)| &tie.bot);
    let score = |tie: &TieLine, end: usize| match tie.opponent {
        Some(_) => rounded(tie.scores[end], decimals),
        None => String::new(),
    };
    columns.figures("Score", |(_, tie)| score(tie, 0));
    columns.text("Opponent", |(_, tie)| tie.opponent.as_deref().unwrap_or_default());
    columns.figures("Score", |(_, tie)| score(tie, 1));
    columns.text("Result", |(_, tie)| tie.result_for(&tie.bot, summary.cycles));
    let which = if first > 0 { "The last rounds' ties" } else { "The ties" };
    paragraph(&format!("{which}, by {}", summary.pair_measure()), format)
        + &columns.grid.render(format)
}

/// The last rounds of `planned`, as a tree whose root is the winner. Empty until they are reached.
fn bracket(rounds: &[RoundLine], planned: usize) -> String {
    let shown = rounds.get(planned.saturating_sub(MOST_ROUNDS_DRAWN)..).unwrap_or_default();
    let Some(first) = shown.first() else { return String::new() };
    let leaves =
        first.ties.iter().flat_map(|tie| [&tie.bot, tie.opponent.as_deref().unwrap_or("(bye)")]);
    let mut levels = vec![Vec::from_iter(leaves.map(printable))];
    while let size @ 1.. = levels[levels.len() - 1].len() / 2 {
        let winner = |index: usize| shown.get(levels.len() - 1)?.ties.get(index)?.winner.as_deref();
        levels.push((0..size).map(|index| printable(winner(index).unwrap_or("?"))).collect());
    }
    // Each name has "─ " before it and " ─┐" after.
    let longest = levels.iter().flatten().map(|name| display_width(name)).max().unwrap_or(0);
    let room = longest.min((WIDTH / levels.len()).saturating_sub(5));
    let line = |row: usize| {
        let cell = |(depth, names): (usize, &Vec<String>)| {
            let (step, is_root) = (1 << depth, names.len() == 1);
            let (start, indent) = if depth == 0 { (" ", 1) } else { ("─ ", 2) };
            let joint = match row % (4 * step) {
                _ if is_root => ' ',
                at if at == step => '┐',
                at if at == 2 * step => '├',
                at if at == 3 * step => '┘',
                at if (step..3 * step).contains(&at) => '│',
                _ => ' ',
            };
            match names.get(row / (2 * step)).filter(|_| row % (2 * step) == step) {
                Some(name) if is_root => format!("{start}{}", cut(name, room)),
                Some(name) => {
                    let name = cut(name, room);
                    format!("{start}{name} {}{joint}", "─".repeat(room + 1 - display_width(&name)))
                }
                None => format!("{}{joint}", " ".repeat(indent + room + 2)),
            }
        };
        levels.iter().enumerate().map(cell).collect::<String>().trim_end().to_owned() + "\n"
    };
    (1..2 * levels[0].len()).map(line).collect::<String>() + "\n"
}

/// Leaves out the middle, since labels often differ only at their ends.
fn cut(name: &str, room: usize) -> String {
    let mut kept = Vec::from_iter(name.chars());
    let mut shown = name.to_owned();
    while display_width(&shown) > room && !kept.is_empty() {
        kept.remove(kept.len() / 2);
        let (start, end) = kept.split_at(kept.len().div_ceil(2));
        shown = start.iter().chain(&['…']).chain(end).collect();
    }
    shown
}
