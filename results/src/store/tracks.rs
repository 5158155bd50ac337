//! Which matches have their actions stored.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::columns::read_id;
use super::{Error, Store};
use crate::MatchId;

impl Store {
    /// The matches among `ids` that can be played back with no bot, though perhaps not without their game.
    pub fn tracked(&self, ids: RangeInclusive<MatchId>) -> Result<HashSet<MatchId>, Error> {
        self.run(|db| {
            let mut query = db.prepare_cached(
                "SELECT cycle, number FROM traces
                 WHERE (cycle, number) BETWEEN (?, ?) AND (?, ?) AND seat = 0 AND track IS NOT NULL",
            )?;
            let (first, last) = ids.into_inner();
            let bounds = (first.cycle, first.number, last.cycle, last.number);
            Ok(query.query_map(bounds, read_id)?.collect::<Result<_, _>>()?)
        })
    }
}
