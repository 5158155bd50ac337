//! The ranking that several leagues give together.

use arena_scoring::PlacePoints;

use super::columns::Columns;
use super::{Format, Grid, blank_or, count, json, paragraph, rounded};
use crate::Combined;

/// More would not fit a terminal. The other formats have them all.
const MOST_LEAGUES_SHOWN: usize = 8;

/// The leagues and the ranked table. As CSV, only the table.
pub fn combined(combined: &Combined, format: Format) -> String {
    match format {
        Format::Json => json(combined),
        Format::Csv => exact_grid(combined).render(format),
        Format::Table | Format::Markdown | Format::Latex => {
            let by = match combined.score {
                PlacePoints::Neau => "Dr. Neau's points for each place",
                PlacePoints::Share => "the share of the others that each bot beat",
            };
            let mut caption = paragraph(&format!("Combined, by {by}"), format);
            for (number, league) in (1..).zip(&combined.leagues) {
                let (name, game, weight) = (&league.name, &league.game, league.weight);
                let bots = count(league.bots as u64, "bot", "bots");
                let state = if league.complete { "" } else { ", unfinished" };
                let line = format!("L{number}: {name} ({game}, {bots}{state}), weight {weight}");
                caption += &paragraph(&line, format);
            }
            let lacks_place = combined.standings.iter().any(|line| line.places.contains(&None));
            let note = "L1, L2, ...: its place in that league. \
                        With none, it was absent, rejected or disqualified, and gets no points.";
            let note = if lacks_place { note } else { "L1, L2, ...: its place in that league." };
            caption
                + &rounded_grid(combined, format).render(format)
                + "\n"
                + &paragraph(note, format)
        }
    }
}

fn exact_grid(combined: &Combined) -> Grid {
    let mut columns = Columns::of(&combined.standings);
    columns.figures("rank", |line| line.rank);
    columns.text("bot", |line| &line.bot);
    columns.figures("score", |line| line.score);
    for (index, league) in combined.leagues.iter().enumerate() {
        columns.figures(&format!("place in {}", league.name), |line| blank_or(line.places[index]));
        columns.figures(&format!("points in {}", league.name), |line| line.points[index]);
    }
    columns.grid
}

fn rounded_grid(combined: &Combined, format: Format) -> Grid {
    let decimals = super::decimals(combined.standings.iter().map(|line| line.score), 4);
    let mut columns = Columns::of(&combined.standings);
    columns.figures("#", |line| line.rank);
    columns.text("Bot", |line| &line.bot);
    columns.figures("Points", |line| rounded(Some(line.score), decimals));
    let most = if format == Format::Table { MOST_LEAGUES_SHOWN } else { usize::MAX };
    for index in 0..combined.leagues.len().min(most) {
        columns.figures(&format!("L{}", index + 1), |line| {
            line.places[index].map_or("-".to_owned(), |place| place.to_string())
        });
    }
    columns.grid
}
