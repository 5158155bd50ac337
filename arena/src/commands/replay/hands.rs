//! Checks and shows the hands of a `.phh` or `.phhs` file.

use std::collections::HashSet;
use std::path::Path;

use arena_engine::{Error, Result, files};
use arena_games::holdem::phh::{self, Checked, History};
use arena_games::text;
use arena_results::render::{self, Column, Format, Grid, count};
use serde_json::json;

use crate::output;

const LARGEST_FILE_MIB: u64 = 256;

/// The text of one hand. Hands are parsed one by one, so that a file's size costs little memory.
struct Section<'a> {
    /// What its heading says, or `1` in a file of one hand.
    name: &'a str,
    /// The lines of the file before `body`.
    offset: usize,
    body: &'a str,
}

pub(super) fn run(file: &Path, which: Option<&str>, format: Format) -> Result<()> {
    let source = text::decode(&files::read(file, LARGEST_FILE_MIB)?);
    let hands = check_all(&source, which).map_err(|error| error.at(file.display()))?;
    match format {
        Format::Table => {
            hands.iter().try_for_each(|(name, hand)| output::print_lines(&story(name, hand)))?
        }
        Format::Json => {
            let hands = hands.iter().map(|(name, hand)| {
                json!({
                    "hand": name, "players": hand.players, "starting_stacks": hand.starting_stacks,
                    "finishing_stacks": hand.finishing_stacks, "options": hand.options,
                })
            });
            output::print(&render::json(&json!({ "hands": hands.collect::<Vec<_>>() })))?;
        }
        format @ (Format::Csv | Format::Markdown) => output::print(&grid(&hands).render(format))?,
    }
    output::note(format_args!("{} legal.", count(hands.len() as u64, "hand is", "hands are")));
    Ok(())
}

fn check_all<'a>(source: &'a str, only: Option<&str>) -> Result<Vec<(&'a str, Checked)>> {
    let mut sections = split(source)?;
    sections.retain(|section| only.is_none_or(|name| name == section.name));
    if sections.is_empty() {
        return Err(Error::input(format!("there is no hand {}", only.unwrap_or("in it"))));
    }
    let check = |section: &Section<'a>| {
        let checked =
            section.check().map_err(|error| error.at(format!("hand {}", section.name)))?;
        Ok((section.name, checked))
    };
    sections.iter().map(check).collect()
}

/// The name in a line such as `[12]`.
fn heading(line: &str) -> Option<&str> {
    let name = line.split('#').next()?.trim().strip_prefix('[')?.strip_suffix(']')?.trim();
    (!name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit())).then_some(name)
}

/// Cuts at each heading.
fn split(source: &str) -> Result<Vec<Section<'_>>> {
    let mut sections = vec![Section { name: "1", offset: 0, body: source }];
    let (mut names, mut start, mut position) = (HashSet::new(), 0, 0);
    for (number, line) in (1..).zip(source.split_inclusive('\n')) {
        if let (Some(name), Some(previous)) = (heading(line), sections.last_mut()) {
            if !names.insert(name) {
                return Err(Error::input(format!("line {number}: hand {name} is there twice")));
            }
            previous.body = &source[start..position];
            start = position + line.len();
            sections.push(Section { name, offset: number, body: &source[start..] });
        }
        position += line.len();
    }
    if sections[0].body.lines().all(|line| line.trim().is_empty() || line.trim().starts_with('#')) {
        sections.remove(0);
    }
    Ok(sections)
}

impl Section<'_> {
    fn check(&self) -> Result<Checked> {
        let history: History = toml::from_str(self.body).map_err(|error| {
            let line = self.offset + text::line_of(self.body, &error);
            Error::input(format!("line {line}: {}", error.message()))
        })?;
        let checked = phh::check(&history).map_err(Error::Input)?;
        let computed: Vec<_> = checked.finishing_stacks.iter().map(|&chips| chips as f64).collect();
        if let Some(stated) = history.finishing_stacks.filter(|stated| *stated != computed) {
            let listed = |stacks: &[f64]| {
                let stacks: Vec<_> = stacks.iter().copied().map(text::number).collect();
                text::join(&stacks)
            };
            let (name, stated, computed) = (self.name, listed(&stated), listed(&computed));
            output::warn(format_args!(
                "hand {name} ends with {computed}, but the file says {stated}"
            ));
        }
        Ok(checked)
    }
}

fn story(name: &str, hand: &Checked) -> String {
    let stacks = hand.players.iter().zip(&hand.finishing_stacks);
    let ending = stacks.map(|(player, stack)| format!("  {player} ends with {stack}"));
    let lines: Vec<_> = hand
        .commentary
        .iter()
        .cloned()
        .chain(ending)
        .map(|line| render::printable(&line))
        .collect();
    format!("Hand {name}\n{}\n", lines.join("\n"))
}

fn grid(hands: &[(&str, Checked)]) -> Grid {
    let rows = hands.iter().flat_map(|(name, hand)| {
        (0..hand.players.len()).map(move |seat| {
            let [start, finish] = [&hand.starting_stacks, &hand.finishing_stacks]
                .map(|stacks| stacks[seat].to_string());
            vec![(*name).to_owned(), hand.players[seat].clone(), start, finish]
        })
    });
    let stacks = ["starting_stack", "finishing_stack"].map(Column::figures);
    let columns =
        [Column::figures("hand"), Column::text("player")].into_iter().chain(stacks).collect();
    Grid { columns, rows: rows.collect() }
}
