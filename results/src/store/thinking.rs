//! Reading and writing how long the bots think.

use std::collections::HashMap;
use std::time::Duration;

use rusqlite::Row;

use super::{Error, Store};
use crate::{BotId, ThinkingRecord};

impl Store {
    /// Of each bot that has been timed. Release 0.1 timed none.
    pub fn thinking(&self) -> Result<HashMap<BotId, ThinkingRecord>, Error> {
        if self.version()? < 2 {
            return Ok(HashMap::new());
        }
        self.run(|db| {
            let read = |row: &Row<'_>| {
                let time = |column| {
                    let seconds = row.get(column);
                    seconds.map(|it| Duration::try_from_secs_f64(it).unwrap_or_default())
                };
                let record = ThinkingRecord {
                    moves: row.get("moves").map(i64::cast_unsigned)?,
                    total: time("total_seconds")?,
                    longest: time("longest_seconds")?,
                    is_unrepeatable: row.get("is_clocked")?,
                };
                Ok((BotId(row.get("bot")?), record))
            };
            db.prepare("SELECT * FROM thinking")?.query_and_then([], read)?.collect()
        })
    }

    /// Adds further moves to those that are stored. Call it within [`Store::transaction`].
    pub fn add_thinking(&self, bot: BotId, more: &ThinkingRecord) -> Result<(), Error> {
        self.run(|db| {
            let mut add = db.prepare_cached(
                "INSERT INTO thinking (bot, moves, total_seconds, longest_seconds, is_clocked)
                 VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (bot) DO UPDATE SET
                 moves = moves + ?2, total_seconds = total_seconds + ?3,
                 longest_seconds = max(longest_seconds, ?4), is_clocked = max(is_clocked, ?5)",
            )?;
            let [total, longest] = [more.total, more.longest].map(|time| time.as_secs_f64());
            add.execute((bot.0, more.moves.cast_signed(), total, longest, more.is_unrepeatable))?;
            Ok(())
        })
    }
}
