//! `name[:key=value,...]`, as typed for a game or a bot.

use super::Refusal;
use crate::text;

/// A name and its settings, not yet checked against anything.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Spec {
    /// What comes before the settings.
    pub name: String,
    /// Keys and values as typed, without the spaces round them. No key occurs twice.
    pub settings: Vec<(String, String)>,
}

impl Spec {
    const MOST_SETTINGS: usize = 1000;

    /// Splits `text` at its first colon, and what follows at the commas that are in no brackets.
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        let (name, settings) = text.split_once(':').unwrap_or((text, ""));
        Self::with_name(name.trim(), settings)
    }

    /// Reads the `key=value,...` that came after `name`.
    pub fn with_name(name: &str, settings: &str) -> Result<Self, Refusal> {
        let mut spec = Self { name: name.to_owned(), settings: Vec::new() };
        for setting in split_list(settings).into_iter().filter(|setting| !setting.trim().is_empty())
        {
            let Some((key, value)) = setting.split_once('=') else {
                return Err(Refusal::new(format!(
                    "`{}` is not key=value (commas separate settings, and / the items of a list)",
                    text::excerpt(setting.trim())
                )));
            };
            if spec.position(key).is_some() {
                return Err(Refusal::of(key.trim(), "given twice"));
            }
            if spec.settings.len() == Self::MOST_SETTINGS {
                return Err(Refusal::new(format!("more than {} settings", Self::MOST_SETTINGS)));
            }
            spec.settings.push((key.trim().to_owned(), value.trim().to_owned()));
        }
        Ok(spec)
    }

    /// Removes a setting and returns its value.
    pub fn take(&mut self, key: &str) -> Option<String> {
        self.position(key).map(|index| self.settings.remove(index).1)
    }

    fn position(&self, key: &str) -> Option<usize> {
        let key = text::normalise(key);
        self.settings.iter().position(|(typed, _)| text::normalise(typed) == key)
    }
}

/// Splits at the commas that are in no brackets. One that is never closed, as in a smiley, encloses nothing.
pub fn split_list(settings: &str) -> Vec<&str> {
    let (mut commas, mut open) = (Vec::new(), Vec::new());
    for (index, letter) in settings.char_indices() {
        match letter {
            ',' => commas.push(index),
            '(' | '[' | '{' => open.push(commas.len()),
            ')' | ']' | '}' => commas.truncate(open.pop().unwrap_or(usize::MAX)),
            _ => {}
        }
    }
    let starts = [0].into_iter().chain(commas.iter().map(|comma| comma + 1));
    starts
        .zip(commas.iter().chain([&settings.len()]))
        .map(|(start, &end)| &settings[start..end])
        .collect()
}

impl std::fmt::Display for Spec {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)?;
        for (index, (key, value)) in self.settings.iter().enumerate() {
            write!(f, "{}{key}={value}", if index == 0 { ':' } else { ',' })?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comma_in_brackets_belongs_to_its_value() {
        assert_eq!(
            split_list("game=a(b=c(d=1,e=2),f=[3,4]),g=5"),
            ["game=a(b=c(d=1,e=2),f=[3,4])", "g=5"]
        );
        assert_eq!(split_list("name=:-),a=1,b=:-(,c=2"), ["name=:-)", "a=1", "b=:-(", "c=2"]);
    }
}
