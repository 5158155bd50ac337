//! League files: TOML with a `game`, a list of `bots`, and a key for any flag of `arena league`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;

use arena_engine::{Error, InputText, LARGEST_SEED, LeagueSpec, PluginFolder, Result, files};
use arena_games::text;
use arena_results::analysis::Topic;
use arena_results::render::Format;
use arena_scoring::{Pairing, Score};
use clap::{Arg, ArgAction, Args, Command};
use toml::{Spanned, Value};

use super::args::{LeagueArgs, Request};
use crate::args::{self, MOST_JOBS};
use crate::commands::show::POPULATIONS;

const LARGEST_FILE_MIB: u64 = 1;

/// The format's number, which a file may state as `version`. One that does not is of the first.
const VERSION: i64 = 1;

/// The league, and how it is to be printed.
pub(super) fn read(path: &Path) -> Result<Request> {
    let source = text::decode(&files::read(path, LARGEST_FILE_MIB)?);
    let place = |line: usize| format!("{}:{line}", path.display());
    let mut table: BTreeMap<Spanned<String>, Value> = toml::from_str(&source)
        .map_err(|error| Error::input(error.message()).at(place(text::line_of(&source, &error))))?;
    // Before any other key, since a newer file may have some that are unknown here.
    for (key, value) in table.extract_if(.., |key, _| text::normalise(key.get_ref()) == "version") {
        check_version(&value)
            .map_err(|error| error.at(place(text::line_at(&source, key.span().start))))?;
    }
    let mut request = Request::default();
    let (flags, mut seen) = (flags(), Vec::new());
    for (key, value) in table {
        let (place, key) =
            (place(text::line_at(&source, key.span().start)), text::normalise(key.get_ref()));
        let read_key = || {
            let unknown =
                || Error::input(text::unknown("key", &key, &Vec::from_iter(flags.keys())));
            let flag = flags.get(&key).ok_or_else(unknown)?;
            if seen.contains(&key) {
                return Err(Error::input(format!("`{key}` is given twice")));
            }
            let items = match value {
                Value::Array(items) if matches!(flag.get_action(), ArgAction::Append) => items,
                single => vec![single],
            };
            items.iter().try_for_each(|item| {
                let text =
                    InputText::of_value(item).map_err(|error| error.at(format!("`{key}`")))?;
                let base = path.parent().unwrap_or(Path::new("")).into();
                let value = InputText { text, base, place: Some(place.clone()) };
                set(&mut request, &key, &value).map_err(|reason| {
                    Error::input(format!("invalid value '{}' for '{flag}': {reason}", value.text))
                })
            })
        };
        read_key().map_err(|error| error.at(&place))?;
        seen.push(key);
    }
    if request.spec.game.as_ref().is_none_or(|game| game.text.is_empty()) {
        return Err(Error::input("it names no game; add `game = \"ipd\"`").at(path.display()));
    }
    request.spec.file = Some(path.to_owned());
    Ok(request)
}

fn check_version(value: &Value) -> Result<()> {
    match InputText::of_value(value)?.parse().ok() {
        Some(1..=VERSION) => Ok(()),
        Some(newer @ 1..) => Err(Error::input(format!(
            "it is a league file of version {newer}, and this arena reads up to {VERSION}; update the arena"
        ))),
        _ => Err(Error::input(format!("`version` is the number of the format, such as {VERSION}"))),
    }
}

/// The arguments of `arena league`, by their keys.
fn flags() -> BTreeMap<String, Arg> {
    let mut command = LeagueArgs::augment_args(Command::new("league").disable_help_flag(true));
    command.build();
    let key = |arg: &Arg| arg.get_long().unwrap_or(arg.get_id().as_str()).to_owned();
    command.get_arguments().map(|arg| (key(arg), arg.clone())).collect()
}

