//! What a game's program offers the seats that are to act, by name.

use std::fmt;

use arena_core::game_code::Status;
use arena_core::referee::Abort;
use arena_core::{Action, Part, Seat, Word};
use arena_games::generic::ViewText;
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

/// One seat's entry in the `legal` of a status.
#[derive(Default)]
pub(super) struct Offer {
    /// The names of the actions of each of its turns.
    turns: Vec<Vec<String>>,
    /// The names of those turns, if the move has parts. With none, the seat has nothing to choose.
    parts: Option<Vec<String>>,
}

impl<'de> Deserialize<'de> for Offer {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Offer {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of names, or an object with such a list for each part of the move")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, names: A) -> Result<Self, A::Error> {
        let names = Vec::deserialize(serde::de::value::SeqAccessDeserializer::new(names))?;
        Ok(Self { turns: vec![names], parts: None })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut parts: A) -> Result<Self, A::Error> {
        let parts = std::iter::from_fn(|| parts.next_entry::<String, Vec<String>>().transpose());
        let (parts, turns) = parts.collect::<Result<_, _>>()?;
        Ok(Self { turns, parts: Some(parts) })
    }
}

impl Offer {
    /// Checks its names, and gives `seat` its turns.
    pub(super) fn add_to(&self, status: &mut Status, seat: Seat) -> Result<(), Abort> {
        ViewText::check_parts(self.parts.iter().flatten())?;
        for names in &self.turns {
            names.iter().try_for_each(|name| ViewText::check_name(name))?;
            status.actions.extend(names.iter().map(|name| action_named(name)));
            status.end_turn(seat);
        }
        Ok(())
    }

    /// The move as JSON, given the place in its list of each turn's action.
    pub(super) fn chosen(&self, places: impl Iterator<Item = usize>) -> String {
        let quoted = |name: &String| serde_json::to_string(name).expect("it is a string");
        let names = self.turns.iter().zip(places).map(|(names, place)| quoted(&names[place]));
        let Some(parts) = &self.parts else { return names.collect() };
        let fields = parts.iter().zip(names).map(|(part, name)| quoted(part) + ":" + &name);
        format!("{{{}}}", Vec::from_iter(fields).join(","))
    }

    /// For a view, given the actions of each turn.
    pub(super) fn text<'a>(&self, actions: impl Iterator<Item = &'a [Action]>) -> ViewText {
        let mut turns = actions.map(<[_]>::to_vec).zip(self.turns.iter().cloned());
        let Some(parts) = self.parts.clone() else {
            let (actions, names) = turns.next().unwrap_or_default();
            return ViewText { actions, names, ..ViewText::default() };
        };
        let part = |(name, (actions, names))| Part { name, actions, names };
        ViewText { parts: parts.into_iter().zip(turns).map(part).collect(), ..ViewText::default() }
    }
}

/// A name that is a number stands for that number, and any other for its hash with the top bit set.
/// So one name is one action in every position. Leagues store these.
fn action_named(name: &str) -> Action {
    const TOP_BIT: Word = 1 << 63;
    let is_plain =
        name.bytes().all(|byte| byte.is_ascii_digit()) && (name == "0" || !name.starts_with('0'));
    let number = name.parse().ok().filter(|&number| is_plain && number < TOP_BIT);
    Action(number.unwrap_or_else(|| {
        let hash = blake3::hash(name.as_bytes());
        TOP_BIT | Word::from_le_bytes(*hash.as_bytes().first_chunk().expect("it has 32 bytes"))
    }))
}
