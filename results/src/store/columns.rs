//! Reads columns that several tables have.

use rusqlite::Row;

use crate::MatchId;

pub(super) fn read_id(row: &Row<'_>) -> rusqlite::Result<MatchId> {
    Ok(MatchId { cycle: row.get("cycle")?, number: row.get("number")? })
}
