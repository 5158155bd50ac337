//! A position as data, for the pages to draw. `docs/reference/scenes.md` gives the JSON.
//!
//! Lengths are in cells: a square of a board is 1 wide. `x` grows to the right and `y` downwards, and
//! they give a shape's centre. Later shapes cover earlier ones.

use std::collections::BTreeMap;
use std::num::NonZeroU8;

use serde::{Deserialize, Serialize};

use crate::Seat;

const MOST_BYTES: usize = 256 << 10;
const MOST_PARTS: usize = 10_000;
const FURTHEST: f32 = 1000.0;

/// What a seat or a spectator sees at one moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scene {
    /// From the back to the front.
    pub shapes: Vec<Shape>,
    /// How each seat stands, if the game can tell. The highest is ahead.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scores: Vec<f64>,
    /// The part of the match, such as `Hand 12`. A viewer can skip from one to the next.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub round: String,
    /// What has just happened, if that is worth marking, such as `Capture`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub moment: String,
    /// The finishing place of each seat that is out of the match. It may be empty if none is.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub places: Vec<Option<NonZeroU8>>,
}

/// A colour, which the page chooses to suit its theme.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "serde_json::Value", into = "serde_json::Value")]
#[expect(missing_docs, reason = "these are the colours' names")]
pub enum Paint {
    #[default]
    Plain,
    Grey,
    Dark,
    Wood,
    Felt,
    Red,
    Green,
    Blue,
    Yellow,
    Purple,
    Seat(Seat),
}

impl Paint {
    const NAMED: [(&str, Self); 10] = [
        ("plain", Self::Plain),
        ("grey", Self::Grey),
        ("dark", Self::Dark),
        ("wood", Self::Wood),
        ("felt", Self::Felt),
        ("red", Self::Red),
        ("green", Self::Green),
        ("blue", Self::Blue),
        ("yellow", Self::Yellow),
        ("purple", Self::Purple),
    ];

    /// The colour of the seat with this index.
    pub fn of(seat: usize) -> Self {
        Self::Seat(Seat::new(seat))
    }
}

impl From<Paint> for serde_json::Value {
    fn from(paint: Paint) -> Self {
        match paint {
            Paint::Seat(seat) => seat.index().into(),
            _ => Paint::NAMED.iter().find(|named| named.1 == paint).map(|named| named.0).into(),
        }
    }
}

impl TryFrom<serde_json::Value> for Paint {
    type Error = String;

    fn try_from(value: serde_json::Value) -> Result<Self, String> {
        let seat = value.as_u64().filter(|&seat| seat < Seat::MAX as u64);
        let named = || Self::NAMED.iter().find(|named| value == named.0).map(|named| named.1);
        seat.map(|seat| Self::of(seat as usize)).or_else(named).ok_or_else(|| {
            let (value, names) = (value.to_string(), Self::NAMED.map(|named| named.0).join(", "));
            let value = crate::text::excerpt(&value);
            format!("{value} is no paint; give a seat's number or one of {names}")
        })
    }
}

/// A place: `x`, then `y`.
pub type At = [f32; 2];

/// One part of a scene. Clicking a cell, point, box or piece that has a name chooses among the actions
/// whose names hold it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "shape", rename_all = "snake_case", deny_unknown_fields)]
#[expect(missing_docs, reason = "the fields are those of the documented JSON")]
pub enum Shape {
    /// A board of squares, with a character for each. `at` is the centre of the first.
    Grid {
        #[serde(default)]
        at: At,
        rows: Vec<String>,
        #[serde(default)]
        pieces: BTreeMap<char, Paint>,
        #[serde(default)]
        squares: BTreeMap<char, Paint>,
        #[serde(default)]
        paint: Paint,
        #[serde(default)]
        column_names: Vec<String>,
        #[serde(default)]
        row_names: Vec<String>,
        #[serde(default)]
        separator: String,
    },
    /// Named points, and lines between them.
    Graph {
        points: BTreeMap<String, At>,
        #[serde(default)]
        lines: Vec<[String; 2]>,
    },
    /// A filled rectangle, whose corners have `radius`.
    Box {
        at: At,
        #[serde(default = "cell")]
        size: [f32; 2],
        #[serde(default)]
        radius: f32,
        #[serde(default)]
        paint: Paint,
        #[serde(default, skip_serializing_if = "String::is_empty")]
        name: String,
    },
    /// A disc with a few characters on it.
    Piece {
        at: At,
        #[serde(default = "one")]
        size: f32,
        #[serde(default)]
        paint: Paint,
        #[serde(default, skip_serializing_if = "String::is_empty")]
        text: String,
        #[serde(default, skip_serializing_if = "String::is_empty")]
        name: String,
    },
    /// A playing card, which lies face down unless it has a `face`.
    Card {
        at: At,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        face: Option<String>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        faded: bool,
    },
    /// A pile of chips with its amount, or nothing for 0.
    Chips { at: At, amount: f64 },
    /// A gauge that is filled to `share`, from 0 to 1.
    Bar {
        at: At,
        #[serde(default = "one")]
        width: f32,
        share: f32,
        #[serde(default)]
        paint: Paint,
    },
    /// A line of text, which is cut to `width`.
    Label {
        at: At,
        text: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        width: Option<f32>,
        #[serde(default = "one")]
        size: f32,
    },
    /// A frame around what has just moved.
    Highlight {
        at: At,
        #[serde(default = "cell")]
        size: [f32; 2],
    },
    /// The path of a move.
    Arrow { path: Vec<At> },
    /// A drawing in characters of one width. `at` is its top left corner.
    Text {
        #[serde(default)]
        at: At,
        text: String,
    },
}

