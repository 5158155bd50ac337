//! Checks and shows the hands of a `.phh` or `.phhs` file.

use std::collections::HashSet;
use std::path::Path;

use arena_engine::{Error, Result, files};
use arena_games::holdem::Chips;
use arena_games::holdem::phh::{self, Checked, History};
use arena_games::text;
use arena_results::render::{self, Column, Format, Grid, count};
use serde_json::{Value, json};

use crate::output;

const LARGEST_FILE_MIB: u64 = 256;

/// The text of one hand. Hands are parsed one by one, so that a file's size costs little memory.
struct Section<'a> {
    /// What its heading says, or `1` in a file of one hand.
    name: &'a str,
    /// The lines of the file before `body`.
    offset: usize,
    body: &'a str,
    /// Whether an earlier one has its name.
    is_repeat: bool,
}

/// A hand that cannot be read ends the work, or if it `keeps_going` is only named.
pub(super) fn run(
    file: &Path,
    which: Option<&str>,
    keeps_going: bool,
    format: Format,
) -> Result<()> {
    let source = text::decode(&files::read(file, LARGEST_FILE_MIB)?);
    let in_file = |reason: String| Error::Input(reason).at(file.display());
    let (mut hands, mut refused) = (Vec::new(), Vec::new());
    for section in split(&source).iter().filter(|it| which.is_none_or(|name| name == it.name)) {
        let name = section.name;
        match section.check() {
            Ok(hand) => hands.push((name, hand)),
            Err(reason) if keeps_going => {
                output::warn(format_args!("hand {name}: {reason}"));
                refused.push(json!({ "hand": name, "reason": reason }));
            }
            Err(reason) => return Err(in_file(format!("hand {name}: {reason}"))),
        }
    }
    if hands.is_empty() && refused.is_empty() {
        return Err(in_file(format!("there is no hand {}", which.unwrap_or("in it"))));
    } else if hands.is_empty() {
        return Err(in_file("no hand can be read".to_owned()));
    }
    match format {
        Format::Table => {
            hands.iter().try_for_each(|(name, hand)| output::print_lines(&story(name, hand)))?
        }
        Format::Json => {
            let hands = Vec::from_iter(hands.iter().map(|(name, hand)| as_json(name, hand)));
            output::print(&render::json(&json!({ "hands": hands, "refused": refused })))?;
        }
        format @ (Format::Csv | Format::Markdown | Format::Latex) => {
            output::print(&grid(&hands).render(format))?
        }
    }
    let legal = count(hands.len() as u64, "hand is", "hands are");
    output::note(match refused.len() {
        0 => format!("{legal} legal."),
        others => format!("{legal} legal, and {others} cannot be read."),
    });
    Ok(())
}

/// The name in a line such as `[12]`.
fn heading(line: &str) -> Option<&str> {
    let name = line.split('#').next()?.trim().strip_prefix('[')?.strip_suffix(']')?.trim();
    (!name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit())).then_some(name)
}

/// Cuts at each heading.
fn split(source: &str) -> Vec<Section<'_>> {
    let mut sections = vec![Section { name: "1", offset: 0, body: source, is_repeat: false }];
    let (mut names, mut start, mut position) = (HashSet::new(), 0, 0);
    for (offset, line) in (1..).zip(source.split_inclusive('\n')) {
        if let (Some(name), Some(previous)) = (heading(line), sections.last_mut()) {
            previous.body = &source[start..position];
            start = position + line.len();
            let (body, is_repeat) = (&source[start..], !names.insert(name));
            sections.push(Section { name, offset, body, is_repeat });
        }
        position += line.len();
    }
    if sections[0].body.lines().all(|line| line.trim().is_empty() || line.trim().starts_with('#')) {
        sections.remove(0);
    }
    sections
}

impl Section<'_> {
    fn check(&self) -> Result<Checked, String> {
        if self.is_repeat {
            return Err(format!("line {}: this number is there twice", self.offset));
        }
        let history: History = toml::from_str(self.body).map_err(|error| {
            format!("line {}: {}", self.offset + text::line_of(self.body, &error), error.message())
        })?;
        let checked = phh::check(&history)?;
        let stacks = checked.finishing_stacks.iter();
        let computed = Vec::from_iter(stacks.map(|&chips| checked.money.amount(chips)));
        if let Some(stated) = history.finishing_stacks.filter(|stated| *stated != computed) {
            let listed =
                |stacks: &[f64]| text::join(&Vec::from_iter(stacks.iter().map(f64::to_string)));
            let (name, stated, computed) = (self.name, listed(&stated), listed(&computed));
            output::warn(format_args!(
                "hand {name} ends with {computed}, but the file says {stated}"
            ));
        }
        Ok(checked)
    }
}

fn as_json(name: &str, hand: &Checked) -> Value {
    let number = |&chips: &Chips| match hand.money.amount(chips) {
        whole if whole.fract() == 0.0 => json!(whole as u64),
        amount => json!(amount),
    };
    let list = |amounts: &[Chips]| Value::from_iter(amounts.iter().map(number));
    json!({
        "hand": name, "players": hand.players, "starting_stacks": list(&hand.starting_stacks),
        "finishing_stacks": list(&hand.finishing_stacks),
        "options": Value::from_iter(hand.options.iter().map(|options| list(options))),
    })
}

fn story(name: &str, hand: &Checked) -> String {
    let stacks = hand.players.iter().zip(&hand.finishing_stacks);
    let ending =
        stacks.map(|(player, &stack)| format!("  {player} ends with {}", hand.money.show(stack)));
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
                .map(|stacks| hand.money.show(stacks[seat]));
            vec![(*name).to_owned(), hand.players[seat].clone(), start, finish]
        })
    });
    let stacks = ["starting_stack", "finishing_stack"].map(Column::figures);
    let columns =
        [Column::figures("hand"), Column::text("player")].into_iter().chain(stacks).collect();
    Grid { columns, rows: rows.collect() }
}
