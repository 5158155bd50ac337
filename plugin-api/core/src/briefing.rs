//! A match in words, for a language model or a person.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What a seat may know as it is to act, in plain text. The seats are `Player 1`, `Player 2` and so on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Briefing {
    /// The game with its settings. It is the same for all of a seat's moves.
    pub rules: String,
    /// The commentary that the seat has heard, or in a long match the end of that.
    pub history: String,
    /// How things stand.
    pub position: String,
    /// What it may answer.
    pub actions: String,
}

/// All its parts, each under a heading.
impl fmt::Display for Briefing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            ("Rules", &self.rules),
            ("The match so far", &self.history),
            ("Now", &self.position),
            ("Your legal actions", &self.actions),
        ];
        let told = parts.into_iter().filter(|(_, text)| !text.is_empty());
        let told = told.map(|(heading, text)| format!("{heading}:\n{text}"));
        f.write_str(&Vec::from_iter(told).join("\n\n"))
    }
}
