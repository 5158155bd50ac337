//! What only a contest's ladder stores and asks.

use std::collections::BTreeMap;
use std::path::Path;

use rusqlite::{OptionalExtension, Row};
use serde_json::{Value, json};

use super::columns::read_id;
use super::league::read_json;
use super::matches::revise;
use super::{Error, Problem, Store};
use crate::{BotId, MatchId, MatchRecord};

/// The moments that a ladder's chart has.
const MOST_PAST_SCORES: u32 = 100;

/// A ladder's scores at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct PastScores {
    /// In seconds since 1970.
    pub time: i64,
    /// By label.
    pub scores: BTreeMap<String, f64>,
}

/// A kind of match that a team wants to look into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Setback {
    /// Its bot forfeited.
    Fault,
    /// Another bot did better.
    Loss,
}

/// A match, with what only the team in one seat may read.
#[derive(Clone, Debug)]
pub struct OwnMatch {
    /// Other seats' faults are in it too, which are not for that team.
    pub(crate) played: MatchRecord,
    pub(crate) seat: usize,
    /// The end of what its bot printed.
    pub(crate) output: Option<String>,
}

impl OwnMatch {
    /// What that team may read of it.
    pub fn json(&self) -> Value {
        let own = &self.played.seats[self.seat];
        json!({
            "id": self.played.id, "seat": self.seat, "place": own.place, "payoff": own.payoff,
            "fault": own.fault.as_ref().map(ToString::to_string), "output": self.output,
        })
    }
}

