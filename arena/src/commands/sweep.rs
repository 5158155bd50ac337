//! `arena sweep`

use std::path::{Path, PathBuf};

use arena_engine::{Axis, Engine, Error, LeagueRun, Result, Sweep, fresh_seed};
use arena_results::render::{self, Column, Format, Grid, blank_or, count, decimals, rounded};
use arena_results::report::slug;
use arena_results::{Store, Summary};
use clap::Args;
use serde_json::{Map, Value, json};

use super::epilogue;
use super::league::{self, LeagueArgs};
use crate::{interrupt, output};

#[derive(Debug, Args)]
#[command(mut_arg("out", |out| out.value_name("FOLDER").help("The folder of its leagues; only what they lack is played [default: a new one in leagues/]")))]
pub(crate) struct SweepArgs {
    /// KEY=VALUES for the game, or BOT:KEY=VALUES, as 1,2,5 or FIRST..LAST:STEP (repeatable)
    #[arg(long, value_name = "GRID", required = true)]
    vary: Vec<Axis>,

    #[command(flatten)]
    league: LeagueArgs,
}

pub(crate) const EXAMPLES: &str = "\
Examples:
  arena sweep ipd tft gtft ad --vary noise=0,0.01,0.05 --out noise
  arena sweep ipd:noise=0.05 tft ad --vary memory-one:cd=0..0.5:0.1";

/// The columns of the standings that each row has.
const FIGURES: [&str; 6] = ["rank", "score", "low", "high", "matches", "faults"];

type Row = Map<String, Value>;

pub(crate) fn run(engine: &Engine, args: SweepArgs) -> Result<()> {
    let league::Request { mut spec, view, estimate } = league::specify(args.league)?;
    if estimate || view.has_more_than_standings() {
        return Err(Error::input(
            "a sweep prints one table; give its leagues to `arena show` for more",
        ));
    }
    let sweep = Sweep::new(engine, &spec, &args.vary)?;
    let folder = match spec.out.take() {
        Some(folder) if folder.exists() && !folder.is_dir() => {
            return Err(Error::input("a sweep is stored in a folder, which this is not")
                .at(folder.display()));
        }
        Some(folder) => folder,
        None => Sweep::new_folder()?,
    };
    let file = |settings: &[(String, String)]| {
        let name = Vec::from_iter(settings.iter().map(|(key, value)| format!("{key}={value}")));
        folder
            .join(if name.is_empty() { "league".to_owned() } else { slug(&name.join(",")) } + ".db")
    };
    let seed = spec.seed.or_else(|| seed_in(&folder)).map_or_else(fresh_seed, Ok)?;
    let leagues = count(sweep.points.len() as u64, "league", "leagues");
    output::note(format_args!("Storing {leagues} in {}, seed {seed}", folder.display()));

    let (mut rows, mut files, mut first_roster) = (Vec::new(), Vec::new(), None);
    for point in &sweep.points {
        let out = file(&point.settings);
        let mut run = match LeagueRun::prepare(engine, &sweep.league(point, &spec, seed, &out)) {
            Err(Error::NeedsBudget(forecast)) => {
                return Err(Error::NeedsBudget(forecast.times(sweep.points.len() as f64).into()));
            }
            prepared => prepared?,
        };
        let played = interrupt::deferred(|| run.play());
        epilogue::unless_over_budget(&run, played).inspect_err(|_| {
            output::note(format_args!(
                "To go on, give the same command with --out {}",
                output::quoted(&folder)
            ));
        })?;
        output::note(format_args!(
            "{}: played {}",
            run.settings().caption(),
            count(run.played(), "match", "matches")
        ));
        let summary = Summary::read_standings(run.store(), view.score)?;
        epilogue::print(run.store(), &summary)?;
        let roster = Vec::from_iter(run.roster().iter().map(|bot| bot.label().to_owned()));
        if *first_roster.get_or_insert_with(|| roster.clone()) != roster {
            output::warn(format_args!(
                "{} has other bots than the first league, so their scores do not compare",
                run.settings().caption()
            ));
        }
        let settings = Row::from_iter(
            point.settings.iter().map(|(key, value)| (column(key, "game"), typed(value))),
        );
        for line in summary.standings.iter() {
            let own = run
                .roster()
                .iter()
                .find(|bot| bot.label() == line.bot)
                .map(|bot| &bot.record().params);
            let mut row = settings.clone();
            row.insert("bot".to_owned(), json!(line.bot));
            for key in &sweep.parameters {
                let value =
                    own.into_iter().flatten().rfind(|own| own.0 == *key).map(|own| typed(&own.1));
                let name = if settings.contains_key(key) {
                    format!("bot_{key}")
                } else {
                    column(key, "bot")
                };
                row.insert(name, value.into());
            }
            let figures = json!(line);
            row.extend(FIGURES.map(|name| (name.to_owned(), figures[name].clone())));
            rows.push(row);
        }
        files.push(json!({ "settings": settings, "file": out }));
    }
    output::print(&match view.output.format() {
        Format::Json => render::json(&json!({ "seed": seed, "leagues": files, "rows": rows })),
        format => grid(&rows, format).render(format),
    })
}

/// That of any league in the folder, so that all points meet the same luck.
fn seed_in(folder: &Path) -> Option<u64> {
    let mut files =
        Vec::<PathBuf>::from_iter(folder.read_dir().ok()?.flatten().map(|entry| entry.path()));
    files.retain(|file| arena_engine::files::has_extension(file, "db"));
    files.sort();
    files.iter().find_map(|file| Some(Store::open(file).ok()?.settings().ok()?.seed))
}

/// A key as a column's name, after its `owner`'s if the standings have that name.
fn column(key: &str, owner: &str) -> String {
    if key == "bot" || FIGURES.contains(&key) { format!("{owner}_{key}") } else { key.to_owned() }
}

/// A number or a truth value as such, and anything else as text.
fn typed(value: &str) -> Value {
    let parsed = serde_json::from_str::<Value>(value).ok();
    parsed.filter(|it| it.is_number() || it.is_boolean()).unwrap_or_else(|| value.into())
}

fn grid(rows: &[Row], format: Format) -> Grid {
    // A terminal needs the room for the labels.
    let is_shown = |name: &&String| {
        format == Format::Csv
            || *name != "matches"
                && (*name != "faults" || rows.iter().any(|row| row["faults"] != 0))
    };
    let names = || rows.iter().take(1).flat_map(Row::keys).filter(is_shown);
    let is_text = |name: &String| rows.iter().any(|row| row[name].is_string());
    let places = decimals(rows.iter().filter_map(|row| row["score"].as_f64()), 4);
    let cell = |(name, value): (&String, &Value)| match value {
        _ if format != Format::Csv && FIGURES[1..4].contains(&&**name) => {
            rounded(value.as_f64(), places)
        }
        Value::String(text) => text.clone(),
        other => blank_or((!other.is_null()).then_some(other)),
    };
    Grid {
        columns: names()
            .map(|name| if is_text(name) { Column::text(name) } else { Column::figures(name) })
            .collect(),
        rows: rows
            .iter()
            .map(|row| names().map(|name| cell((name, &row[name]))).collect())
            .collect(),
    }
}
