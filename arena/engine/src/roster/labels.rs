//! The labels under which entrants stand in the tables.

use std::collections::{HashMap, HashSet};

use arena_core::text;

use crate::error::{Error, Result};

const LONGEST_LABEL: usize = 200;

/// Refuses what cannot stand in a table.
pub fn check_label(label: String) -> Result<String> {
    if label.is_empty() || label.chars().count() > LONGEST_LABEL || label.contains(char::is_control)
    {
        let rule =
            format!("expected 1 to {LONGEST_LABEL} characters, none of them a control character");
        return Err(Error::Input(rule));
    }
    Ok(label)
}

/// Which of `labels` the user means: the same text, or else the same in another letter case.
pub fn position_of_label(typed: &str, labels: &[impl AsRef<str>]) -> Result<usize> {
    let labels: Vec<_> = labels.iter().map(AsRef::as_ref).collect();
    let alike = || labels.iter().position(|label| text::normalise(label) == text::normalise(typed));
    let found = labels.iter().position(|&label| label == typed).or_else(alike);
    found.ok_or_else(|| Error::input(text::unknown("bot", typed, &labels)))
}

/// Turns repeated labels into `call`, `call#2` and so on, past any that are taken.
pub fn number_repeats<'a>(labels: impl IntoIterator<Item = &'a mut String>) {
    let labels: Vec<_> = labels.into_iter().collect();
    let mut taken: HashSet<String> = labels.iter().map(|label| (*label).clone()).collect();
    let mut latest = HashMap::new();
    for label in labels {
        let number = latest.entry(label.clone()).or_insert(0);
        *number += 1;
        if *number > 1 {
            while !taken.insert(format!("{label}#{number}")) {
                *number += 1;
            }
            *label = format!("{label}#{number}");
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn repeats_get_the_next_free_number() {
        let mut labels = ["a", "b", "a", "a#2", "a"].map(String::from);
        super::number_repeats(&mut labels);
        assert_eq!(labels, ["a", "b", "a#3", "a#2", "a#4"]);
    }
}
