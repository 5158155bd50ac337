//! What the bots have spent.

use std::collections::BTreeSet;

use super::{Column, Format, Grid, amount, blank_or, paragraph};
use crate::Cost;

/// The title of what has been paid.
pub const SPENT: &str = "What each bot has spent";

/// So many amounts fit a terminal beside the labels.
const NAMES_IN_BLOCK: usize = 4;

/// A table of `costs` under a `title`, after an empty line. It is nothing if there are none.
pub fn costs(title: &str, costs: &[Cost], format: Format) -> String {
    let figures = figures(costs);
    let size = if format == Format::Table { NAMES_IN_BLOCK } else { figures.len().max(1) };
    let block = |block: &[(String, Vec<Option<f64>>)]| {
        let headings = block.iter().map(|(name, _)| Column::figures(name.replace('_', " ")));
        let row = |(index, cost): (usize, &Cost)| {
            let cells = block.iter().map(|(_, all)| all[index].map_or("-".to_owned(), amount));
            [cost.bot.clone()].into_iter().chain(cells).collect()
        };
        let columns = [Column::text("Bot")].into_iter().chain(headings).collect();
        Grid { columns, rows: costs.iter().enumerate().map(row).collect() }.render(format)
    };
    let blocks = Vec::from_iter(figures.chunks(size).map(block)).join("\n");
    if blocks.is_empty() { blocks } else { format!("\n{}{blocks}", paragraph(title, format)) }
}

/// For CSV: each column that `costs` have, with the cell of the bot with this `label`.
pub fn cost_cells(costs: &[Cost], label: &str) -> Vec<(String, String)> {
    let index = costs.iter().position(|cost| cost.bot == label);
    let cell = |(name, all): (String, Vec<_>)| (name, blank_or(index.and_then(|it| all[it])));
    figures(costs).into_iter().map(cell).collect()
}

/// Money, the tokens and the calls, and then the rest, each with a figure for every bot.
fn figures(costs: &[Cost]) -> Vec<(String, Vec<Option<f64>>)> {
    let mut names =
        Vec::from_iter(BTreeSet::from_iter(costs.iter().flat_map(|it| it.amounts.keys())));
    names.sort_by_key(|name| *name != crate::CALLS && !name.ends_with("tokens"));
    let amounts = names.into_iter().take(crate::MOST_AMOUNTS).map(|name| {
        (name.clone(), costs.iter().map(|cost| cost.amounts.get(name).copied()).collect())
    });
    let money = Vec::from_iter(costs.iter().map(|cost| cost.money));
    let money = money.iter().any(Option::is_some).then(|| ("money".to_owned(), money));
    money.into_iter().chain(amounts).collect()
}
