//! Keeps a league that is resumed in the wrong place, such as outside its virtual environment, from
//! counting that against its bots. An entry can never stop a league.

use std::collections::HashSet;

use arena_results::{BotId, Store};

use crate::bots::Bot;
use crate::context::MatchContext;
use crate::error::{Error, Result};
use crate::play;

/// Why a league does not go on with an unchanged `bot`. `failure` is a clause, such as "it never started".
pub(super) fn no_longer_plays(bot: &Bot, failure: &str) -> Error {
    let reason = format!(
        "it has played in this league and no edit to it was found, but this time {failure}. No \
         forfeit was stored. Resume with the Python, packages and variables that it had before, or use \
         another --out"
    );
    Error::Input(reason).at(&bot.label)
}

/// The builds that have moved in an earlier run, and are not yet known to start in this one. They include
/// the unrepeatable ones, which no comparison has tried.
pub(super) struct ReturningBots(HashSet<BotId>);

impl ReturningBots {
    pub(super) fn in_store(store: &Store) -> Result<Self> {
        let thinking = store.thinking()?.into_iter();
        Ok(Self(thinking.filter(|(_, it)| it.moves > 0).map(|(id, _)| id).collect()))
    }

    /// Fails if `bot`, which has had a fault, is one of them and no longer starts.
    pub(super) fn check_fault(
        &mut self,
        context: &MatchContext,
        id: BotId,
        bot: &Bot,
    ) -> Result<()> {
        if !self.0.contains(&id) || bot.code.is_entry() {
            return Ok(());
        }
        if let Some(failure) = play::start_again(context, bot)? {
            return Err(no_longer_plays(bot, &failure.why.reason));
        }
        self.0.remove(&id);
        Ok(())
    }
}
