//! A grid over a game's settings and bots' parameters, as leagues.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use arena_core::params::Spec;
use arena_core::text;

use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::files;
use crate::games::GameFinder;
use crate::input::InputText;
use crate::league::LeagueSpec;
use crate::limits::Limits;

/// Of one axis, of the leagues, and of one bot's points.
const MOST_POINTS: usize = 1000;

type Settings = Vec<(String, String)>;

/// One setting or parameter, and the values that it is to take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Axis {
    /// `None` for the game.
    bot: Option<String>,
    key: String,
    values: Vec<String>,
}

impl FromStr for Axis {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let form =
            || "expected [BOT:]KEY=VALUES, as in noise=0,0.1 or noise=0..0.1:0.02".to_owned();
        let (name, list) = typed.split_once('=').ok_or_else(form)?;
        let (bot, key) = name
            .rsplit_once(':')
            .map_or((None, name), |(bot, key)| (Some(bot.trim().to_owned()), key));
        let mut values = Vec::new();
        for item in arena_core::params::split_list(list).into_iter().map(str::trim) {
            values.extend(range(item).unwrap_or_else(|| Ok(vec![item.to_owned()]))?);
            if values.len() > MOST_POINTS {
                return Err(too_many());
            }
        }
        if let Some(twice) =
            (0..values.len()).find(|&index| values[..index].contains(&values[index]))
        {
            return Err(format!("it has {} twice", values[twice]));
        }
        let is_whole = !key.trim().is_empty() && values.iter().all(|value| !value.is_empty());
        is_whole.then(|| Self { bot, key: key.trim().to_owned(), values }).ok_or_else(form)
    }
}

fn too_many() -> String {
    format!("a grid may have {MOST_POINTS} points for the game, and as many for each bot")
}

/// The values of `FIRST..LAST[:STEP]`, if `item` begins with a number and two dots. They are counted
/// in units of the last decimal, so that 0.1 + 0.2 is 0.3.
fn range(item: &str) -> Option<Result<Vec<String>, String>> {
    let (first, rest) =
        item.split_once("..").filter(|(first, _)| first.trim().parse::<f64>().is_ok())?;
    let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
    let parts = [first, last, step].map(str::trim);
    let decimals = parts.map(|part| part.split_once('.').map_or(0, |(_, digits)| digits.len()));
    let scale = num_traits::pow(10.0, decimals.into_iter().max()?.min(12));
    let units = |part: &str| {
        let is_plain = part.chars().all(|c| c.is_ascii_digit() || "-.".contains(c));
        part.parse::<f64>()
            .ok()
            .map(|it| (it * scale).round())
            .filter(|it| is_plain && it.abs() < 1e15)
    };
    Some(match parts.map(units) {
        [Some(first), Some(last), Some(step)] if step > 0.0 && first <= last => {
            let count = ((last - first) / step) as usize + 1;
            let value = |index: usize| ((first + step * index as f64) / scale).to_string();
            (count <= MOST_POINTS).then(|| (0..count).map(value).collect()).ok_or_else(too_many)
        }
        _ => Err(format!(
            "`{item}` is not a range; write FIRST..LAST:STEP, rising and in plain decimals"
        )),
    })
}

/// The leagues of a sweep.
pub struct Sweep {
    /// One for each league.
    pub points: Vec<Point>,
    /// The keys that are varied for some bot.
    pub parameters: Vec<String>,
    bots: Vec<InputText>,
}

/// The game of one league.
pub struct Point {
    /// The settings that are varied.
    pub settings: Vec<(String, String)>,
    game: InputText,
}

