//! Tells the arena's own games from others' code.

use super::choice::GameChoice;
use crate::worker::SHIPPED_GAMES;

impl GameChoice {
    /// Whether it is an outside game that is linked into the arena.
    pub(crate) fn is_linked_in(&self) -> bool {
        self.record().is_some_and(|record| record.path.is_none())
            && SHIPPED_GAMES.iter().any(|game| game.0 == self.name)
    }
}
