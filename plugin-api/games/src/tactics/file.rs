//! The TOML file in which a designer writes the rules.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use arena_core::text;
use serde::Deserialize;

use super::{Ability, Board, Cell, Character, Effect, Mode, Tactics, Terrain};

pub(super) const STANDARD: &str = include_str!("standard.toml");

const LARGEST_FILE: usize = 1 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct RulesFile {
    action_points: u32,
    rounds: u32,
    map: String,
    starts: Vec<[[u8; 2]; 2]>,
    storm: Storm,
    raid: Raid,
    characters: Vec<CharacterEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Storm {
    from: u32,
    closes: u32,
    damage: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Raid {
    points: u32,
    radius: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CharacterEntry {
    name: String,
    hp: u32,
    actions: Vec<ActionEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct ActionEntry {
    name: String,
    cost: u32,
    range: [u32; 2],
    damage: Option<u32>,
    area: Option<u32>,
    push: Option<u32>,
    pull: Option<u32>,
    slow: Option<u32>,
    needs_sight: Option<bool>,
    heal: Option<u32>,
    #[serde(default, rename = "move")]
    moves: bool,
}

/// The rules, and each start as the cells of the first mover and the second.
pub(super) fn read(source: &str, mode: Mode) -> Result<(Tactics, Vec<[Cell; 2]>), String> {
    if source.len() > LARGEST_FILE {
        return Err("the file is larger than 1 MiB".to_owned());
    }
    let file: RulesFile =
        toml::from_str(source).map_err(|error| text::toml_error(source, &error))?;
    let board = board(&file.map).map_err(|why| format!("`map`: {why}"))?;
    let action_points = within("action-points", file.action_points, 1..=20)?;
    within("the number of characters", file.characters.len() as u32, 1..=12)?;
    check_names(file.characters.iter().map(|entry| &entry.name), &[])?;
    let characters = file.characters.iter().map(|entry| {
        entry
            .character(&board, action_points)
            .map_err(|why| format!("character `{}`: {why}", entry.name))
    });

    within("the number of starts", file.starts.len() as u32, 1..=1000)?;
    let starts: Vec<_> =
        file.starts.iter().map(|start| start.map(|[x, y]| Cell { x, y })).collect();
    if let Some([a, b]) =
        starts.iter().find(|[a, b]| a == b || !board.is_floor(*a) || !board.is_floor(*b))
    {
        return Err(format!("`starts`: {a} and {b} are not two different floor cells"));
    }
    let rules = Tactics {
        mode,
        characters: characters.collect::<Result<_, _>>()?,
        action_points,
        rounds: within("rounds", file.rounds, 1..=1000)?,
        storm_from: file.storm.from,
        storm_closes: file.storm.closes,
        storm_damage: file.storm.damage,
        raid_points: within("raid.points", file.raid.points, 1..=1000)?,
        raid_radius: file.raid.radius,
        board,
    };
    Ok((rules, starts))
}

fn board(map: &str) -> Result<Board, String> {
    let rows: Vec<&str> = map.lines().map(str::trim).filter(|row| !row.is_empty()).collect();
    let width = rows.first().map_or(0, |row| row.chars().count());
    let mut terrain = Vec::new();
    for (y, row) in rows.iter().enumerate() {
        if row.chars().count() != width {
            return Err(format!(
                "row {y} has {} cells, but row 0 has {width}",
                row.chars().count()
            ));
        }
        for (x, symbol) in row.chars().enumerate() {
            let kind =
                Terrain::ALL.into_iter().find(|kind| kind.symbol().eq_ignore_ascii_case(&symbol));
            terrain
                .push(kind.ok_or_else(|| format!("`{symbol}` at {x},{y} is not `.`, `#` or `o`"))?);
        }
    }
    Board::new(width, terrain)
}

impl CharacterEntry {
    fn character(&self, board: &Board, action_points: u32) -> Result<Character, String> {
        within("the number of actions", self.actions.len() as u32, 0..=8)?;
        check_names(self.actions.iter().map(|entry| &entry.name), &["pass", "step"])?;
        let mut abilities = vec![
            Ability::new("pass".to_owned(), 0, 0..=0, Effect::Pass, board),
            Ability::new("step".to_owned(), 1, 1..=1, Effect::Move, board),
        ];
        for entry in &self.actions {
            let ability = entry.ability(board, action_points);
            abilities.push(ability.map_err(|why| format!("action `{}`: {why}", entry.name))?);
        }
        Ok(Character {
            name: self.name.clone(),
            hp: within("hp", self.hp, 1..=100_000)?,
            abilities,
        })
    }
}

impl ActionEntry {
    fn ability(&self, board: &Board, action_points: u32) -> Result<Ability, String> {
        const FURTHEST: u32 = 2 * Board::LONGEST_SIDE as u32;
        let amount = |name, value: Option<u32>, most| within(name, value.unwrap_or(0), 0..=most);
        let attack_fields = [self.damage, self.area, self.push, self.pull, self.slow];
        let attacks = attack_fields.iter().any(Option::is_some) || self.needs_sight.is_some();
        let effect = match (attacks, self.heal, self.moves) {
            _ if self.push.is_some() && self.pull.is_some() => {
                return Err("it cannot both `push` and `pull`".into());
            }
            (true, None, false) => Effect::Attack {
                damage: amount("damage", self.damage, 100_000)?,
                area: amount("area", self.area, FURTHEST)?,
                push: amount("push", self.push, FURTHEST)? as i32
                    - amount("pull", self.pull, FURTHEST)? as i32,
                slow: amount("slow", self.slow, action_points)?,
                needs_sight: self.needs_sight.unwrap_or(true),
            },
            (false, Some(_), false) => Effect::Heal(amount("heal", self.heal, 100_000)?),
            (false, None, true) => Effect::Move,
            _ => {
                return Err(
                    "it must be just one of an attack (`damage`), a `heal` and a `move`".into()
                );
            }
        };
        let [near, far] = self.range;
        let range = within("range", near, 0..=FURTHEST)?..=within("range", far, near..=FURTHEST)?;
        Ok(Ability::new(
            self.name.clone(),
            within("cost", self.cost, 1..=action_points)?,
            range,
            effect,
            board,
        ))
    }
}

fn within(field: &str, value: u32, allowed: RangeInclusive<u32>) -> Result<u32, String> {
    let (least, most) = (allowed.start(), allowed.end());
    let field = if field.contains(' ') { field.to_owned() } else { format!("`{field}`") };
    allowed
        .contains(&value)
        .then_some(value)
        .ok_or_else(|| format!("{field} must be from {least} to {most}, not {value}"))
}

fn check_names<'a>(names: impl Iterator<Item = &'a String>, taken: &[&str]) -> Result<(), String> {
    let mut seen: HashSet<String> = taken.iter().map(|&name| name.to_owned()).collect();
    for name in names {
        // Some systems write an accent as a character of its own.
        let is_accent = |c| ('\u{300}'..='\u{36F}').contains(&c);
        let is_typable =
            name.chars().all(|c| c.is_alphanumeric() || is_accent(c) || " -_'".contains(c));
        if !is_typable || name.trim() != name || !(1..=24).contains(&name.chars().count()) {
            return Err(format!(
                "the `name` `{}` must be 1 to 24 letters and digits",
                text::excerpt(name)
            ));
        }
        if !seen.insert(text::normalise(name)) {
            return Err(format!("the `name` `{name}` is taken"));
        }
    }
    Ok(())
}
