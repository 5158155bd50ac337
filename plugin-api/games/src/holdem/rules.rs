//! The settings of a hold'em match, and their encoding.

use arena_core::words::{Reader, Writer};
use arena_core::{Malformed, Word};
use serde::Serialize;

use super::Chips;

/// Positions in the encoded rules.
mod field {
    pub(super) const VERSION: usize = 0;
    pub(super) const SEATS: usize = 1;
    pub(super) const IS_CASH: usize = 2;
    pub(super) const STACK: usize = 3;
    pub(super) const HANDS: usize = 4;
    pub(super) const LEVEL_HANDS: usize = 5;
    pub(super) const BIG_BLIND_ANTE: usize = 6;
    pub(super) const REBUYS: usize = 7;
    pub(super) const ADD_ON: usize = 8;
    pub(super) const LEVELS: usize = 9;
    pub(super) const COUNT: usize = 10;
}

const VERSION: Word = 1;

arena_core::choice! {
    /// How hands add up to a match.
    pub enum Mode {
        /// Stacks carry over until one player has every chip.
        Tournament = "tournament",
        /// Every hand starts from the same stacks.
        Cash = "cash",
    }
}

/// The forced bets of one level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Blinds {
    /// The small blind.
    pub small: Chips,
    /// The big blind, which is also the smallest bet.
    pub big: Chips,
    /// What each player antes, or the big blind alone.
    pub ante: Chips,
}

/// The rules of a hold'em match.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Holdem {
    /// The size of the table.
    pub seats: usize,
    /// Tournament or cash.
    pub mode: Mode,
    /// The starting stack, which is also what a rebuy or an add-on brings.
    pub stack: Chips,
    /// The hands of a cash match, or the most that a tournament lasts.
    pub hands: u32,
    /// At least one. The last stays for good.
    pub levels: Vec<Blinds>,
    /// The hands that each level lasts.
    pub level_hands: u32,
    /// Whether only the big blind antes.
    pub big_blind_ante: bool,
    /// How often a busted player buys in again.
    pub rebuys: u32,
    /// The hand before which each survivor below the average stack buys another starting stack.
    pub add_on: Option<u32>,
}

impl Holdem {
    /// The most starting stacks that one player can buy.
    pub(super) fn most_buy_ins(&self) -> u32 {
        1 + self.rebuys + u32::from(self.add_on.is_some())
    }

    /// The forced bets of a hand, counted from 1.
    #[inline]
    pub fn blinds(&self, hand: u32) -> Blinds {
        let level = (hand.saturating_sub(1) / self.level_hands) as usize;
        self.levels[level.min(self.levels.len() - 1)]
    }

    pub(super) fn encode(&self) -> Vec<Word> {
        let mut writer = Writer::with_fields(field::COUNT);
        writer.set(field::VERSION, VERSION);
        writer.set(field::SEATS, self.seats as Word);
        writer.set(field::IS_CASH, self.mode == Mode::Cash);
        writer.set(field::STACK, self.stack);
        writer.set(field::HANDS, self.hands);
        writer.set(field::LEVEL_HANDS, self.level_hands);
        writer.set(field::BIG_BLIND_ANTE, self.big_blind_ante);
        writer.set(field::REBUYS, self.rebuys);
        writer.set(field::ADD_ON, self.add_on.unwrap_or(0));
        writer.list(field::LEVELS, self.levels.iter().flat_map(|at| [at.small, at.big, at.ante]));
        writer.finish()
    }

    pub(super) fn from_words(words: &[Word]) -> Result<Self, Malformed> {
        let reader = Reader::rules(words, VERSION)?;
        let (levels, _) = reader.list(field::LEVELS)?.as_chunks();
        let rules = Self {
            seats: reader.narrow(field::SEATS)?,
            mode: if reader.get(field::IS_CASH)? == 0 { Mode::Tournament } else { Mode::Cash },
            stack: reader.get(field::STACK)?,
            hands: reader.narrow(field::HANDS)?,
            levels: levels.iter().map(|&[small, big, ante]| Blinds { small, big, ante }).collect(),
            level_hands: reader.narrow(field::LEVEL_HANDS)?,
            big_blind_ante: reader.get(field::BIG_BLIND_ANTE)? != 0,
            rebuys: reader.narrow(field::REBUYS)?,
            add_on: Some(reader.narrow(field::ADD_ON)?).filter(|&hand| hand > 0),
        };
        let has_table = (2..=super::MOST_SEATS).contains(&rules.seats);
        reader.require(has_table && rules.level_hands > 0 && !rules.levels.is_empty())?;
        Ok(rules)
    }
}
