//! Reading and writing the bots' notes, their amounts, and the paid moves of unfinished matches.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rusqlite::{Connection, Row};
use serde_json::json;

use super::columns::read_id;
use super::league::read_json;
use super::{Error, Problem, Store};
use crate::{
    Amounts, BotId, Cost, KeptMove, MOST_AMOUNTS, MatchId, MatchRecord, NoteRecord, Price, Trace,
    add_amounts,
};

/// The first version of the format that has any of these.
const FIRST_VERSION: usize = 3;

/// Kept moves, by the cycle and the bots of their match.
type Unfinished = BTreeMap<(u32, Vec<BotId>), Vec<KeptMove>>;

impl Store {
    /// What the bots have spent, by label. That includes those that are withdrawn.
    pub fn amounts(&self) -> Result<BTreeMap<String, Amounts>, Error> {
        let mut totals = BTreeMap::<_, Amounts>::new();
        if self.version()? >= FIRST_VERSION {
            let rows: Vec<(u32, String, f64)> = self.run(|db| {
                let mut query = db.prepare_cached("SELECT bot, name, total FROM amounts")?;
                Ok(query.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?)
            })?;
            for (bot, name, total) in rows {
                let own = totals.entry(self.bot(BotId(bot))?.label).or_default();
                *own.entry(name).or_default() += total;
            }
        }
        Ok(totals)
    }

    /// The same at `prices`.
    pub fn costs(&self, prices: &[Price]) -> Result<Vec<Cost>, Error> {
        Ok(self.amounts()?.into_iter().map(|(bot, own)| Cost::new(&bot, own, prices)).collect())
    }

    /// Counts what a remote `bot` has spent. Call it within [`Store::transaction`].
    pub fn add_amounts(&self, bot: BotId, amounts: &Amounts) -> Result<(), Error> {
        self.run(|db| count(db, bot, amounts))
    }

    /// Keeps a move of the match of `cycle` between `bots`, until that is stored. Call it within
    /// [`Store::transaction`].
    pub fn keep_move(&self, cycle: u32, bots: &[BotId], kept: &KeptMove) -> Result<(), Error> {
        let KeptMove { seat, situation, answer, note, amounts } = kept;
        self.run(|db| {
            let insert = "REPLACE INTO kept_moves VALUES (?, ?, ?, ?, ?, ?, ?)";
            let (bots, amounts) = (lineup(bots.iter().copied()), json!(amounts).to_string());
            db.prepare_cached(insert)?.execute((
                cycle,
                bots,
                seat,
                situation.cast_signed(),
                answer,
                note,
                amounts,
            ))?;
            Ok(())
        })
    }

    /// Those that have been kept of the match of `cycle` between `bots`.
    pub fn kept_moves(&self, cycle: u32, bots: &[BotId]) -> Result<Vec<KeptMove>, Error> {
        self.run(|db| {
            let mut query =
                db.prepare_cached("SELECT * FROM kept_moves WHERE cycle = ? AND lineup = ?")?;
            query.query_and_then((cycle, lineup(bots.iter().copied())), read_move)?.collect()
        })
    }

    /// All the kept moves.
    pub(crate) fn unfinished(&self) -> Result<Unfinished, Error> {
        let mut matches = BTreeMap::<_, Vec<_>>::new();
        if self.version()? >= FIRST_VERSION {
            self.run(|db| {
                let mut query = db.prepare("SELECT * FROM kept_moves")?;
                let mut rows = query.query([])?;
                while let Some(row) = rows.next()? {
                    let bots =
                        read_json::<Vec<u32>>(row, "lineup")?.into_iter().map(BotId).collect();
                    matches.entry((row.get("cycle")?, bots)).or_default().push(read_move(row)?);
                }
                Ok(())
            })?;
        }
        Ok(matches)
    }

    /// Gives `traces`, which are those of the matches in `ids`, their notes.
    pub(super) fn fill_in_notes(
        &self,
        ids: &RangeInclusive<MatchId>,
        traces: &mut [Trace],
    ) -> Result<(), Error> {
        if self.version()? < FIRST_VERSION {
            return Ok(());
        }
        self.run(|db| {
            let mut query = db.prepare_cached(
                "SELECT * FROM move_notes WHERE (cycle, number) BETWEEN (?, ?) AND (?, ?)
                 ORDER BY cycle, number, seat, step",
            )?;
            let (first, last) = (ids.start(), ids.end());
            let mut rows = query.query((first.cycle, first.number, last.cycle, last.number))?;
            while let Some(row) = rows.next()? {
                let place = (read_id(row)?, row.get("seat")?);
                if let Ok(index) = traces.binary_search_by_key(&place, |it| (it.id, it.seat)) {
                    traces[index].notes.push(read_note(row)?);
                }
            }
            Ok(())
        })
    }
}

/// Stores the notes of one seat of `played`, in the place of any moves that were kept.
pub(super) fn insert(db: &Connection, played: &MatchRecord, trace: &Trace) -> Result<(), Problem> {
    let (MatchId { cycle, number }, mut total) = (played.id, Amounts::new());
    let mut insert = db.prepare_cached("INSERT INTO move_notes VALUES (?, ?, ?, ?, ?, ?)")?;
    for NoteRecord { step, text, amounts } in &trace.notes {
        let written = json!(amounts).to_string();
        insert.execute((cycle, number, trace.seat, step.cast_signed(), text, written))?;
        add_amounts(&mut total, amounts);
    }
    let delete = "DELETE FROM kept_moves WHERE cycle = ? AND lineup = ? AND seat = ? RETURNING *";
    let place = (cycle, lineup(played.seats.iter().map(|it| it.bot)), trace.seat);
    // Those are counted already. A merge can bring a match whose first moves an earlier one has brought.
    for kept in db.prepare_cached(delete)?.query_and_then(place, read_move)? {
        for (name, amount) in kept?.amounts {
            total.entry(name).and_modify(|total| *total = (*total - amount).max(0.0));
        }
    }
    let seat = played.seats.get(usize::from(trace.seat)).filter(|_| !trace.was_kept);
    seat.into_iter().try_for_each(|seat| count(db, seat.bot, &total))
}

fn count(db: &Connection, bot: BotId, amounts: &Amounts) -> Result<(), Problem> {
    let mut add = db.prepare_cached(
        "INSERT INTO amounts SELECT ?1, ?2, ?3
         WHERE (SELECT count(*) FROM amounts WHERE bot = ?1 AND name != ?2) < ?4
         ON CONFLICT DO UPDATE SET total = total + ?3",
    )?;
    for (name, amount) in amounts {
        add.execute((bot.0, name, amount, MOST_AMOUNTS as u32))?;
    }
    Ok(())
}

fn lineup(bots: impl Iterator<Item = BotId>) -> String {
    serde_json::Value::from_iter(bots.map(|bot| bot.0)).to_string()
}

fn read_move(row: &Row<'_>) -> Result<KeptMove, Problem> {
    Ok(KeptMove {
        seat: row.get("seat")?,
        situation: row.get("situation").map(i64::cast_unsigned)?,
        answer: row.get("answer")?,
        note: row.get("note")?,
        amounts: read_json(row, "amounts")?,
    })
}

fn read_note(row: &Row<'_>) -> Result<NoteRecord, Problem> {
    let step = row.get("step").map(i64::cast_unsigned)?;
    Ok(NoteRecord { step, text: row.get("note")?, amounts: read_json(row, "amounts")? })
}
