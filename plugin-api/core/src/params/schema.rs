//! What a parameter declares: its name, its kind of value and its default.

use serde::{Deserialize, Serialize};

use crate::text;

/// The values that a parameter can take.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Kind {
    /// A whole number.
    Integer {
        /// The least allowed.
        min: i64,
        /// The most allowed.
        max: i64,
    },
    /// A finite number.
    Real {
        /// The least allowed.
        min: f64,
        /// The most allowed.
        max: f64,
    },
    /// `true` or `false`.
    Flag,
    /// One of a few words.
    Choice {
        /// The words.
        options: Vec<String>,
    },
    /// Any text.
    Text,
    /// Text that the host neither stores nor shows, such as the key to a service.
    Secret,
    /// A path. The host reads the file and passes its contents.
    File,
    /// A path, of a file that the bot reads in place. The host passes it as an absolute one.
    #[serde(rename = "large_file")]
    LargeFile,
}

impl Kind {
    /// Whether the user types a path for it.
    pub fn is_path(&self) -> bool {
        matches!(self, Self::File | Self::LargeFile)
    }

    /// Checks `typed` and returns its canonical spelling.
    pub fn canonical(&self, typed: &str) -> Result<String, String> {
        let outside = || format!("expected {self}, not `{}`", text::excerpt(typed));
        match self {
            Self::Integer { min, max } => {
                let value = typed.replace('_', "").parse().ok();
                value
                    .filter(|n| (min..=max).contains(&n))
                    .map(|n| n.to_string())
                    .ok_or_else(outside)
            }
            Self::Real { min, max } => {
                let value = typed.parse().ok();
                value
                    .filter(|x| (min..=max).contains(&x))
                    .map(|x| x.to_string())
                    .ok_or_else(outside)
            }
            Self::Flag => match text::normalise(typed).as_str() {
                "true" | "yes" | "on" | "1" => Ok(true.to_string()),
                "false" | "no" | "off" | "0" => Ok(false.to_string()),
                _ => Err(outside()),
            },
            Self::Choice { options } => options
                .iter()
                .find(|option| text::normalise(option) == text::normalise(typed))
                .cloned()
                .ok_or_else(|| text::unknown("value", typed, options)),
            Self::Text | Self::Secret | Self::File | Self::LargeFile => Ok(typed.to_owned()),
        }
    }
}

#[cfg(feature = "host")]
impl Kind {
    /// A value of this kind as a program gets it.
    pub fn as_json(&self, value: &[u8]) -> serde_json::Value {
        let written = text::decode(value);
        match self {
            Self::Integer { .. } => written.parse::<i64>().ok().into(),
            Self::Real { .. } => written.parse::<f64>().ok().into(),
            Self::Flag => written.parse::<bool>().ok().into(),
            _ => written.into(),
        }
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Integer { min, max } => write!(f, "a whole number from {min} to {max}"),
            Self::Real { min, max } if (*min, *max) == (f64::MIN, f64::MAX) => {
                write!(f, "a number")
            }
            Self::Real { min, max } => write!(f, "a number from {min} to {max}"),
            Self::Flag => write!(f, "true or false"),
            Self::Choice { options } => write!(f, "one of {}", text::join(options)),
            Self::Text => write!(f, "text"),
            Self::Secret => write!(f, "a secret"),
            Self::File | Self::LargeFile => write!(f, "a file"),
        }
    }
}

/// The declaration of one parameter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ParamSpec {
    /// What the user types before `=`.
    pub name: String,
    /// One line of help.
    #[serde(default)]
    pub about: String,
    /// What the user may type after `=`.
    #[serde(flatten)]
    pub kind: Kind,
    /// The value when none is given, as it would be typed.
    #[serde(default)]
    pub default: Option<String>,
    /// Whether a parameter without a default may still be left out.
    #[serde(default)]
    pub optional: bool,
    /// The range to evolve within, where that is not the whole. An empty one makes it no gene.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evolve: Option<[f64; 2]>,
}

impl ParamSpec {
    /// The range of this parameter as a gene. A number that declares no range is none.
    pub fn gene_range(&self) -> Option<[f64; 2]> {
        const WIDEST: f64 = i32::MAX as f64;
        let (whole, [least, most]) = match self.kind {
            Kind::Integer { min, max } => (true, [min as f64, max as f64]),
            Kind::Real { min, max } => (false, [min, max]),
            _ => return None,
        };
        let [low, high] =
            self.evolve.map_or([least, most], |[low, high]| [low.max(least), high.min(most)]);
        let [low, high] = if whole { [low.ceil(), high.floor()] } else { [low, high] };
        (low < high && high - low < WIDEST).then_some([low, high])
    }

    /// Checks the names and the defaults that a plugin has declared.
    pub fn check_all(params: &[Self]) -> Result<(), String> {
        let mut names = std::collections::HashSet::new();
        for param in params {
            text::check_name(&param.name, &mut names)?;
            if let Some(default) = &param.default {
                let checked = match &param.kind {
                    // Otherwise a plugin could make the host read any file for it.
                    Kind::File | Kind::LargeFile => Err("a file cannot have one".to_owned()),
                    Kind::Secret if !default.is_empty() => {
                        Err("a secret can have only an empty one".to_owned())
                    }
                    kind => kind.canonical(default),
                };
                checked.map_err(|reason| format!("the default of `{}`: {reason}", param.name))?;
            }
        }
        Ok(())
    }

    /// Whether the user must give a value.
    pub fn is_required(&self) -> bool {
        self.default.is_none() && !self.optional
    }
}

#[cfg(feature = "host")]
impl ParamSpec {
    /// Reads and checks what an outside game or a program declares. Unlike in a library's manifest, a
    /// default has its type, and a range may be open.
    pub fn declared(
        all: Vec<serde_json::Map<String, serde_json::Value>>,
    ) -> Result<Vec<Self>, String> {
        use serde_json::{Map, Value, json};
        let read = |mut fields: Map<String, Value>| {
            fields.retain(|_, value| !value.is_null());
            if let Some(default) = fields.get_mut("default").filter(|default| !default.is_string())
            {
                *default = json!(default.to_string());
            }
            let widest = match fields.get("type").and_then(Value::as_str) {
                Some("integer") => [json!(i64::MIN), json!(i64::MAX)],
                _ => [json!(f64::MIN), json!(f64::MAX)],
            };
            for (end, value) in ["min", "max"].into_iter().zip(widest) {
                fields.entry(end).or_insert(value);
            }
            let name =
                text::excerpt(fields.get("name").and_then(Value::as_str).unwrap_or_default());
            Self::deserialize(fields).map_err(|why| format!("its declaration of `{name}`: {why}"))
        };
        let all: Vec<_> = all.into_iter().map(read).collect::<Result<_, _>>()?;
        Self::check_all(&all).map(|()| all)
    }
}
