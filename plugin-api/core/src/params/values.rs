//! Checked parameter values.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Kind, ParamSpec, ParamType, Refusal};
use crate::text;

/// Values by name: a file's contents, or else canonical text. Equal settings give equal values.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Values(BTreeMap<String, Vec<u8>>);

impl Values {
    /// Checks `settings` against `specs` and fills in the defaults. `read_file` is given the name
    /// and the path of each file parameter.
    pub fn resolve(
        specs: &[ParamSpec],
        settings: &[(String, String)],
        mut read_file: impl FnMut(&str, &str) -> Result<Vec<u8>, String>,
    ) -> Result<Self, Refusal> {
        let names: Vec<String> = specs.iter().map(|spec| text::normalise(&spec.name)).collect();
        let mut given = vec![None; specs.len()];
        for (key, value) in settings {
            let wanted = text::normalise(key);
            let index = names.iter().position(|name| *name == wanted);
            let unknown = || Refusal::new(text::unknown("parameter", key, &names));
            given[index.ok_or_else(unknown)?] = Some(value);
        }
        let mut values = BTreeMap::new();
        for (spec, given) in specs.iter().zip(given) {
            let value = match (given.or(spec.default.as_ref()), &spec.kind) {
                (Some(path), Kind::File) => read_file(&spec.name, path),
                (Some(typed), kind) => kind.canonical(typed).map(String::into_bytes),
                (None, _) if spec.optional => continue,
                (None, _) => Err(format!("a value is required. {}", spec.about)),
            };
            values.insert(spec.name.clone(), value.map_err(|why| Refusal::of(&spec.name, why))?);
        }
        Ok(Self(values))
    }

    /// The defaults of those `specs` that have one.
    pub fn defaults(specs: &[ParamSpec]) -> Self {
        let default = |spec: &ParamSpec| {
            Some((
                spec.name.clone(),
                spec.kind.canonical(spec.default.as_ref()?).ok()?.into_bytes(),
            ))
        };
        specs.iter().filter_map(default).collect()
    }

    /// Reads the value of a field declared by [`params!`](crate::params!).
    pub fn get<T: ParamType>(&self, field: &str) -> Result<T, Refusal> {
        let name = typed_name(field);
        let value = self.0.get(&name).map_or_else(T::absent, |bytes| T::read(bytes));
        value.ok_or_else(|| Refusal::of(&name, format!("expected {}", T::kind())))
    }

    /// These values, with some added or replaced.
    pub fn with(&self, changes: impl Iterator<Item = (String, Vec<u8>)>) -> Self {
        let mut values = self.clone();
        values.0.extend(changes);
        values
    }

    /// The names and values, in the order of the names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_slice()))
    }
}

/// What users type for a struct's field.
pub(super) fn typed_name(field: &str) -> String {
    text::normalise(field.trim_start_matches("r#"))
}

impl FromIterator<(String, Vec<u8>)> for Values {
    fn from_iter<I: IntoIterator<Item = (String, Vec<u8>)>>(pairs: I) -> Self {
        Self(pairs.into_iter().collect())
    }
}
