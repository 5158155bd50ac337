//! Reading and writing which files the bots have read.

use rusqlite::Row;
use serde_json::json;

use super::league::read_json;
use super::{Error, Store};
use crate::{BotId, FileHashes};

impl Store {
    /// The files that a bot is known to have read. `None` if they were never noted, as in version 2 of the format.
    pub fn files(&self, bot: BotId) -> Result<Option<FileHashes>, Error> {
        if self.version()? < 3 {
            return Ok(None);
        }
        self.run(|db| {
            let mut query = db.prepare_cached(
                "SELECT hashes, home FROM bot_files JOIN file_lists ON file_lists.id = list
                 LEFT JOIN bots ON bots.id = bot WHERE bot = ?",
            )?;
            let read = |row: &Row<'_>| {
                let list = read_json(row, "hashes")?;
                Ok(self.places.of(db, row)?.files(list))
            };
            query.query_and_then([bot.0], read)?.next().transpose()
        })
    }

    /// Replaces those. Call it within [`Store::transaction`].
    pub fn set_files(&self, bot: BotId, files: &FileHashes) -> Result<(), Error> {
        let list = json!(files).to_string();
        self.run(|db| {
            db.execute("INSERT OR IGNORE INTO file_lists (hashes) VALUES (?)", [&list])?;
            let link = "REPLACE INTO bot_files SELECT ?, id FROM file_lists WHERE hashes = ?";
            Ok(db.execute(link, (bot.0, &list)).map(drop)?)
        })
    }
}
