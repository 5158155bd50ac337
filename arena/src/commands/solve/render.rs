//! Prints what was found. The summary comes last, where it stays in sight after a long table.

use arena_games::text::number;
use arena_results::render::{self, Column, Format, Grid, count, paragraph};

use super::report::{Belief, Maximin, Mixture, Outlook, Report, Row};

/// The most rows of one table for a person.
const MOST_ROWS: usize = 1000;
/// The most actions that get a column each.
const MOST_COLUMNS: usize = 6;

pub(super) fn report(report: &Report, format: Format, with_history: bool) -> String {
    match format {
        Format::Json => render::json(report),
        Format::Csv => every_probability(report).render(format),
        Format::Table | Format::Markdown | Format::Latex => {
            let mut text = String::new();
            for (heading, table) in tables(report, with_history) {
                text += &section(&heading, table, format);
            }
            summary(report).iter().for_each(|line| text += &paragraph(line, format));
            text
        }
    }
}

/// A figure that may be very small, to six decimals or else to three digits.
pub(super) fn figure(value: f64) -> String {
    if value == 0.0 || value >= 1e-4 { number(value) } else { format!("{value:.2e}") }
}

/// The first rows of a table, and how many it has in all.
struct Table(Grid, usize);

impl Table {
    fn new(columns: Vec<Column>, mut rows: impl Iterator<Item = Vec<String>>) -> Self {
        let first = Vec::from_iter(rows.by_ref().take(MOST_ROWS));
        let total = first.len() + rows.count();
        Self(Grid { columns, rows: first }, total)
    }
}

fn section(heading: &str, Table(grid, total): Table, format: Format) -> String {
    if total == 0 {
        return paragraph(&format!("{heading}: none found"), format) + "\n";
    }
    let cut = if total > MOST_ROWS {
        format!(" (the first {MOST_ROWS} of {total} rows; --format json has more)")
    } else {
        String::new()
    };
    paragraph(&format!("{heading}{cut}"), format) + &grid.render(format) + "\n"
}

fn tables(report: &Report, with_history: bool) -> Vec<(String, Table)> {
    let mut tables = Vec::new();
    if let Some(maximin) = &report.maximin {
        tables.push(("Maximin".to_owned(), guarantees(&report.players, maximin)));
    }
    for rows in report.strategy.chunk_by(|a, b| a.player == b.player) {
        let Row { player, outlook, .. } = &rows[0];
        if report.maximin.is_none() || outlook.is_some() {
            tables.push((format!("Strategy of {player}"), strategy(rows, with_history)));
        }
        if outlook.is_some() {
            tables.push((format!("Beliefs of {player}"), beliefs(rows)));
            tables.push((format!("Values for {player}"), values(rows)));
        }
    }
    let equilibria = |rows: Vec<_>| {
        let columns = report.players.iter().map(String::as_str).chain(["Payoffs"]);
        Table::new(columns.map(Column::text).collect(), rows.into_iter())
    };
    let row = |mut cells: Vec<String>, payoffs: &[f64]| {
        cells.push(payoffs.iter().copied().map(number).collect::<Vec<_>>().join(", "));
        cells
    };
    if let Some(pure) = &report.pure_equilibria {
        let rows = pure
            .iter()
            .map(|it| row(it.actions.iter().map(|own| own.join(", ")).collect(), &it.payoffs));
        tables.push(("Pure Nash equilibria".to_owned(), equilibria(rows.collect())));
    }
    if let Some(mixed) = &report.mixed_equilibria {
        let rows =
            mixed.iter().map(|it| row(it.strategies.iter().map(played).collect(), &it.payoffs));
        tables.push(("Mixed Nash equilibria".to_owned(), equilibria(rows.collect())));
    }
    tables
}

fn guarantees(players: &[String], maximin: &[Maximin]) -> Table {
    let rows = players.iter().zip(maximin).map(|(player, own)| {
        vec![player.clone(), number(own.pure_value), number(own.value), played(&own.strategy)]
    });
    let figures = ["Pure", "Mixed"].map(Column::figures);
    let columns = [&[Column::text("Player")], &figures[..], &[Column::text("Strategy")]].concat();
    Table::new(columns, rows)
}

/// A row for each of a player's sets, and a column for each action if they are few.
fn strategy(rows: &[Row], with_history: bool) -> Table {
    let mut actions: Vec<&str> = Vec::new();
    for &(action, _) in rows.iter().flat_map(|row| &row.actions.0) {
        if actions.len() <= MOST_COLUMNS && !actions.contains(&action) {
            actions.push(action);
        }
    }
    let width: usize = actions.iter().map(|action| action.chars().count().max(5) + 3).sum();
    let has_columns = actions.len() <= MOST_COLUMNS && width <= render::WIDTH * 5 / 8;

    let mut columns = vec![Column::text("Set")];
    columns.extend(with_history.then(|| Column::text("After")));
    if has_columns {
        columns.extend(actions.iter().copied().map(Column::figures));
    } else {
        columns.push(Column::text("Plays"));
    }
    let cells = |row: &Row| {
        let mut cells = vec![marked(row)];
        cells.extend(with_history.then(|| row.history.words()));
        if has_columns {
            cells.extend(actions.iter().map(|&action| {
                let share = row.actions.0.iter().find(|&&(name, _)| name == action);
                share.map_or_else(|| "-".to_owned(), |(_, share)| format!("{share:.3}"))
            }));
        } else {
            cells.push(played(&row.actions));
        }
        cells
    };
    Table::new(columns, rows.iter().map(cells))
}

