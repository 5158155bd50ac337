//! One bot with its parameters, of whatever kind.

use std::sync::Arc;

use arena_core::{Info, Role, Seat};

use super::kind::BotKind;
use crate::worker::{BotSettings, LibraryBot};

/// All that is needed to seat a bot.
#[derive(Clone)]
pub(crate) struct Bot {
    pub(crate) kind: Arc<dyn BotKind>,
    pub(crate) settings: BotSettings,
    /// What notices call it.
    pub(crate) label: Arc<str>,
    /// As in its manifest.
    pub(crate) games: Arc<[String]>,
    /// Whether its manifest says that it thinks by the clock. A program says so as it starts.
    pub(crate) is_clocked: bool,
}

impl PartialEq for Bot {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.kind, &other.kind) && self.settings == other.settings
    }
}

impl Bot {
    /// How a worker makes it, if one can.
    pub(crate) fn in_worker(&self) -> Option<LibraryBot> {
        Some(LibraryBot { code: self.kind.code()?.clone(), settings: self.settings.clone() })
    }

    pub(crate) fn plays_role(&self, game: &Info, role: &Role) -> bool {
        self.seats(game).any(|seat| role.seat.is_none_or(|own| own == seat))
    }

    pub(crate) fn plays_in(&self, game: &Info, seat: Seat) -> bool {
        self.games.iter().any(|name| game.admits(name, seat))
    }

    /// Those that it can take.
    pub(crate) fn seats(&self, game: &Info) -> impl Iterator<Item = Seat> + Clone {
        Seat::all(game.seats()).filter(move |&seat| self.plays_in(game, seat))
    }
}
