//! Finding the matches whose actions are stored.

use rusqlite::Row;

use super::{Error, Store};
use crate::MatchId;

impl Store {
    /// The first `limit` recorded matches that count, in order.
    pub(crate) fn recorded(&self, limit: u32) -> Result<Vec<MatchId>, Error> {
        self.run(|db| {
            let query =
                "SELECT cycle, number FROM traces CROSS JOIN seats USING (cycle, number, seat)
                         WHERE seat = 0 AND counted AND track IS NOT NULL
                         ORDER BY cycle, number LIMIT ?";
            let read = |row: &Row<'_>| Ok(MatchId { cycle: row.get(0)?, number: row.get(1)? });
            db.prepare(query)?.query_and_then([limit], read)?.collect()
        })
    }
}