/// A set's name, with a star if play never gets there.
fn marked(row: &Row) -> String {
    format!("{}{}", row.set, if row.reached { "" } else { " *" })
}

fn beliefs(rows: &[Row]) -> Table {
    let of_set = |row: &Row| {
        let Some(Outlook { reach, beliefs, .. }) = row.outlook.as_deref() else {
            return Vec::new();
        };
        let cells = |it: &Belief| {
            vec![
                marked(row),
                format!("{reach:.4}"),
                it.history.clone(),
                format!("{:.4}", it.probability),
            ]
        };
        beliefs.iter().map(cells).collect()
    };
    let columns = [
        Column::text("Set"),
        Column::figures("Reach"),
        Column::text("After"),
        Column::figures("Belief"),
    ];
    Table::new(columns.into(), rows.iter().flat_map(of_set))
}

fn values(rows: &[Row]) -> Table {
    let of_set = |row: &Row| {
        let values = row.outlook.iter().flat_map(|it| &it.values.0).zip(&row.actions.0);
        let cells = values.map(|((action, value), (_, share))| {
            vec![marked(row), action.to_string(), format!("{share:.4}"), number(*value)]
        });
        Vec::from_iter(cells)
    };
    let columns = [["Set", "Action"].map(Column::text), ["Played", "Value"].map(Column::figures)];
    Table::new(columns.concat(), rows.iter().flat_map(of_set))
}

/// The actions that are played, each with its probability unless that rounds to 1.
fn played(mixture: &Mixture) -> String {
    let rounded = mixture.0.iter().map(|(action, share)| (action, (share * 1e4).round() / 1e4));
    let shown = rounded.filter(|&(_, share)| share > 0.0).map(|(action, share)| {
        if share == 1.0 { action.to_string() } else { format!("{action}: {share}") }
    });
    shown.collect::<Vec<_>>().join(", ")
}

fn summary(report: &Report) -> Vec<String> {
    let Report { game, method, players, value, .. } = report;
    let sets = count(report.information_sets as u64, "information set", "information sets");
    let mut lines = Vec::new();
    match report.iterations {
        Some(done) => {
            lines.push(format!(
                "{game}: {sets}; {} of {method}",
                count(done, "iteration", "iterations")
            ));
        }
        None if report.maximin.is_none() => lines.push(format!("{game}: {sets}")),
        None => {}
    }
    let values =
        players.iter().zip(value).map(|(player, &own)| format!("{player} {}", number(own)));
    lines.push(format!("Value: {}", values.collect::<Vec<_>>().join(", ")));
    lines.extend(report.exploitability.map(|it| format!("Exploitability: {}", figure(it))));
    let has_unreached = report.maximin.is_none() && report.strategy.iter().any(|row| !row.reached);
    lines.extend(
        has_unreached.then(|| "Play never reaches the sets that are marked with *.".to_owned()),
    );
    lines.extend(report.notes.iter().cloned());
    lines
}

/// One row for each action: of the strategy, or in a matrix game of each solution.
fn every_probability(report: &Report) -> Grid {
    let mut rows = Vec::new();
    let mut add = |player: &str, place: &str, mixture: &Mixture| {
        let row = |(action, share): &(&str, f64)| {
            vec![player.to_owned(), place.to_owned(), action.to_string(), share.to_string()]
        };
        rows.extend(mixture.0.iter().map(row));
    };
    let players = || report.players.iter();
    if let Some(maximin) = &report.maximin {
        players().zip(maximin).for_each(|(player, own)| add(player, "maximin", &own.strategy));
        for (pure, number) in report.pure_equilibria.iter().flatten().zip(1..) {
            for (player, own) in players().zip(&pure.actions) {
                add(player, &format!("pure {number}"), &Mixture(vec![(&own.concat(), 1.0)]));
            }
        }
        for (mixed, number) in report.mixed_equilibria.iter().flatten().zip(1..) {
            for (player, own) in players().zip(&mixed.strategies) {
                add(player, &format!("mixed {number}"), own);
            }
        }
    } else {
        report.strategy.iter().for_each(|row| add(row.player, row.set, &row.actions));
    }
    let place = if report.maximin.is_some() { "solution" } else { "set" };
    let texts = ["player", place, "action"].map(Column::text);
    Grid { columns: texts.into_iter().chain([Column::figures("probability")]).collect(), rows }
}
