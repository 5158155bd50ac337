//! What only the pages ask of a league.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::read_id;
use crate::{BotId, Error, FaultNote, FaultRecord, MatchId, Store};

/// One seat's fault.
pub(crate) struct StoredFault {
    pub(crate) note: FaultNote,
    pub(crate) seat: u8,
    pub(crate) bot: BotId,
    pub(crate) is_counted: bool,
    /// The actions that it chose, an illegal last one included, if they are stored.
    pub(crate) moves: Option<u64>,
}

impl Store {
    /// Shows `visit` every fault of `cycles`, counted or not, in the order of their matches.
    pub(crate) fn each_fault(
        &self,
        cycles: RangeInclusive<u32>,
        mut visit: impl FnMut(StoredFault),
    ) -> Result<(), Error> {
        self.run(|db| {
            let mut query = db.prepare_cached(
                "SELECT cycle, number, seat, bot, counted, fault_kind, fault_detail, track
                 FROM seats LEFT JOIN traces USING (cycle, number, seat)
                 WHERE cycle BETWEEN ? AND ? AND fault_kind IS NOT NULL ORDER BY cycle, number, seat",
            )?;
            let mut rows = query.query(cycles.into_inner())?;
            while let Some(row) = rows.next()? {
                let (kind, detail) = (row.get("fault_kind")?, row.get("fault_detail")?);
                visit(StoredFault {
                    note: FaultNote { id: read_id(row)?, fault: FaultRecord { kind, detail } },
                    seat: row.get("seat")?,
                    bot: BotId(row.get("bot")?),
                    is_counted: row.get("counted")?,
                    moves: row.get::<_, Option<Vec<u8>>>("track")?.as_deref().and_then(moves),
                });
            }
            Ok(())
        })
    }

    /// The first `limit` stored matches from `first` on that seat some bot of each of the `groups`.
    pub(crate) fn matches_with(
        &self,
        groups: &[Vec<BotId>],
        first: MatchId,
        limit: u32,
    ) -> Result<Vec<MatchId>, Error> {
        if groups.iter().any(Vec::is_empty) {
            return Ok(Vec::new());
        }
        let has_one_of = |bots: &Vec<BotId>| {
            let ids = Vec::from_iter(bots.iter().map(|bot| bot.0.to_string()));
            format!(" AND max(bot IN ({}))", ids.join(","))
        };
        let query = format!(
            "SELECT cycle, number FROM seats WHERE (cycle, number) >= (?, ?) GROUP BY cycle, number
             HAVING 1{} ORDER BY cycle, number LIMIT ?",
            String::from_iter(groups.iter().map(has_one_of))
        );
        self.run(|db| {
            let mut query = db.prepare(&query)?;
            let ids = query.query_map((first.cycle, first.number, limit), read_id)?;
            Ok(ids.collect::<Result<_, _>>()?)
        })
    }

    /// When each build was first entered, as `YYYY-MM-DD HH:MM` in UTC. Releases before 0.3 did not
    /// store that.
    pub(crate) fn arrivals(&self) -> Result<HashMap<BotId, String>, Error> {
        self.run(|db| {
            if !db.table_exists(None, "arrivals")? {
                return Ok(HashMap::new());
            }
            let mut query =
                db.prepare("SELECT bot, substr(time, 1, 16) FROM arrivals WHERE time IS NOT NULL")?;
            let rows = query.query_map([], |row| Ok((BotId(row.get(0)?), row.get(1)?)))?;
            Ok(rows.collect::<Result<_, _>>()?)
        })
    }
}

/// A stored track begins with the number of views that its seat took, and then that of its actions.
fn moves(track: &[u8]) -> Option<u64> {
    postcard::take_from_bytes::<(Option<u64>, u64)>(track).ok().map(|((_, actions), _)| actions)
}
