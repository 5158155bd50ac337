//! Reading and writing matches.

mod for_pages;

use std::collections::HashMap;
use std::ops::RangeInclusive;

use rusqlite::{Connection, Row};

use super::columns::read_id;
use super::{Error, Problem, Store, notes};
use crate::{BotId, FaultEntry, FaultRecord, MatchId, MatchRecord, SeatRecord, Trace};

/// The columns of `seats`. Finding one by its name costs more than reading it, so the statements
/// that run for every seat name them in this order, and `column` does the finding as we compile.
const SEAT_COLUMNS: [&str; 15] = [
    "cycle",
    "number",
    "seat",
    "counted",
    "length",
    "decisions",
    "digest",
    "bot",
    "payoff",
    "place",
    "buy_ins",
    "repairs",
    "fault_kind",
    "fault_detail",
    "luck",
];

const fn column(name: &str) -> usize {
    let mut index = 0;
    while !SEAT_COLUMNS[index].eq_ignore_ascii_case(name) {
        index += 1;
    }
    index
}

/// One statement that appends many rows finds its place in the table once.
const ROWS_AT_ONCE: usize = 64;

impl MatchRecord {
    /// Whether any seat forfeited.
    pub fn has_fault(&self) -> bool {
        self.seats.iter().any(|seat| seat.fault.is_some())
    }
}

impl Store {
    /// Stores all of `matches` and their `traces`, or none. The league must have been stored first.
    pub fn add_matches(&self, matches: &[MatchRecord], traces: &[Trace]) -> Result<(), Error> {
        self.require_in_place()?;
        self.run(|db| {
            let transaction = db.is_autocommit().then(|| db.unchecked_transaction()).transpose()?;
            let rows = matches
                .iter()
                .flat_map(|played| (0..played.seats.len()).map(move |seat| (played, seat)));
            let rows: Vec<_> = rows.collect();
            let (whole, rest) = rows.as_chunks::<ROWS_AT_ONCE>();
            insert_seats(db, whole)?;
            insert_seats(db, rest.as_chunks::<1>().0)?;
            for Trace { id, seat, track, output, tape, is_trusted, .. } in traces {
                let insert =
                    "INSERT INTO traces (cycle, number, seat, track, output, tape, trusted)
                              VALUES (?, ?, ?, ?, ?, ?, ?)";
                db.prepare_cached(insert)?
                    .execute((id.cycle, id.number, seat, track, output, tape, is_trusted))?;
            }
            let mut noted =
                traces.iter().filter(|it| it.was_kept || !it.notes.is_empty()).peekable();
            if noted.peek().is_some() {
                let by_id = HashMap::<_, _>::from_iter(matches.iter().map(|it| (it.id, it)));
                noted.try_for_each(|trace| notes::insert(db, by_id[&trace.id], trace))?;
            }
            Ok(transaction.map_or(Ok(()), |own| own.commit())?)
        })
    }

    /// Gives a match whose actions are stored its [tape](Trace::tape). Call it within [`Store::transaction`].
    pub fn add_tape(&self, id: MatchId, tape: &[u8]) -> Result<(), Error> {
        let update = "UPDATE traces SET tape = ? WHERE cycle = ? AND number = ? AND seat = 0";
        self.run(|db| revise(db, db.prepare_cached(update)?.execute((tape, id.cycle, id.number))?))
    }

