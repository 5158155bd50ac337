//! A game or a bot, as the user wrote it.

use std::path::PathBuf;

use arena_core::params::Spec;
use arena_core::text;
use arena_portable::paths;
use toml::Value;

use crate::error::{Error, Result};

/// A game or bot as written on the command line or in a league file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InputText {
    /// Such as `gtft:name=kind`.
    pub text: String,
    /// The folder from which its paths start.
    pub base: PathBuf,
    /// Where it was written, for errors, unless that was the command line.
    pub place: Option<String>,
}

impl From<&str> for InputText {
    fn from(text: &str) -> Self {
        Self { text: text.trim().to_owned(), ..Self::default() }
    }
}

impl InputText {
    /// The text of a TOML value, as it would be typed.
    pub fn of_value(value: &Value) -> Result<String> {
        match value {
            Value::String(text) => Ok(text.trim().to_owned()),
            Value::Integer(_) | Value::Float(_) | Value::Boolean(_) => Ok(value.to_string()),
            other => Err(Error::input(format!(
                "expected text, a number, true or false, but found this {}",
                other.type_str()
            ))),
        }
    }

    /// Adds the place to an error about this text.
    pub(crate) fn locate<T>(&self, result: Result<T>) -> Result<T> {
        match &self.place {
            Some(place) => result.map_err(|error| error.at(place)),
            None => result,
        }
    }

    /// What comes before the settings.
    pub fn head(&self) -> &str {
        paths::split_settings(&self.text).0.trim()
    }

    /// Splits off the longest beginning that names a file, since a path may itself hold `:` or `@`.
    /// The rest keeps its separator.
    pub fn split_file(&self) -> Option<(PathBuf, &str)> {
        const LONGEST_PATH: usize = 4096;
        let separators = self.text.rmatch_indices([':', '@']).map(|(index, _)| index);
        let ends = [self.text.len()].into_iter().chain(separators);
        // A drive's letter names no file.
        let shortest = if paths::starts_with_drive(&self.text) { 2 } else { 1 };
        ends.filter(|end| (shortest..LONGEST_PATH).contains(end))
            .map(|end| (self.base.join(&self.text[..end]), &self.text[end..]))
            .find(|(path, _)| path.exists())
    }

    /// What names a game or bot, and its settings.
    pub(crate) fn split(&self) -> (&str, &str) {
        let no_file = &self.text[paths::split_settings(&self.text).0.len()..];
        let rest = self.split_file().map_or(no_file, |(_, rest)| rest);
        let settings = rest.find(':').map_or("", |colon| &rest[colon..]);
        (&self.text[..self.text.len() - settings.len()], settings.get(1..).unwrap_or_default())
    }

    /// The same with `key` set to `value`. `None` if it sets that itself.
    pub(crate) fn with_default(&self, key: &str, value: &str) -> Result<Option<Self>> {
        let (name, own) = self.split();
        let mut spec = Spec::with_name(name, own)?;
        let is_open =
            spec.settings.iter().all(|own| text::normalise(&own.0) != text::normalise(key));
        spec.settings.push((key.to_owned(), value.to_owned()));
        Ok(is_open.then(|| Self { text: spec.to_string(), ..self.clone() }))
    }

    /// The error for text that looks like a path, when [`InputText::split_file`] finds none.
    pub fn missing_file(&self) -> Option<Error> {
        let path = self.head().split('@').next().unwrap_or_default();
        let has_extension = path.rsplit_once('.').is_some_and(|(_, extension)| {
            !extension.is_empty() && extension.chars().all(|c| c.is_ascii_alphabetic())
        });
        (paths::has_folder(path) || has_extension)
            .then(|| Error::input("no such file").at(self.base.join(path).display()))
    }
}

/// A folder of libraries and games.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PluginFolder {
    /// Where it is.
    pub path: PathBuf,
    /// Where it was named, for errors, unless that was the command line.
    pub place: Option<String>,
}
