//! What a bot is told of an outside game before a match.

use std::ops::RangeInclusive;

use arena_core::words::{Reader, Writer};
use arena_core::{Malformed, Seat, Word};

/// Positions in the encoded rules.
mod field {
    pub(super) const VERSION: usize = 0;
    pub(super) const SEATS: usize = 1;
    pub(super) const WORST: usize = 2;
    pub(super) const BEST: usize = 3;
    pub(super) const PERFECT_INFORMATION: usize = 4;
    pub(super) const HAS_CHANCE: usize = 5;
    pub(super) const STEP_BUDGET: usize = 6;
    /// A list of two strings: the game's name, and the rules as JSON.
    pub(super) const TEXTS: usize = 7;
    pub(super) const COUNT: usize = 8;
}

const VERSION: Word = 1;

/// The rules of an outside game, as far as the arena knows them.
#[derive(Clone, Debug)]
pub struct Generic {
    pub(super) name: String,
    pub(super) json: String,
    pub(super) seats: usize,
    pub(super) payoffs: [f64; 2],
    pub(super) has_perfect_information: bool,
    /// Whether a step was seen to have chance in it.
    pub(super) has_chance: bool,
    pub(super) step_budget: u32,
}

impl Generic {
    /// What the game calls itself.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of seats.
    pub fn seats(&self) -> usize {
        self.seats
    }

    /// The least and the most that a seat can be paid.
    pub fn payoff_range(&self) -> RangeInclusive<f64> {
        self.payoffs[0]..=self.payoffs[1]
    }

    /// Whether nothing is hidden, so that a view gives a position.
    pub fn has_perfect_information(&self) -> bool {
        self.has_perfect_information
    }

    /// The game's facts and `settings` as JSON, as a program gets them in `rules`.
    pub fn json(&self) -> &str {
        &self.json
    }

    /// The rules in `words` with a budget of at `most` so many steps. `None` if they have no more.
    #[cfg(feature = "host")]
    #[doc(hidden)]
    pub fn limit_steps(words: &[Word], most: u32) -> Option<Vec<Word>> {
        let rules = Self::from_words(words).ok().filter(|rules| rules.step_budget > most)?;
        let mut json: serde_json::Value = rules.json.parse().ok()?;
        *json.get_mut("step_budget")? = most.into();
        Some(Self { step_budget: most, json: json.to_string(), ..rules }.encode())
    }

    pub(super) fn encode(&self) -> Vec<Word> {
        let mut writer = Writer::with_fields(field::COUNT);
        writer.set(field::VERSION, VERSION);
        writer.set(field::SEATS, self.seats as Word);
        writer.set(field::WORST, self.payoffs[0].to_bits());
        writer.set(field::BEST, self.payoffs[1].to_bits());
        writer.set(field::PERFECT_INFORMATION, self.has_perfect_information);
        writer.set(field::HAS_CHANCE, self.has_chance);
        writer.set(field::STEP_BUDGET, self.step_budget);
        writer.strings(field::TEXTS, [&self.name, &self.json].into_iter());
        writer.finish()
    }

    pub(super) fn from_words(words: &[Word]) -> Result<Self, Malformed> {
        let reader = Reader::rules(words, VERSION)?;
        let (seats, mut texts) = (reader.narrow(field::SEATS)?, reader.strings(field::TEXTS)?);
        reader.require((2..=Seat::MAX).contains(&seats) && texts.len() >= 2)?;
        Ok(Self {
            json: texts.swap_remove(1),
            name: texts.swap_remove(0),
            seats,
            payoffs: [reader.real(field::WORST)?, reader.real(field::BEST)?],
            has_perfect_information: reader.get(field::PERFECT_INFORMATION)? != 0,
            has_chance: reader.get(field::HAS_CHANCE)? != 0,
            step_budget: reader.narrow(field::STEP_BUDGET)?,
        })
    }
}
