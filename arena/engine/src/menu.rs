//! A seat's move as programs read and write it: whole, or in parts.

use arena_core::{Action, Game, Part, Seat, Word, text};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

/// The actions that are listed for a seat. It is written as a list of names, or as an object of those.
pub(crate) enum Menu {
    /// The part has no name.
    Whole(Part),
    InParts(Vec<Part>),
}

impl Menu {
    /// `actions` are those that are listed if the move is whole.
    pub(crate) fn of(game: &dyn Game, seat: Seat, view: &[Word], actions: Vec<Action>) -> Self {
        let parts = game.parts(view);
        if !parts.is_empty() {
            return Self::InParts(parts);
        }
        let names = game.format_actions(seat, view, &actions);
        Self::Whole(Part { name: String::new(), actions, names })
    }

    /// The move `actions` by its names. `unlisted` names an action that is not on the menu.
    pub(crate) fn write(&self, actions: &[Action], unlisted: impl Fn(Action) -> String) -> Value {
        let name = |(part, &action): (&Part, &Action)| {
            let listed = part.actions.iter().zip(&part.names).find(|it| *it.0 == action);
            Value::from(listed.map_or_else(|| unlisted(action), |it| it.1.clone()))
        };
        match self {
            Self::Whole(whole) => [whole].into_iter().zip(actions).next().map(name).into(),
            Self::InParts(parts) => {
                Value::from_iter(parts.iter().zip(actions).map(|it| (it.0.name.clone(), name(it))))
            }
        }
    }

    /// The action for each turn of the move that is `given` by exact names, or else what is wrong with it.
    pub(crate) fn read(&self, given: &Value) -> Result<Vec<Action>, String> {
        match (self, given) {
            (Self::Whole(whole), _) => Ok(vec![find(whole, given)?]),
            (Self::InParts(parts), Value::Object(given)) => read_parts(parts, given),
            (Self::InParts(parts), _) => {
                let example =
                    parts.iter().take(2).map(|it| (it.name.clone(), json!(it.names.first())));
                Err(format!(
                    "this move has parts, so it needs an action for each, as in {}, and not {}",
                    Value::from_iter(example),
                    text::excerpt(&given.to_string())
                ))
            }
        }
    }
}

fn read_parts(parts: &[Part], given: &Map<String, Value>) -> Result<Vec<Action>, String> {
    let missing = parts.iter().find(|part| !given.contains_key(&part.name));
    if missing.is_some() || given.len() > parts.len() {
        let names = Vec::from_iter(parts.iter().map(|part| &part.name));
        return Err(match given.keys().find(|name| !names.contains(name)) {
            Some(stranger) => text::unknown_to("legal", "part", stranger, &names),
            None => {
                let name = missing.map_or("", |part| &part.name);
                format!("its move has no action for the part `{name}`")
            }
        });
    }
    let in_part = |part: &Part| {
        find(part, &given[&part.name]).map_err(|why| format!("in the part `{}`: {why}", part.name))
    };
    parts.iter().map(in_part).collect()
}

fn find(part: &Part, given: &Value) -> Result<Action, String> {
    let Value::String(name) = given else {
        return Err(format!("an action is a name, not {}", text::excerpt(&given.to_string())));
    };
    let place = part.names.iter().position(|own| own == name);
    let action = place.and_then(|place| part.actions.get(place).copied());
    action.ok_or_else(|| text::unknown_to("legal", "action", name, &part.names))
}

impl Serialize for Menu {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Whole(whole) => whole.names.serialize(out),
            Self::InParts(parts) => out.collect_map(parts.iter().map(|it| (&it.name, &it.names))),
        }
    }
}