fn one() -> f32 {
    1.0
}

fn cell() -> [f32; 2] {
    [1.0; 2]
}

impl Shape {
    /// A piece that has no name.
    pub fn piece(at: At, size: f32, paint: Paint, text: impl Into<String>) -> Self {
        Self::Piece { at, size, paint, text: text.into(), name: String::new() }
    }

    /// A box that has no name.
    pub fn panel(at: At, size: [f32; 2], radius: f32, paint: Paint) -> Self {
        Self::Box { at, size, radius, paint, name: String::new() }
    }

    /// A label of the usual size.
    pub fn label(at: At, width: f32, text: impl Into<String>) -> Self {
        Self::Label { at, text: text.into(), width: Some(width), size: 1.0 }
    }

    /// A smaller one.
    pub fn note(at: At, width: f32, text: impl Into<String>) -> Self {
        Self::Label { at, text: text.into(), width: Some(width), size: 0.8 }
    }

    /// How many things are drawn for it, and all its lengths.
    fn measure(&self) -> Result<(usize, Vec<f32>), String> {
        Ok(match self {
            Self::Grid { at, rows, column_names, row_names, .. } => {
                let widest = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
                (rows.len() * widest.max(1) + column_names.len() + row_names.len(), at.to_vec())
            }
            Self::Graph { points, lines } => {
                if let Some(end) = lines.iter().flatten().find(|end| !points.contains_key(*end)) {
                    return Err(format!("a line ends at `{end}`, which is not one of the points"));
                }
                (points.len() + lines.len(), points.values().flatten().copied().collect())
            }
            Self::Box { at, size, radius, .. } => (1, [&at[..], size, &[*radius]].concat()),
            Self::Highlight { at, size } => (1, [*at, *size].concat()),
            Self::Piece { at, size, .. } | Self::Bar { at, width: size, .. } => {
                (1, vec![at[0], at[1], *size])
            }
            Self::Label { at, width, size, .. } => {
                (1, vec![at[0], at[1], *size, width.unwrap_or_default()])
            }
            Self::Card { at, .. } | Self::Chips { at, .. } => (1, at.to_vec()),
            Self::Text { at, text } => (text.lines().count(), at.to_vec()),
            Self::Arrow { path } => (path.len(), path.concat()),
        })
    }
}

impl Scene {
    /// The scene of a game that draws only in characters.
    pub fn of_text(text: String) -> Self {
        Self { shapes: vec![Shape::Text { at: At::default(), text }], ..Self::default() }
    }

    /// Reads what an outside game has said, or tells what is wrong with it.
    pub fn parse(json: &str) -> Result<Self, String> {
        if json.len() > MOST_BYTES {
            return Err(format!("it has more than {} KiB", MOST_BYTES >> 10));
        }
        let scene: Self = serde_json::from_str(json).map_err(|why| why.to_string())?;
        let mut parts = 0;
        for (shape, number) in scene.shapes.iter().zip(1..) {
            let (own, lengths) = shape.measure().map_err(|why| format!("shape {number}: {why}"))?;
            if lengths.iter().any(|length| length.abs() > FURTHEST) {
                return Err(format!("shape {number} reaches further than {FURTHEST} cells"));
            }
            parts += own;
        }
        if parts > MOST_PARTS {
            return Err(format!("it has more than {MOST_PARTS} shapes, cells, points and lines"));
        }
        for (count, what) in [(scene.scores.len(), "scores"), (scene.places.len(), "places")] {
            if count > Seat::MAX {
                return Err(format!("it has {count} {what}, more than any game has seats"));
            }
        }
        Ok(scene)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scene_is_read_with_its_defaults_and_written_back() {
        let json = r#"{"shapes": [{"shape": "piece", "at": [1, 2], "paint": 1},
                                  {"shape": "box", "at": [0, 0], "paint": "felt"}]}"#;
        let scene = Scene::parse(json).unwrap();
        let piece = Shape::piece([1.0, 2.0], 1.0, Paint::of(1), "");
        assert_eq!(scene.shapes, [piece, Shape::panel([0.0; 2], [1.0; 2], 0.0, Paint::Felt)]);
        assert_eq!(Scene::parse(&serde_json::to_string(&scene).unwrap()), Ok(scene));
    }

    #[test]
    fn a_wrong_scene_is_refused_with_its_cause() {
        let huge = format!(r#"{{"shape": "grid", "rows": {:?}}}"#, vec![".".repeat(101); 100]);
        for (shape, cause) in [
            (r#"{"shape": "star"}"#, "unknown variant `star`"),
            (r#"{"shape": "piece"}"#, "missing field `at`"),
            (r#"{"shape": "piece", "at": [0, 0], "colour": 1}"#, "unknown field `colour`"),
            (r#"{"shape": "piece", "at": [0, 0], "paint": "url(x)"}"#, "is no paint"),
            (r#"{"shape": "piece", "at": [0, 0], "paint": 99}"#, "99 is no paint"),
            (r#"{"shape": "card", "at": [0, 1e300]}"#, "shape 1 reaches further"),
            (r#"{"shape": "graph", "points": {"a": [0, 0]}, "lines": [["a", "b"]]}"#, "`b`"),
            (&huge, "more than 10000"),
        ] {
            let why = Scene::parse(&format!(r#"{{"shapes": [{shape}]}}"#)).unwrap_err();
            assert!(why.contains(cause), "{why}");
        }
    }
}
