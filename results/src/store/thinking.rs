//! Reading and writing how long the bots think.

use std::collections::HashMap;
use std::time::Duration;

use rusqlite::Row;

use super::{Error, Store};
use crate::{BotId, ThinkingRecord};

impl Store {
    /// Of each bot that has been timed. Release 0.1 timed none.
    pub fn thinking(&self) -> Result<HashMap<BotId, ThinkingRecord>, Error> {
        let query = match self.version()? {
            ..2 => return Ok(HashMap::new()),
            2 => "SELECT *, 0 AS fuelled_moves, 0 AS total_fuel, 0 AS most_fuel FROM thinking",
            _ => "SELECT * FROM thinking",
        };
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
                    fuelled_moves: row.get("fuelled_moves").map(i64::cast_unsigned)?,
                    total_fuel: row.get("total_fuel")?,
                    most_fuel: row.get("most_fuel").map(i64::cast_unsigned)?,
                    is_unrepeatable: row.get("is_clocked")?,
                };
                Ok((BotId(row.get("bot")?), record))
            };
            db.prepare(query)?.query_and_then([], read)?.collect()
        })
    }

    /// Adds further moves to those that are stored. Call it within [`Store::transaction`].
    pub fn add_thinking(&self, bot: BotId, more: &ThinkingRecord) -> Result<(), Error> {
        self.run(|db| {
            let mut add = db.prepare_cached(
                "INSERT INTO thinking (bot, moves, total_seconds, longest_seconds, is_clocked,
                                       fuelled_moves, total_fuel, most_fuel)
                 VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT (bot) DO UPDATE SET
                 moves = moves + ?2, total_seconds = total_seconds + ?3,
                 longest_seconds = max(longest_seconds, ?4), is_clocked = max(is_clocked, ?5),
                 fuelled_moves = fuelled_moves + ?6, total_fuel = total_fuel + ?7,
                 most_fuel = max(most_fuel, ?8)",
            )?;
            let [total, longest] = [more.total, more.longest].map(|time| time.as_secs_f64());
            let [moves, fuelled, most_fuel] =
                [more.moves, more.fuelled_moves, more.most_fuel].map(u64::cast_signed);
            add.execute((
                bot.0,
                moves,
                total,
                longest,
                more.is_unrepeatable,
                fuelled,
                more.total_fuel,
                most_fuel,
            ))?;
            Ok(())
        })
    }
}
