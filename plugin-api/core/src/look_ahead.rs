//! How a bot reaches positions that the arena keeps for it.

use serde::{Deserialize, Serialize};

use crate::{Action, Seat, Word};

/// The number of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slot(pub u32);

impl Slot {
    /// The position of the real match. No bot can change it.
    pub const PRESENT: Self = Self(0);

    /// Its place in a list.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a bot is told of a position.
#[derive(Clone, Copy, Debug)]
pub struct Outlook {
    /// Who acts next, unless the game is over. Seats that choose at once come one after another.
    pub seat: Option<Seat>,
    /// Whether the last step had chance in it.
    pub had_chance: bool,
}

/// The arena's positions, during one decision. `arena_host` in `arena.h` has the contract.
#[expect(missing_docs, reason = "the header documents every call")]
pub trait LookAhead {
    fn copy(&self, from: Slot) -> Slot;
    fn restore(&self, into: Slot, from: Slot);
    fn release(&self, slot: Slot);
    fn outlook(&self, slot: Slot) -> Outlook;
    fn actions(&self, slot: Slot, actions: &mut Vec<Action>);
    fn payoff(&self, slot: Slot, seat: Seat) -> f64;
    fn play(&self, slot: Slot, action: Action, seed: u64);
    fn play_out(&self, slot: Slot, most: u32, seed: u64) -> u32;
    fn view(&self, slot: Slot, seat: Seat) -> Vec<Word>;
}
