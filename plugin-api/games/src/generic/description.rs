//! What an outside game says of itself, as `docs/reference/game-protocol.md` describes it. Libraries
//! say it in the same JSON.

use std::collections::HashSet;

use arena_core::params::{Kind, ParamSpec, Refusal, Values};
use arena_core::{Bounds, Promises, Seat, text};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

const USUAL_MOST_STEPS: u32 = 100_000;
const MOST_CYCLES: u32 = 1_000_000;

/// A game before it has its settings.
#[derive(Clone, Debug)]
pub struct Description {
    /// What it calls itself.
    pub name: String,
    /// One line of help. Any further lines tell its rules.
    pub about: String,
    /// It changes with rules that are not in the game's own files.
    pub version: String,
    /// What users may set.
    pub settings: Vec<ParamSpec>,
    /// Whether it takes any other key too.
    pub other_settings: bool,
}

#[derive(Deserialize)]
struct Described {
    name: String,
    #[serde(default)]
    about: String,
    #[serde(default)]
    version: String,
    #[serde(default)]
    settings: Vec<Map<String, Value>>,
    #[serde(default)]
    other_settings: bool,
}

impl Description {
    /// Reads and checks the answer to `describe`.
    pub fn parse(json: &str) -> Result<Self, String> {
        let Described { name, about, version, settings, other_settings } = read(json)?;
        text::check_name(&name, &mut HashSet::new())?;
        let settings = ParamSpec::declared(settings)?;
        Ok(Self { name, about, version, settings, other_settings })
    }

    /// Checks what the user typed. `read_file` is given the path of each file setting.
    pub fn resolve(
        &self,
        typed: &[(String, String)],
        mut read_file: impl FnMut(&str) -> Result<Vec<u8>, String>,
    ) -> Result<Values, Refusal> {
        let is_own = |key: &str| {
            self.settings.iter().any(|own| text::normalise(&own.name) == text::normalise(key))
        };
        let (own, others): (Vec<_>, Vec<_>) =
            typed.iter().cloned().partition(|(key, _)| is_own(key) || !self.other_settings);
        let values = Values::resolve(&self.settings, &own, |_, path| read_file(path))?;
        Ok(values.with(others.into_iter().map(|(key, value)| (key, value.into_bytes()))))
    }

    /// The settings as the game gets them, and as bots do, who get no files.
    pub fn settings_as_json(&self, values: &Values) -> [Map<String, Value>; 2] {
        let (mut all, mut public) = (Map::new(), Map::new());
        for (name, value) in values.iter() {
            let kind = self.settings.iter().find(|own| own.name == name).map(|own| &own.kind);
            let value = kind.unwrap_or(&Kind::Text).as_json(value);
            public.extend((kind != Some(&Kind::File)).then(|| (name.to_owned(), value.clone())));
            all.insert(name.to_owned(), value);
        }
        [all, public]
    }
}

/// What a game with its settings declares. League databases store it as JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    /// The fewest and the most.
    pub seats: [usize; 2],
    /// The least and the most.
    pub payoffs: [f64; 2],
    /// Whether the payoffs always add up to the same total.
    pub zero_sum: bool,
    /// Whether every seat may know the whole position.
    pub perfect_information: bool,
    /// The name of each seat, if they are different sides.
    pub sides: Vec<String>,
    /// Whether it is ranked by Elo rating, and not by payoff.
    pub is_rated: bool,
    /// The usual length of a league.
    pub cycles: Option<u32>,
    /// The steps within which every match ends.
    pub most_steps: u32,
    /// The seconds that a step takes at most.
    pub step_time: Option<f64>,
}

impl Facts {
    /// Reads and checks the answer to `configure`.
    pub fn parse(json: &str) -> Result<Self, String> {
        let mut fields: Map<String, Value> = read(json)?;
        fields.retain(|_, value| !value.is_null());
        if let Some(seats) = fields.get_mut("seats").filter(|seats| seats.is_number()) {
            *seats = json!([seats.clone(), seats.clone()]);
        }
        let fields = &fields;
        let seats =
            fact(fields, "seats", "2 to 16, or the fewest and the most", |it: &[usize; 2]| {
                2 <= it[0] && it[0] <= it[1] && it[1] <= Seat::MAX
            })?
            .ok_or("it does not declare its `seats`")?;
        let is_range = |it: &[f64; 2]| it[0] <= it[1] && it[0] >= -1e12 && it[1] <= 1e12;
        let payoffs = fact(fields, "payoffs", "the least and the most, within ±1e12", is_range)?;
        let are_sides = |sides: &Vec<String>| {
            let taken = &mut HashSet::new();
            let are_names = sides.iter().all(|side| text::check_name(side, taken).is_ok());
            sides.is_empty() || are_names && seats == [sides.len(); 2]
        };
        let sides = fact(fields, "sides", "a different word for each of its seats", are_sides)?;
        let is_score = |score: &String| ["payoff", "elo"].contains(&score.as_str());
        let flag = |name| fact(fields, name, "true or false", |_: &bool| true);
        let count = |name, most: u32| {
            fact(fields, name, &format!("from 1 to {most}"), |it: &u32| (1..=most).contains(it))
        };
        let is_time = |seconds: &f64| (1e-9..=3600.0).contains(seconds);
        Ok(Self {
            seats,
            payoffs: payoffs.ok_or("it does not declare its `payoffs`")?,
            zero_sum: flag("zero_sum")?.unwrap_or(false),
            perfect_information: flag("perfect_information")?.unwrap_or(false),
            sides: sides.unwrap_or_default(),
            is_rated: fact(fields, "score", "payoff or elo", is_score)?
                .is_some_and(|it| it == "elo"),
            cycles: count("cycles", MOST_CYCLES)?,
            most_steps: count("most_steps", u32::MAX)?.unwrap_or(USUAL_MOST_STEPS),
            step_time: fact(fields, "step_time", "seconds, from 1e-9 to 3600", is_time)?,
        })
    }

    /// What it is held to when there are `headcount` bots to seat.
    pub fn promises(&self, headcount: usize) -> Promises {
        let ([fewest, most], [worst, best]) = (self.seats, self.payoffs);
        let seats = headcount.min(most).max(fewest).clamp(2, Seat::MAX);
        Promises { seats, bounds: Bounds { worst, best }, most_steps: self.most_steps }
    }
}

fn fact<T: for<'a> Deserialize<'a>>(
    fields: &Map<String, Value>,
    name: &str,
    expected: &str,
    is_sound: impl FnOnce(&T) -> bool,
) -> Result<Option<T>, String> {
    let Some(value) = fields.get(name) else { return Ok(None) };
    let wrong =
        || format!("its `{name}` must be {expected}, not {}", text::excerpt(&value.to_string()));
    T::deserialize(value).ok().filter(is_sound).map(Some).ok_or_else(wrong)
}

fn read<T: for<'a> Deserialize<'a>>(json: &str) -> Result<T, String> {
    let mut fields: Map<String, Value> =
        serde_json::from_str(json).map_err(|why| why.to_string())?;
    fields.retain(|_, value| !value.is_null());
    T::deserialize(fields).map_err(|why| format!("what it says of itself is malformed: {why}"))
}
