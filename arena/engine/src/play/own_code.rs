//! The code that is the arena's own. It gives the same play wherever it runs, so a league need not
//! store what it did, and a page may run it again.

use std::path::Path;

use arena_results::{BotRecord, League, Origin};

use crate::bots::BRIDGES;
use crate::games::GameChoice;
use crate::worker::SLOW_BOTS;

/// Whether it is linked into the arena, reads no file, and is quick.
pub(crate) fn is_own_bot(bot: &BotRecord) -> bool {
    let has_file = bot.params.iter().any(|(_, value)| Path::new(value).is_absolute());
    let is_apart = BRIDGES.iter().chain(&SLOW_BOTS).any(|name| *name == bot.name);
    bot.origin == Origin::Shipped && !is_apart && !has_file
}

/// Whether the league's game is built in or linked into the arena.
pub(crate) fn has_own_game(league: &League) -> bool {
    league.outside_game.is_none() || GameChoice::described(league).is_linked_in()
}