/// Sets a key, or adds to its list.
fn set(request: &mut Request, key: &str, value: &InputText) -> Result<(), String> {
    let Request { spec, view, estimate } = request;
    let (text, path) = (value.text.as_str(), value.base.join(&value.text));
    let flag = || text.to_lowercase().parse::<bool>().map_err(|_| "expected true or false");
    match key {
        "game" => spec.game = Some(value.clone()),
        "bots" => spec.bots.push(value.clone()),
        "entries" => spec.entries.push(path),
        "build-time" => spec.sources.builds.time = Some(text.parse()?),
        "exec" => spec.sources.exec.push(value.clone()),
        "plugins" => spec.sources.plugins.push(PluginFolder { path, place: None }),
        "cycles" => spec.cycles = Some(whole(text, 1..=LeagueSpec::MOST_CYCLES)?),
        "for" => spec.duration = Some(text.parse()?),
        "estimate" => *estimate = flag()?,
        "pairing" => spec.pairing = Some(named(text, &Pairing::ALL, Pairing::name)?),
        "rounds" => spec.rounds = Some(whole(text, 1..=LeagueSpec::MOST_ROUNDS)?),
        "seeding" => spec.seeding = Some(path),
        "top" => spec.top = Some(whole(text, 1..=u32::MAX)?),
        "seed" => spec.seed = Some(whole(text, 0..=LARGEST_SEED)?),
        "jobs" => spec.jobs = whole(text, 1..=MOST_JOBS)?.try_into().ok(),
        "self-play" => spec.self_play = Some(flag()?),
        "gauntlet" => spec.gauntlet.push(text.to_owned()),
        "shard" => spec.shard = Some(text.parse()?),
        "record" => spec.record = Some(flag()?),
        "keep-output" => spec.keep_output = Some(flag()?),
        "out" => spec.out = Some(path),
        "max-faults" => spec.max_faults = Some(text.parse()?),
        "retry-faults" => spec.retry_faults = flag()?,
        "move-time" => spec.limits.move_time = Some(text.parse()?),
        "match-time" => spec.limits.match_time = Some(text.parse()?),
        "clock" => spec.limits.clock = Some(text.parse()?),
        "startup-time" => spec.limits.startup_time = Some(text.parse()?),
        "memory" => spec.limits.memory = Some(text.parse()?),
        "no-sandbox" if !flag()? => {}
        "sandbox" | "no-sandbox" => {
            let is_on = key == "sandbox" && flag()?;
            if spec.limits.sandbox.replace(is_on) == Some(!is_on) {
                return Err("`sandbox` and `no-sandbox` cannot both hold".to_owned());
            }
        }
        "trust" => spec.limits.trust = Some(flag()?),
        "score" => view.score = Some(named(text, &Score::ALL, Score::name)?),
        "crosstable" => view.crosstable = Some(flag()?),
        "times" => view.times = Some(flag()?),
        "stats" => view.stats = Some(flag()?),
        "mutation" => view.mutation = Some(crate::commands::show::share(text)?),
        "generations" => view.generations = Some(whole(text, 1..=u32::MAX)?),
        "analysis" => {
            for topic in text.split(',') {
                view.analysis.push(named(topic, &Topic::ALL, Topic::name)?);
            }
        }
        "population" => view.population = Some(whole(text, POPULATIONS)?),
        "selection" => view.selection = Some(args::not_negative(text)?),
        "format" => view.output.format = Some(named(text, &Format::ALL, Format::name)?),
        _ => return Err(NO_KEY.to_owned()),
    }
    Ok(())
}

const NO_KEY: &str = "it can only be given on the command line";

fn whole<N: FromStr + PartialOrd + Display>(
    text: &str,
    range: RangeInclusive<N>,
) -> Result<N, String> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number
        .ok_or_else(|| format!("expected a whole number from {} to {}", range.start(), range.end()))
}

fn named<T: Copy>(text: &str, values: &[T], name: fn(T) -> &'static str) -> Result<T, String> {
    let names = Vec::from_iter(values.iter().map(|&value| name(value)));
    let found = names.iter().position(|name| name.eq_ignore_ascii_case(text));
    found
        .map(|index| values[index])
        .ok_or_else(|| format!("expected one of {}", text::join(&names)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_flag_is_a_key() {
        let mut request = Request::default();
        for key in flags().keys() {
            assert_ne!(set(&mut request, key, &"1".into()), Err(NO_KEY.to_owned()), "{key}");
        }
    }
}
