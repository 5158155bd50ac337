//! The code that is the arena's own. It gives the same play wherever it runs, so a league need not
//! store what it did, and a page may run it again.

use std::path::Path;

use arena_results::{BotRecord, League, Origin};

use crate::bots::BRIDGES;
use crate::games::GameChoice;

/// Whether it is linked into the arena, and reads no file.
pub(crate) fn is_own_bot(bot: &BotRecord) -> bool {
    let has_file = bot.params.iter().any(|(_, value)| Path::new(value).is_absolute());
    bot.origin == Origin::Shipped && !BRIDGES.contains(&&*bot.name) && !has_file
}

/// Whether the league's game is built in or linked into the arena.
pub(crate) fn has_own_game(league: &League) -> bool {
    league.outside_game.is_none() || GameChoice::described(league).is_linked_in()
}