    /// The traces of the matches in `ids`, in the order of their ids and seats.
    pub fn traces(&self, ids: RangeInclusive<MatchId>) -> Result<Vec<Trace>, Error> {
        let version = self.version()?;
        let mut traces: Vec<_> = self.run(|db| {
            let mut query = db.prepare_cached(
                "SELECT * FROM traces WHERE (cycle, number) BETWEEN (?, ?) AND (?, ?)
                 ORDER BY cycle, number, seat",
            )?;
            let (first, last) = (ids.start(), ids.end());
            let read = |row: &Row<'_>| {
                let (track, output) = (row.get("track")?, row.get("output")?);
                let tape = if version >= 2 { row.get("tape")? } else { None };
                let (seat, is_trusted) = (row.get("seat")?, version >= 3 && row.get("trusted")?);
                let (id, notes) = (read_id(row)?, Vec::new());
                Ok(Trace { id, seat, track, output, tape, is_trusted, notes, was_kept: false })
            };
            query
                .query_and_then((first.cycle, first.number, last.cycle, last.number), read)?
                .collect()
        })?;
        self.fill_in_notes(&ids, &mut traces).map(|()| traces)
    }

    /// The first `limit` faults, of the bot with the label `bot` or of all, in the order of their ids.
    pub fn faults(&self, bot: Option<&str>, limit: u64) -> Result<Vec<FaultEntry>, Error> {
        self.run(|db| {
            let query = "SELECT * FROM faults WHERE bot = ifnull(?, bot)
                         ORDER BY cycle, number, seat LIMIT ?";
            let read = |row: &Row<'_>| {
                Ok(FaultEntry {
                    id: read_id(row)?,
                    seat: row.get("seat")?,
                    bot: row.get("bot")?,
                    fault: FaultRecord { kind: row.get("kind")?, detail: row.get("detail")? },
                    output: row.get("output")?,
                })
            };
            db.prepare(query)?.query_and_then((bot, limit.cast_signed()), read)?.collect()
        })
    }

    /// Moves a match into or out of the present schedule. Call it within [`Store::transaction`].
    pub fn set_counted(&self, id: MatchId, counted: bool) -> Result<(), Error> {
        self.run(|db| {
            let update = "UPDATE seats SET counted = ? WHERE cycle = ? AND number = ?";
            revise(db, db.prepare_cached(update)?.execute((counted, id.cycle, id.number))?)
        })
    }

    /// Moves all the matches of `cycles` out of the schedule. Call it within [`Store::transaction`].
    pub fn discount(&self, cycles: RangeInclusive<u32>) -> Result<(), Error> {
        let update = "UPDATE seats SET counted = 0 WHERE counted AND cycle BETWEEN ? AND ?";
        self.run(|db| revise(db, db.prepare_cached(update)?.execute(cycles.into_inner())?))
    }

    /// Deletes a match. Call it within [`Store::transaction`].
    pub fn remove_match(&self, id: MatchId) -> Result<(), Error> {
        self.run(|db| {
            for table in ["move_notes", "seats", "traces"] {
                let delete = format!("DELETE FROM {table} WHERE cycle = ? AND number = ?");
                revise(db, db.prepare_cached(&delete)?.execute((id.cycle, id.number))?)?;
            }
            Ok(())
        })
    }

    /// Deletes the forfeited matches between bots of the roster, up to the cycle `last`, so that
    /// they are missing again. Call it within [`Store::transaction`].
    pub fn remove_forfeits(&self, last: u32) -> Result<(), Error> {
        self.run(|db| {
            for table in ["move_notes", "traces", "seats"] {
                let delete = format!(
                    "DELETE FROM {table} WHERE (cycle, number) IN (
                         SELECT cycle, number FROM seats JOIN bots ON bots.id = seats.bot
                         WHERE cycle <= ? GROUP BY cycle, number
                         HAVING count(fault_kind) > 0 AND NOT max(status = 'withdrawn'))"
                );
                revise(db, db.execute(&delete, [last])?)?;
            }
            Ok(())
        })
    }

    /// Deletes the matches that were [played on trust](Trace::is_trusted). Call it within
    /// [`Store::transaction`].
    pub fn remove_trusted(&self) -> Result<(), Error> {
        self.run(|db| {
            for table in ["move_notes", "seats", "traces"] {
                let trusted = "SELECT cycle, number FROM traces WHERE trusted";
                let delete = format!("DELETE FROM {table} WHERE (cycle, number) IN ({trusted})");
                revise(db, db.execute(&delete, [])?)?;
            }
            Ok(())
        })
    }

    /// It stays the same while matches are only added. `None` in a file of version 1.
    pub(crate) fn revision(&self) -> Result<Option<i64>, Error> {
        let read =
            |db: &Connection| Ok(db.query_row("SELECT token FROM revision", [], |row| row.get(0))?);
        (self.version()? > 1).then(|| self.run(read)).transpose()
    }

    /// The first `limit` matches whose actions are recorded, in order. With a `bot`, only its own.
    pub fn with_tracks(&self, bot: Option<BotId>, limit: u32) -> Result<Vec<MatchId>, Error> {
        self.run(|db| {
            let mut query = db.prepare_cached(
                "SELECT DISTINCT cycle, number FROM traces CROSS JOIN seats USING (cycle, number, seat)
                 WHERE track IS NOT NULL AND bot = coalesce(?, bot) ORDER BY cycle, number LIMIT ?",
            )?;
            Ok(query.query_map((bot.map(|bot| bot.0), limit), read_id)?.collect::<Result<_, _>>()?)
        })
    }

    /// The first `limit` matches among `ids` that can be played back with no bot and no outside game, in
    /// order, whether or not they count.
    pub fn recorded(
        &self,
        ids: RangeInclusive<MatchId>,
        limit: u32,
    ) -> Result<Vec<MatchId>, Error> {
        let has_game = match self.version()? {
            1 => "1",
            _ => "(tape IS NOT NULL OR (SELECT outside_game IS NULL FROM league))",
        };
        self.run(|db| {
            let mut query = db.prepare_cached(&format!(
                "SELECT cycle, number FROM traces
                 WHERE (cycle, number) BETWEEN (?, ?) AND (?, ?) AND seat = 0 AND track IS NOT NULL
                 AND {has_game} ORDER BY cycle, number LIMIT ?",
            ))?;
            let (first, last) = ids.into_inner();
            let bounds = (first.cycle, first.number, last.cycle, last.number, limit);
            Ok(query.query_map(bounds, read_id)?.collect::<Result<_, _>>()?)
        })
    }

    /// The stored match with this id, whether or not it counts.
    pub fn find_match(&self, id: MatchId) -> Result<Option<MatchRecord>, Error> {
        let mut found = None;
        self.each_where("cycle = ? AND number = ?", [id.cycle, id.number], None, |played| {
            found = Some(played.clone())
        })?;
        Ok(found)
    }

    /// Some of the stored matches from `first` on, in order, counted or not: at least one, and at most `most`.
    pub fn matches_from(&self, first: MatchId, most: usize) -> Result<Vec<MatchRecord>, Error> {
        // No match has more seats than this.
        let (rows, mut found) = (most.max(32), Vec::new());
        self.each_where(
            "(cycle, number) >= (?, ?)",
            [first.cycle, first.number],
            Some(rows),
            |played| found.push(played.clone()),
        )?;
        // The last may lack some of its seats.
        let is_cut = found.iter().map(|played| played.seats.len()).sum::<usize>() == rows;
        found.truncate(found.len() - usize::from(is_cut));
        Ok(found)
    }

    /// The first cycle after `cycle` with a stored match.
    pub fn cycle_after(&self, cycle: u32) -> Result<Option<u32>, Error> {
        let query = "SELECT min(cycle) AS next FROM seats WHERE cycle > ?";
        self.run(|db| Ok(db.prepare_cached(query)?.query_row([cycle], |row| row.get("next"))?))
    }

    /// The last cycle with a stored match, or 0.
    pub fn last_cycle(&self) -> Result<u32, Error> {
        let query = "SELECT ifnull(max(cycle), 0) AS last FROM seats";
        self.run(|db| Ok(db.query_row(query, [], |row| row.get("last"))?))
    }

    /// Given that the first `known` cycles are whole: up to the cycle `last`, the number of counted
    /// matches after those, and of leading cycles that have all their `cycle_size`.
    pub(crate) fn progress(
        &self,
        known: u32,
        last: u32,
        cycle_size: u32,
    ) -> Result<(u64, u32), Error> {
        self.run(|db| {
            let mut query = db.prepare(
                "SELECT cycle, count(*) AS matches FROM seats WHERE seat = 0 AND counted
                 AND cycle > ? AND cycle <= ? GROUP BY cycle ORDER BY cycle",
            )?;
            let (mut stored, mut whole_cycles) = (0, known);
            for row in query
                .query_map([known, last], |row| Ok((row.get("cycle")?, row.get("matches")?)))?
            {
                let (cycle, count): (u32, u32) = row?;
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
        visit: impl FnMut(&MatchRecord),
    ) -> Result<(), Error> {
        self.each_where("cycle BETWEEN ? AND ?", cycles.into_inner().into(), None, visit)
    }

    pub(super) fn each_where(
        &self,
        condition: &str,
        values: [u32; 2],
        most_rows: Option<usize>,
        mut visit: impl FnMut(&MatchRecord),
    ) -> Result<(), Error> {
        let mut columns = SEAT_COLUMNS;
        if self.version()? == 1 {
            columns[column("luck")] = "NULL";
        }
        let columns = columns.join(",");
        let limit = most_rows.map(|rows| format!(" LIMIT {rows}")).unwrap_or_default();
        let query = format!(
            "SELECT {columns} FROM seats WHERE {condition} ORDER BY cycle, number, seat{limit}"
        );
        self.run(|db| {
            let mut query = db.prepare_cached(&query)?;
            let mut rows = query.query(values)?;
            let mut current: Option<MatchRecord> = None;
            while let Some(row) = rows.next()? {
                match &mut current {
                    Some(played) if row.get::<_, u8>(const { column("seat") })? > 0 => {
                        played.seats.push(read_seat(row)?)
                    }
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

/// Tells readers that stored matches are not as they were, if any `rows` have changed.
pub(super) fn revise(db: &Connection, rows: usize) -> Result<(), Problem> {
    if rows > 0 {
        db.prepare_cached("UPDATE revision SET token = random()")?.execute([])?;
    }
    Ok(())
}

/// Inserts each group of a match's seats with one statement.
fn insert_seats<const ROWS: usize>(
    db: &Connection,
    groups: &[[(&MatchRecord, usize); ROWS]],
) -> rusqlite::Result<()> {
    const COLUMNS: usize = SEAT_COLUMNS.len();
    let names = SEAT_COLUMNS.join(",");
    let values = vec![format!("({})", ["?"; COLUMNS].join(",")); ROWS].join(",");
    // OR FAIL spares SQLite a journal for each statement; the transaction is undone anyway.
    let mut insert =
        db.prepare_cached(&format!("INSERT OR FAIL INTO seats ({names}) VALUES {values}"))?;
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
            insert.raw_bind_parameter(first + const { column("payoff") }, seat.payoff)?;
            insert.raw_bind_parameter(first + const { column("luck") }, seat.luck)?;
            insert.raw_bind_parameter(first + const { column("place") }, seat.place)?;
            insert.raw_bind_parameter(first + const { column("buy_ins") }, seat.buy_ins)?;
            insert.raw_bind_parameter(first + const { column("repairs") }, seat.repairs)?;
            insert.raw_bind_parameter(
                first + const { column("fault_kind") },
                seat.fault.as_ref().map(|fault| &fault.kind),
            )?;
            insert.raw_bind_parameter(
                first + const { column("fault_detail") },
                seat.fault.as_ref().map(|fault| &fault.detail),
            )?;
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
        id: MatchId {
            cycle: row.get(const { column("cycle") })?,
            number: row.get(const { column("number") })?,
        },
        counted: row.get(const { column("counted") })?,
        length: row.get(const { column("length") })?,
        decisions: row.get(const { column("decisions") }).map(i64::cast_unsigned)?,
        digest: row.get(const { column("digest") }).map(i64::cast_unsigned)?,
        seats,
    })
}

fn read_seat(row: &Row<'_>) -> rusqlite::Result<SeatRecord> {
    let fault =
        |kind| row.get(const { column("fault_detail") }).map(|detail| FaultRecord { kind, detail });
    Ok(SeatRecord {
        bot: BotId(row.get(const { column("bot") })?),
        payoff: row.get(const { column("payoff") })?,
        luck: row.get(const { column("luck") })?,
        place: row.get(const { column("place") })?,
        buy_ins: row.get(const { column("buy_ins") })?,
        repairs: row.get(const { column("repairs") })?,
        fault: row
            .get::<_, Option<String>>(const { column("fault_kind") })?
            .map(fault)
            .transpose()?,
    })
}
