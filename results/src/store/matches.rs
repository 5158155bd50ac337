//! Reading and writing matches.

use std::ops::RangeInclusive;

use rusqlite::{Connection, Row};

use super::{Error, Store};
use crate::{BotId, FaultEntry, FaultRecord, MatchId, MatchRecord, SeatRecord, Trace};

/// One statement that appends many rows finds its place in the table once.
const ROWS_AT_ONCE: usize = 64;

impl Store {
    /// Stores all of `matches` and their `traces`, or none. The league must have been stored first.
    pub fn add_matches(&self, matches: &[MatchRecord], traces: &[Trace]) -> Result<(), Error> {
        self.run(|db| {
            let transaction = db.unchecked_transaction()?;
            let rows = matches
                .iter()
                .flat_map(|played| (0..played.seats.len()).map(move |seat| (played, seat)));
            let rows: Vec<_> = rows.collect();
            let (whole, rest) = rows.as_chunks::<ROWS_AT_ONCE>();
            insert_seats(db, whole)?;
            insert_seats(db, rest.as_chunks::<1>().0)?;
            for Trace { id, seat, track, output } in traces {
                db.prepare_cached("INSERT INTO traces VALUES (?, ?, ?, ?, ?)")?
                    .execute((id.cycle, id.number, seat, track, output))?;
            }
            Ok(transaction.commit()?)
        })
    }

    /// The traces of the matches in `ids`, in the order of their ids and seats.
    pub fn traces(&self, ids: RangeInclusive<MatchId>) -> Result<Vec<Trace>, Error> {
        self.run(|db| {
            let mut query = db.prepare_cached(
                "SELECT * FROM traces WHERE (cycle, number) BETWEEN (?, ?) AND (?, ?)
                 ORDER BY cycle, number, seat",
            )?;
            let (first, last) = ids.into_inner();
            let read = |row: &Row<'_>| {
                let (cycle, number, seat, track, output) = row.try_into()?;
                Ok(Trace { id: MatchId { cycle, number }, seat, track, output })
            };
            query
                .query_and_then((first.cycle, first.number, last.cycle, last.number), read)?
                .collect()
        })
    }

    /// The first `limit` faults, of the bot with the label `bot` or of all, in the order of their ids.
    pub fn faults(&self, bot: Option<&str>, limit: u64) -> Result<Vec<FaultEntry>, Error> {
        self.run(|db| {
            let query = "SELECT * FROM faults WHERE bot = ifnull(?, bot)
                         ORDER BY cycle, number, seat LIMIT ?";
            let read = |row: &Row<'_>| {
                let (cycle, number, seat, bot, kind, detail, output) = row.try_into()?;
                let (id, fault) = (MatchId { cycle, number }, FaultRecord { kind, detail });
                Ok(FaultEntry { id, seat, bot, fault, output })
            };
            db.prepare(query)?.query_and_then((bot, limit.cast_signed()), read)?.collect()
        })
    }

    /// Moves a match into or out of the present schedule. Call it within [`Store::transaction`].
    pub fn set_counted(&self, id: MatchId, counted: bool) -> Result<(), Error> {
        self.run(|db| {
            let update = "UPDATE seats SET counted = ? WHERE cycle = ? AND number = ?";
            db.prepare_cached(update)?.execute((counted, id.cycle, id.number))?;
            Ok(())
        })
    }

    /// The last cycle with a stored match, or 0.
    pub fn last_cycle(&self) -> Result<u32, Error> {
        let query = "SELECT ifnull(max(cycle), 0) FROM seats";
        self.run(|db| Ok(db.query_row(query, [], |row| row.get(0))?))
    }

    /// The number of counted matches, and of leading cycles that have all their `cycle_size`.
    pub(crate) fn progress(&self, cycle_size: u32) -> Result<(u64, u32), Error> {
        self.run(|db| {
            let mut query = db.prepare(
                "SELECT cycle, count(*) FROM seats WHERE counted AND seat = 0
                 GROUP BY cycle ORDER BY cycle",
            )?;
            let (mut stored, mut whole_cycles) = (0, 0);
            for row in query.query_map([], |row| <(u32, u32)>::try_from(row))? {
                let (cycle, count) = row?;
                stored += u64::from(count);
                if (cycle, count) == (whole_cycles + 1, cycle_size) {
                    whole_cycles = cycle;
                }
            }
            Ok((stored, whole_cycles))
        })
    }

    /// Shows `visit` every stored match of `cycles`, counted or not, in the order of their ids.
    pub fn each_match(
        &self,
        cycles: RangeInclusive<u32>,
        mut visit: impl FnMut(&MatchRecord),
    ) -> Result<(), Error> {
        self.run(|db| {
            let mut query = db.prepare_cached(
                "SELECT * FROM seats WHERE cycle BETWEEN ? AND ? ORDER BY cycle, number, seat",
            )?;
            let mut rows = query.query((cycles.start(), cycles.end()))?;
            let mut current: Option<MatchRecord> = None;
            while let Some(row) = rows.next()? {
                match &mut current {
                    Some(played) if row.get::<_, u8>(2)? > 0 => played.seats.push(read_seat(row)?),
                    _ => {
                        current.iter().for_each(&mut visit);
                        let seats = current.take().map(|earlier| earlier.seats).unwrap_or_default();
                        current = Some(read_match(row, seats)?);
                    }
                }
            }
            current.iter().for_each(visit);
            Ok(())
        })
    }
}