impl Store {
    /// Makes the matches count that seat `seats` bots of the roster and are no challenge, and no others.
    /// Call it within [`Store::transaction`].
    pub fn recount_ladder(&self, seats: usize) -> Result<(), Error> {
        self.run(|db| {
            // A league has no such index, since it would slow down the storing of trivial matches.
            db.execute_batch(
                "CREATE INDEX IF NOT EXISTS setbacks ON seats (bot, fault_kind IS NULL, cycle, number)
                 WHERE place > 1 OR fault_kind IS NOT NULL",
            )?;
            let update = "UPDATE seats SET counted = NOT counted WHERE cycle IN (
                 SELECT cycle FROM seats GROUP BY cycle HAVING min(counted) != (
                     min(bot IN (SELECT id FROM bots WHERE status = 'active'))
                     AND max(seat) + 1 = ? AND cycle NOT IN challenge_cycles))";
            revise(db, db.execute(update, [seats as u32])?)
        })
    }

    /// Notes that `cycle` is a challenge. Call it within [`Store::transaction`].
    pub fn set_challenge(&self, cycle: u32) -> Result<(), Error> {
        self.run(|db| {
            Ok(db.execute("REPLACE INTO challenge_cycles VALUES (?)", [cycle]).map(drop)?)
        })
    }

    /// Of the meetings that no longer count, deletes all but the latest, which have `most` matches or just more.
    /// Challenges stay. Call it within [`Store::transaction`].
    pub fn forget_meetings(&self, most: u32) -> Result<(), Error> {
        const PAST: &str =
            "FROM seats WHERE NOT counted AND seat = 0 AND cycle NOT IN challenge_cycles";
        self.run(|db| {
            let query = format!("SELECT cycle {PAST} ORDER BY cycle DESC LIMIT 1 OFFSET ?");
            let first: Option<u32> = db.query_row(&query, [most], |row| row.get(0)).optional()?;
            for (table, first) in
                first.iter().flat_map(|first| [("traces", first), ("seats", first)])
            {
                let delete = format!(
                    "DELETE FROM {table} WHERE cycle IN (SELECT cycle {PAST} AND cycle < ?)"
                );
                revise(db, db.execute(&delete, [first])?)?;
            }
            Ok(())
        })
    }

    /// Sets [`League::cycles`](crate::League::cycles) alone. Call it within [`Store::transaction`].
    pub fn set_cycles(&self, cycles: u32) -> Result<(), Error> {
        self.run(|db| {
            Ok(db.prepare_cached("UPDATE league SET cycles = ?")?.execute([cycles]).map(drop)?)
        })
    }

    /// Deletes what one seat has printed. Call it within [`Store::transaction`].
    pub fn remove_output(&self, id: MatchId, seat: u8) -> Result<(), Error> {
        let update = "UPDATE traces SET output = NULL WHERE cycle = ? AND number = ? AND seat = ?";
        self.run(|db| {
            Ok(db.prepare_cached(update)?.execute((id.cycle, id.number, seat)).map(drop)?)
        })
    }

    /// Shows `visit` every match that counts, in the order of their ids.
    pub fn each_counted(&self, visit: impl FnMut(&MatchRecord)) -> Result<(), Error> {
        self.each_where("counted AND cycle BETWEEN ? AND ?", [1, u32::MAX], None, visit)
    }

    /// Adds a moment. If there are too many, the one goes whose neighbours are closest, so that they stay
    /// evenly spread. Call it within [`Store::transaction`].
    pub fn add_past_scores(&self, past: &PastScores) -> Result<(), Error> {
        self.run(|db| {
            db.execute("REPLACE INTO past_scores VALUES (?, ?)", (past.time, json!(past.scores).to_string()))?;
            let thin = "DELETE FROM past_scores WHERE (SELECT count(*) FROM past_scores) > ? AND time = (
                 SELECT time FROM (SELECT time, lead(time) OVER moments - lag(time) OVER moments AS gap
                                   FROM past_scores WINDOW moments AS (ORDER BY time))
                 WHERE gap IS NOT NULL ORDER BY gap, time LIMIT 1)";
            Ok(db.execute(thin, [MOST_PAST_SCORES]).map(drop)?)
        })
    }

    /// The earliest first.
    pub(crate) fn past_scores(&self) -> Result<Vec<PastScores>, Error> {
        self.run(|db| {
            let read = |row: &Row<'_>| {
                Ok::<_, Problem>(PastScores {
                    time: row.get("time")?,
                    scores: read_json(row, "scores")?,
                })
            };
            db.prepare("SELECT * FROM past_scores ORDER BY time")?
                .query_and_then([], read)?
                .collect()
        })
    }

    /// The last `limit` matches of one `kind` that `bot` has had, the latest first.
    pub fn setbacks(&self, bot: BotId, kind: Setback, limit: u32) -> Result<Vec<OwnMatch>, Error> {
        let ids: Vec<_> = self.run(|db| {
            let mut query = db.prepare_cached(
                "SELECT cycle, number FROM seats
                 WHERE bot = ? AND (fault_kind IS NULL) = ? AND (place > 1 OR fault_kind IS NOT NULL)
                 ORDER BY cycle DESC, number DESC LIMIT ?",
            )?;
            Ok(query.query_map((bot.0, kind == Setback::Loss, limit), read_id)?.collect::<Result<_, _>>()?)
        })?;
        let found = ids.into_iter().map(|id| self.find_match(id).transpose());
        found
            .flatten()
            .filter_map(|played| self.own_match(played, |it| it == bot).transpose())
            .collect()
    }

    /// The matches of `cycle`, for the team with this `label`.
    pub fn own_matches(&self, cycle: u32, label: &str) -> Result<Vec<OwnMatch>, Error> {
        let mut all = Vec::new();
        self.each_match(cycle..=cycle, |played| all.push(played.clone()))?;
        let is_own = |bot| self.bot(bot).is_ok_and(|bot| bot.label == label);
        all.into_iter()
            .filter_map(|played| self.own_match(Ok(played), is_own).transpose())
            .collect()
    }

    fn own_match(
        &self,
        played: Result<MatchRecord, Error>,
        is_own: impl Fn(BotId) -> bool,
    ) -> Result<Option<OwnMatch>, Error> {
        let played = played?;
        let Some(seat) = played.seats.iter().position(|seat| is_own(seat.bot)) else {
            return Ok(None);
        };
        let mut traces = self.traces(played.id..=played.id)?.into_iter();
        let output =
            traces.find(|trace| usize::from(trace.seat) == seat).and_then(|trace| trace.output);
        Ok(Some(OwnMatch { played, seat, output }))
    }

    /// Writes the league as it is at this moment to a new file, also while it is being played.
    pub fn copy_to(&self, path: &Path) -> Result<(), Error> {
        self.run(|db| Ok(db.execute("VACUUM INTO ?", [path.to_string_lossy()]).map(drop)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::SeatRecord;

    fn store() -> (Store, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        (Store::claim(&folder.path().join("ladder.db")).unwrap(), folder)
    }

    #[test]
    fn only_the_oldest_meetings_of_replaced_versions_are_forgotten() {
        let (store, _folder) = store();
        let seat = SeatRecord {
            bot: BotId(1),
            payoff: None,
            luck: None,
            place: 1,
            buy_ins: 1,
            repairs: 0,
            fault: None,
        };
        let meeting = |cycle| {
            let (counted, seats) = (cycle == 2, vec![seat.clone(); 2]);
            [1, 2].map(|number| MatchRecord {
                id: MatchId { cycle, number },
                counted,
                length: 1,
                decisions: 1,
                digest: 0,
                seats: seats.clone(),
            })
        };
        let fill = || {
            store.add_matches(&Vec::from_iter((1..=7).flat_map(meeting)), &[])?;
            store.set_challenge(3)?;
            store.forget_meetings(3)
        };
        store.transaction(fill).unwrap();
        let mut cycles = Vec::new();
        store.each_match(1..=7, |played| cycles.push(played.id.cycle)).unwrap();
        assert_eq!(cycles, [2, 2, 3, 3, 6, 6, 7, 7]);
    }

    #[test]
    fn past_scores_stay_few_and_spread_from_the_first_moment_to_the_last() {
        let (store, _folder) = store();
        let add = |time| store.add_past_scores(&PastScores { time, scores: BTreeMap::new() });
        store.transaction(|| (0..=1000).try_for_each(add)).unwrap();
        let times = Vec::from_iter(store.past_scores().unwrap().iter().map(|past| past.time));
        assert_eq!((times.len(), times[0], times[99]), (100, 0, 1000));
        assert!(times.windows(2).all(|pair| pair[1] - pair[0] <= 20), "{times:?}");
    }
}
