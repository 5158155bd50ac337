//! How the bots play, by the counters of their game.

use serde::Serialize;
use serde_json::{Map, Value};

/// The counters of a league's matches.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Styles {
    /// The matches that were counted.
    pub matches: u64,
    /// The counters' names.
    pub counters: Vec<String>,
    /// One line for each bot.
    pub bots: Vec<StyleLine>,
    /// One for each bot and opponent, in duels.
    pub pairs: Vec<StyleLine>,
}

/// One bot's counters, over all its matches or against one opponent.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StyleLine {
    /// Its label.
    pub bot: String,
    /// The opponent's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opponent: Option<String>,
    /// Each counter's mean, or null if there was no occasion for it.
    pub stats: Map<String, Value>,
}

impl Styles {
    /// Puts the lines in the order of `labels`.
    pub fn sort<'a>(&mut self, labels: impl Iterator<Item = &'a String>) {
        let rows: std::collections::HashMap<_, usize> = labels.zip(0..).collect();
        let row = |label: &String| rows.get(label).copied();
        for lines in [&mut self.bots, &mut self.pairs] {
            lines.sort_by_key(|line| (row(&line.bot), line.opponent.as_ref().map(row)));
        }
    }
}

impl StyleLine {
    pub(crate) fn mean(&self, counter: &str) -> Option<f64> {
        self.stats.get(counter)?.as_f64()
    }
}