/// Inserts each group of a match's seats with one statement.
fn insert_seats<const ROWS: usize>(
    db: &Connection,
    groups: &[[(&MatchRecord, usize); ROWS]],
) -> rusqlite::Result<()> {
    const COLUMNS: usize = 14;
    let values = vec![format!("({})", ["?"; COLUMNS].join(",")); ROWS].join(",");
    // OR FAIL spares SQLite a journal for each statement; the transaction is undone anyway.
    let mut insert = db.prepare_cached(&format!("INSERT OR FAIL INTO seats VALUES {values}"))?;
    for group in groups {
        for (first, &(played, index)) in (1..).step_by(COLUMNS).zip(group) {
            let seat = &played.seats[index];
            let integers: [i64; 8] = [
                played.id.cycle.into(),
                played.id.number.into(),
                index as i64,
                played.counted.into(),
                played.length.into(),
                played.decisions.cast_signed(),
                played.digest.cast_signed(),
                seat.bot.0.into(),
            ];
            for (column, value) in (first..).zip(integers) {
                insert.raw_bind_parameter(column, value)?;
            }
            insert.raw_bind_parameter(first + 8, seat.payoff)?;
            insert.raw_bind_parameter(first + 9, seat.place)?;
            insert.raw_bind_parameter(first + 10, seat.buy_ins)?;
            insert.raw_bind_parameter(first + 11, seat.repairs)?;
            insert.raw_bind_parameter(first + 12, seat.fault.as_ref().map(|fault| &fault.kind))?;
            insert
                .raw_bind_parameter(first + 13, seat.fault.as_ref().map(|fault| &fault.detail))?;
        }
        insert.raw_execute()?;
    }
    Ok(())
}

/// Reads a match and its first seat, into the room of `seats`.
fn read_match(row: &Row<'_>, mut seats: Vec<SeatRecord>) -> rusqlite::Result<MatchRecord> {
    seats.clear();
    seats.push(read_seat(row)?);
    Ok(MatchRecord {
        id: MatchId { cycle: row.get(0)?, number: row.get(1)? },
        counted: row.get(3)?,
        length: row.get(4)?,
        decisions: row.get(5).map(i64::cast_unsigned)?,
        digest: row.get(6).map(i64::cast_unsigned)?,
        seats,
    })
}

fn read_seat(row: &Row<'_>) -> rusqlite::Result<SeatRecord> {
    let fault = |kind| row.get(13).map(|detail| FaultRecord { kind, detail });
    Ok(SeatRecord {
        bot: BotId(row.get(7)?),
        payoff: row.get(8)?,
        place: row.get(9)?,
        buy_ins: row.get(10)?,
        repairs: row.get(11)?,
        fault: row.get::<_, Option<String>>(12)?.map(fault).transpose()?,
    })
}
