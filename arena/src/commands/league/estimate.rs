//! `arena league --estimate`

use arena_engine::{Engine, Estimate, LeagueSpec, Result};
use arena_results::render::{
    self, Column, Format, Grid, blank_or, count, headline, paragraph, rounds_of,
};
use serde_json::json;

use crate::{interrupt, output};

pub(super) fn run(engine: &Engine, spec: &LeagueSpec, format: Format) -> Result<()> {
    let estimate = interrupt::deferred(|| arena_engine::estimate(engine, spec))?;
    let Estimate { league, bots, matches, seconds, sampled, forfeited, forecast, .. } = &estimate;
    let mut figures = vec![
        ("bots", json!(bots)),
        ("cycles", json!(league.cycles)),
        ("matches", json!(matches)),
        ("seconds", json!(seconds)),
        ("sampled", json!(sampled)),
        ("forfeited", json!(forfeited)),
    ];
    for forecast in forecast.iter() {
        let total =
            |name| forecast.likely.iter().filter_map(|it| it.figure(name)).reduce(|a, b| a + b);
        figures.extend(["calls", "tokens", "money"].map(|name| (name, json!(total(name)))));
    }
    output::print(&match format {
        Format::Json => {
            figures.extend(forecast.iter().map(|forecast| ("forecast", json!(forecast))));
            render::json(&serde_json::Value::from_iter(figures))
        }
        Format::Csv => {
            let cells =
                figures.iter().map(|(name, it)| (Column::figures(*name), blank_or(it.as_number())));
            let (columns, row) = cells.unzip();
            Grid { columns, rows: vec![row] }.render(format)
        }
        Format::Table | Format::Markdown | Format::Latex => {
            let tables = forecast.iter().map(|forecast| super::budget::tables(forecast, format));
            sentences(&estimate).iter().map(|line| paragraph(line, format)).chain(tables).collect()
        }
    })?;
    if *forfeited > 0 {
        let forfeited = count(*forfeited, "match of the sample was", "matches of the sample were");
        output::warn(format_args!("{forfeited} forfeited; a disqualification changes the time"));
    }
    Ok(())
}

fn sentences(estimate: &Estimate) -> [String; 3] {
    let Estimate { league, bots, matches, seconds, sampled, forecast, .. } = estimate;
    let length = match league.pairing {
        Some(pairing) => rounds_of(pairing, pairing.rounds(*bots, league.rounds), league.cycles),
        None => count(league.cycles.into(), "cycle", "cycles"),
    };
    let [all, each] = [*seconds, seconds / f64::from(league.cycles)].map(time);
    let [matches, sampled] = [matches, sampled].map(|&it| count(it, "match", "matches"));
    let rehearsal = match forecast {
        Some(_) => {
            " The remote bots moved at random in the sample, so the time leaves out the wait for their services."
        }
        None => "",
    };
    [
        headline(&league.caption(), &format!(": {}, {length}", count(*bots as u64, "bot", "bots"))),
        format!("About {all} for all {matches}, or {each} for each cycle."),
        format!("That is from a sample of {sampled}.{rehearsal} Nothing was stored."),
    ]
}

/// A time in the unit that suits it.
fn time(seconds: f64) -> String {
    let units = [("days", 86_400.0), ("h", 3600.0), ("min", 60.0), ("s", 1.0), ("ms", 0.001)];
    let unit = units.into_iter().find(|&(_, length)| seconds >= length);
    let (name, length) = unit.unwrap_or(("µs", 1e-6));
    let amount = seconds / length;
    format!("{amount:.*} {name}", render::decimals([amount].into_iter(), 2))
}
