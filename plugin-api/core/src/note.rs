//! What a player tells about one of its moves.

use std::collections::BTreeMap;

use crate::text;

/// Quantities by name, such as the tokens that a move took.
pub type Amounts = BTreeMap<String, f64>;

/// Only spectators get it, and never another seat.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Note {
    /// How often the seat had been asked for an action before.
    pub step: u64,
    /// Why it made the move. It may be empty.
    pub text: String,
    /// What the move took.
    pub amounts: Amounts,
}

impl Note {
    /// The one for `step` among `notes`, which are in order.
    pub fn find(notes: &[Self], step: u64) -> Option<&Self> {
        notes.binary_search_by_key(&step, |note| note.step).ok().map(|index| &notes[index])
    }

    /// As commentary on the move of the player with this `name`.
    pub(crate) fn told(&self, name: &str) -> String {
        let amounts = self.amounts.iter().filter(|(_, amount)| **amount != 0.0);
        let amounts = amounts.map(|(name, &amount)| format!("{name} {}", text::number(amount)));
        let amounts = Some(text::join(&Vec::from_iter(amounts))).filter(|it| !it.is_empty());
        let options = textwrap::Options::new(80).initial_indent("  | ").subsequent_indent("  | ");
        let lines = self.text.lines().map(|line| format!("\n{}", textwrap::fill(line, &options)));
        let amounts = amounts.map(|it| format!(" ({it})")).unwrap_or_default();
        text::fill(&format!("  Note of {name}{amounts}")) + &String::from_iter(lines)
    }
}