impl Sweep {
    /// Fails unless the game takes the settings of every point.
    pub fn new(engine: &Engine, spec: &LeagueSpec, axes: &[Axis]) -> Result<Self> {
        let game = spec
            .game
            .as_ref()
            .ok_or_else(|| Error::input("a sweep needs a game or a league file"))?;
        let of = |bot: Option<&String>| {
            Vec::from_iter(axes.iter().filter(|axis| axis.bot.as_ref() == bot))
        };
        let point =
            |settings: Settings| Ok(Point { game: with_settings(game, &settings)?, settings });
        let points: Vec<_> =
            combinations(&of(None))?.into_iter().map(point).collect::<Result<_>>()?;

        let (mut bots, mut varied) = (spec.bots.clone(), Vec::new());
        for name in axes.iter().filter_map(|axis| axis.bot.as_ref()) {
            if varied.contains(&name) {
                continue;
            }
            varied.push(name);
            let is_meant =
                |bot: &mut InputText| text::normalise(bot.split().0) == text::normalise(name);
            let mut meant = Vec::from_iter(bots.extract_if(.., is_meant));
            meant.extend(meant.is_empty().then(|| name.as_str().into()));
            for settings in combinations(&of(Some(name)))? {
                meant
                    .iter()
                    .try_for_each(|bot| with_settings(bot, &settings).map(|bot| bots.push(bot)))?;
            }
        }
        let finder =
            GameFinder::new(engine, &spec.sources.plugins, spec.limits.or(Limits::default()));
        points.iter().try_for_each(|point| finder.find(&point.game)?.build(2).map(drop))?;
        let mut parameters = Vec::new();
        for Axis { key, .. } in axes.iter().filter(|axis| axis.bot.is_some()) {
            parameters.extend((!parameters.contains(key)).then(|| key.clone()));
        }
        Ok(Self { points, parameters, bots })
    }

    /// `spec` at one point, which has an equal part of any budget.
    pub fn league(&self, point: &Point, spec: &LeagueSpec, seed: u64, out: &Path) -> LeagueSpec {
        let (game, bots) = (Some(point.game.clone()), self.bots.clone());
        let mut own =
            LeagueSpec { game, bots, seed: Some(seed), out: Some(out.to_owned()), ..spec.clone() };
        own.remote.budget = own.remote.budget.map(|budget| budget.divided(self.points.len()));
        own
    }

    /// A name for a sweep's folder that is not taken.
    pub fn new_folder() -> Result<PathBuf> {
        let file = files::new_file(LeagueSpec::FOLDER, "sweep", "leagues")?;
        let become_folder = std::fs::remove_file(&file).and_then(|()| std::fs::create_dir(&file));
        become_folder.map_err(|why| Error::failure(&format!("create {}", file.display()), why))?;
        Ok(file)
    }
}

/// Every choice of one value from each axis. The last changes fastest.
fn combinations(axes: &[&Axis]) -> Result<Vec<Settings>> {
    let mut all = vec![Settings::new()];
    for Axis { key, values, .. } in axes {
        if all.len() * values.len() > MOST_POINTS {
            return Err(Error::input(too_many()).at("--vary"));
        }
        let longer = |own: &Settings| {
            Vec::from_iter(
                values.iter().map(|value| [&own[..], &[(key.clone(), value.clone())]].concat()),
            )
        };
        all = all.iter().flat_map(longer).collect();
    }
    Ok(all)
}

/// A bot that has a `name` gets the settings after that, so that its labels tell its points apart.
fn with_settings(typed: &InputText, settings: &Settings) -> Result<InputText> {
    let (name, own) = typed.split();
    let mut spec = Spec::with_name(name, own)?;
    for (key, value) in settings {
        if spec.settings.iter().any(|own| text::normalise(&own.0) == text::normalise(key)) {
            return Err(Error::input(format!(
                "`{key}` of {name} is varied, so it cannot also be given"
            )));
        }
        let label = spec.settings.iter_mut().find(|own| text::normalise(&own.0) == "name");
        label.into_iter().for_each(|label| label.1 += &format!(" {key}={value}"));
        spec.settings.push((key.clone(), value.clone()));
    }
    Ok(InputText { text: spec.to_string(), ..typed.clone() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_exact_and_paths_are_no_ranges() {
        let values = |typed: &str| typed.parse::<Axis>().map(|axis| axis.values.join(" "));
        assert_eq!(values("a=0..0.3:0.1, 1").unwrap(), "0 0.1 0.2 0.3 1");
        assert_eq!(values("a=-1..2").unwrap(), "-1 0 1 2");
        assert_eq!(values("bot.py:file=../a,b..c").unwrap(), "../a b..c");
        for wrong in
            ["a", "a=", "=1", "a=2..1", "a=0..1:0", "a=0..x", "a=1,1", "a=0..1:0.0001", "a=0..1e99"]
        {
            assert!(values(wrong).is_err(), "{wrong}");
        }
    }
}
