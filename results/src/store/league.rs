//! Reading and writing a league's settings and roster.

use std::collections::HashMap;
use std::time::Duration;

use arena_scoring::{Pairing, Score};
use rusqlite::{Connection, Row, ToSql};
use serde::de::DeserializeOwned;
use serde_json::json;

use super::aliases::Aliases;
use super::{Error, Problem, Store};
use crate::{BotId, BotRecord, BotStatus, FaultLimit, League, Origin, Privacy};

impl Store {
    /// The league's settings, or `None` if the file is new.
    pub fn league(&self) -> Result<Option<League>, Error> {
        let version = self.version()?;
        if version == 0 {
            return Ok(None);
        }
        self.run(|db| {
            let mut settings = db.prepare("SELECT name, value FROM game_settings")?;
            let settings =
                settings.query_map([], |row| Ok((row.get("name")?, row.get("value")?)))?;
            let [league, candidates] = match version {
                1 => [
                    "SELECT *, 1 AS rules_version, NULL AS facts, NULL AS outside_game,
                            NULL AS faults_per_million, NULL AS final_faults, 0 AS interleaved,
                            NULL AS pairing, NULL AS rounds, NULL AS seeding, NULL AS clock,
                            0 AS keep_output, NULL AS entries, NULL AS rejected,
                            NULL AS display_unit, NULL AS luck_for FROM league",
                    "SELECT gauntlet AS label FROM league WHERE gauntlet IS NOT NULL",
                ],
                2 => [
                    "SELECT *, CASE WHEN weighs_luck THEN 'adjusted' END AS luck_for,
                            CASE WHEN big_blind NOTNULL
                            THEN json_object('name', 'mbb', 'per_payoff', 1000.0 / big_blind)
                            END AS display_unit FROM league",
                    "SELECT label FROM candidates",
                ],
                _ => ["SELECT * FROM league", "SELECT label FROM candidates"],
            };
            let (mut league, mut candidates) = (db.prepare(league)?, db.prepare(candidates)?);
            let candidates = candidates.query_map([], |row| row.get("label"))?;
            let mut rows = league.query([])?;
            let row = rows.next()?.ok_or(Problem::Damaged("it has no settings".to_owned()))?;
            let natural = |column| row.get(column).map(i64::cast_unsigned);
            let score: String = row.get("score")?;
            let shard: Option<String> = row.get("shard")?;
            let pairing: Option<String> = row.get("pairing")?;
            let pairing = pairing.map(|name| {
                Pairing::from_name(&name).ok_or(Problem::Damaged(format!("pairing {name}")))
            });
            let mut league = League {
                game: row.get("game")?,
                settings: settings.collect::<Result<_, _>>()?,
                rules_version: row.get("rules_version")?,
                outside_game: row.get("outside_game")?,
                facts: read_json(row, "facts")?,
                title: row.get("title")?,
                unit: row.get("unit")?,
                sides: read_json(row, "sides")?,
                buy_in: row.get("buy_in")?,
                display_unit: read_json(row, "display_unit")?,
                luck_for: row
                    .get::<_, Option<String>>("luck_for")?
                    .as_deref()
                    .and_then(Score::from_name),
                zero_sum: row.get("zero_sum")?,
                seed: natural("seed")?,
                self_play: row.get("self_play")?,
                move_time: Duration::from_nanos(natural("move_time_ns")?),
                startup_time: Duration::from_nanos(natural("startup_time_ns")?),
                match_time: Duration::from_nanos(natural("match_time_ns")?),
                memory: natural("memory")?,
                sandbox: row.get("sandbox")?,
                no_sandbox: version >= 3 && row.get("no_sandbox")?,
                fuel: if version >= 3 {
                    row.get::<_, Option<i64>>("fuel")?.map(i64::cast_unsigned)
                } else {
                    None
                },
                wasm: version >= 3 && row.get("wasm")?,
                is_duel: version >= 3 && row.get("is_duel")?,
                common_luck: version >= 3 && row.get("common_luck")?,
                budget: if version >= 3 { read_json(row, "budget")? } else { None },
                planned_cycles: if version >= 3 { row.get("planned_cycles")? } else { None },
                prices: if version >= 3 {
                    read_json::<Option<_>>(row, "prices")?.unwrap_or_default()
                } else {
                    Vec::new()
                },
                max_faults: match row.get("faults_per_million")? {
                    Some(rate) => FaultLimit::PerMillion(rate),
                    None => FaultLimit::Count(row.get("max_faults")?),
                },
                final_faults: read_json::<Option<_>>(row, "final_faults")?.unwrap_or_default(),
                interleaved: row.get("interleaved")?,
                pairing: pairing.transpose()?,
                rounds: row.get("rounds")?,
                seeding: read_json(row, "seeding")?,
                score: Score::from_name(&score)
                    .ok_or(Problem::Damaged(format!("score {score}")))?,
                candidates: candidates.collect::<Result<_, _>>()?,
                shard: shard.map(|shard| shard.parse()).transpose().map_err(Problem::Damaged)?,
                record: row.get("record")?,
                clock: read_json(row, "clock")?,
                keep_output: row.get("keep_output")?,
                entries: read_json::<Option<_>>(row, "entries")?.unwrap_or_default(),
                provided: if version >= 3 {
                    read_json::<Option<_>>(row, "provided")?.unwrap_or_default()
                } else {
                    Vec::new()
                },
                rejected: read_json::<Option<_>>(row, "rejected")?.unwrap_or_default(),
                ladder: if version >= 3 { read_json(row, "ladder")? } else { None },
                cycles: row.get("cycles")?,
                cycle_size: row.get("cycle_size")?,
            };
            self.places.of(db, row)?.league(&mut league);
            self.aliases.iter().try_for_each(|aliases| aliases.league(db, &mut league))?;
            Ok(Some(league))
        })
    }

    /// The same league, whose settings and bots tell no student's name or id. It is only for reading.
    pub fn hiding_students(mut self) -> Result<Self, Error> {
        let is_possible = self.version()? >= 3;
        let read =
            |db: &Connection| Ok(db.query_row("SELECT seed FROM league", [], |row| row.get(0))?);
        let seed: Option<i64> = is_possible.then(|| self.run(read)).transpose()?;
        self.aliases = seed.map(|seed| Aliases { seed: seed.cast_unsigned() });
        Ok(self)
    }

    /// Whether it has come from [`Store::hiding_students`], and may have any.
    pub fn hides_students(&self) -> bool {
        self.aliases.is_some()
    }

    /// The settings of a file that must hold a league.
    pub fn settings(&self) -> Result<League, Error> {
        self.league()?.ok_or_else(|| self.error(Problem::NotALeague))
    }

    /// Stores the league's settings. Call it within [`Store::transaction`].
    pub fn set_league(&self, league: &League) -> Result<(), Error> {
        let nanos = |time: Duration| i64::try_from(time.as_nanos()).unwrap_or(i64::MAX);
        let (max_faults, faults_per_million) = match league.max_faults {
            FaultLimit::Count(count) => (count, None),
            FaultLimit::PerMillion(rate) => (0, Some(rate)),
        };
        self.run(|db| {
            let columns: &[(&str, &dyn ToSql)] = &[
                ("id", &1),
                ("home", &self.places.home()),
                ("game", &league.game),
                ("rules_version", &league.rules_version),
                ("facts", &league.facts.as_ref().map(|facts| json!(facts).to_string())),
                ("outside_game", &league.outside_game),
                ("title", &league.title),
                ("unit", &league.unit),
                ("sides", &json!(league.sides).to_string()),
                ("buy_in", &league.buy_in),
                ("display_unit", &league.display_unit.as_ref().map(|unit| json!(unit).to_string())),
                ("luck_for", &league.luck_for.map(Score::name)),
                ("zero_sum", &league.zero_sum),
                ("seed", &league.seed.cast_signed()),
                ("self_play", &league.self_play),
                ("move_time_ns", &nanos(league.move_time)),
                ("match_time_ns", &nanos(league.match_time)),
                ("startup_time_ns", &nanos(league.startup_time)),
                ("memory", &league.memory.cast_signed()),
                ("sandbox", &league.sandbox),
                ("no_sandbox", &league.no_sandbox),
                ("fuel", &league.fuel.map(u64::cast_signed)),
                ("wasm", &league.wasm),
                ("is_duel", &league.is_duel),
                ("common_luck", &league.common_luck),
                ("budget", &json!(league.budget).to_string()),
                ("planned_cycles", &league.planned_cycles),
                ("prices", &json!(league.prices).to_string()),
                ("max_faults", &max_faults),
                ("faults_per_million", &faults_per_million),
                ("final_faults", &json!(league.final_faults).to_string()),
                ("interleaved", &league.interleaved),
                ("pairing", &league.pairing.map(Pairing::name)),
                ("rounds", &league.rounds),
                ("seeding", &league.seeding.as_ref().map(|seeding| json!(seeding).to_string())),
                ("score", &league.score.name()),
                ("shard", &league.shard.map(|shard| shard.to_string())),
                ("record", &league.record),
                ("clock", &league.clock.map(|clock| json!(clock).to_string())),
                ("keep_output", &league.keep_output),
                ("entries", &json!(league.entries).to_string()),
                ("provided", &json!(league.provided).to_string()),
                ("rejected", &json!(league.rejected).to_string()),
                ("ladder", &league.ladder.map(|state| json!(state).to_string())),
                ("cycles", &league.cycles),
                ("cycle_size", &league.cycle_size),
            ];
            let (names, values): (Vec<_>, Vec<_>) = columns.iter().copied().unzip();
            let (names, marks) = (names.join(","), vec!["?"; values.len()].join(","));
            db.execute(&format!("REPLACE INTO league ({names}) VALUES ({marks})"), &*values)?;
            db.execute("DELETE FROM candidates", [])?;
            for label in &league.candidates {
                db.execute("INSERT INTO candidates (label) VALUES (?)", [label])?;
            }
            for setting in &league.settings {
                db.execute(
                    "INSERT OR IGNORE INTO game_settings (name, value) VALUES (?, ?)",
                    setting,
                )?;
            }
            Ok(())
        })
    }

    /// The bots that have not been withdrawn, in the order of their labels.
    pub fn roster(&self) -> Result<Vec<(BotId, BotRecord, BotStatus)>, Error> {
        self.run(|db| {
            let query = "SELECT * FROM bots WHERE status != 'withdrawn'";
            let mut bots: Vec<_> = db
                .prepare(query)?
                .query_and_then([], |row| self.find_bot(db, row))?
                .collect::<Result<_, _>>()?;
            bots.sort_by(|one, other| one.1.label.cmp(&other.1.label));
            Ok(bots)
        })
    }

    /// The bots that have been withdrawn or replaced, the latest first.
    pub fn withdrawn(&self) -> Result<Vec<(BotId, BotRecord)>, Error> {
        self.run(|db| {
            let query = "SELECT * FROM bots WHERE status = 'withdrawn' ORDER BY id DESC";
            let read = |row: &Row<'_>| self.find_bot(db, row).map(|(id, bot, _)| (id, bot));
            db.prepare(query)?.query_and_then([], read)?.collect()
        })
    }

    /// A bot of a stored match, also if it has been withdrawn.
    pub fn bot(&self, id: BotId) -> Result<BotRecord, Error> {
        let query = "SELECT * FROM bots WHERE id = ?";
        self.run(|db| Ok(db.query_row_and_then(query, [id.0], |row| self.find_bot(db, row))?.1))
    }

    /// The bot in `row`, with its files where they are now.
    fn find_bot(
        &self,
        db: &Connection,
        row: &Row<'_>,
    ) -> Result<(BotId, BotRecord, BotStatus), Problem> {
        let (id, mut bot, status) = read_bot(row)?;
        self.places.of(db, row)?.bot(&mut bot);
        self.aliases.iter().for_each(|aliases| aliases.bot(&mut bot));
        Ok((id, bot, status))
    }

    /// Makes `bots` the roster and withdraws all others. A bot that was stored before, with the same
    /// label and build, gets its old id back and keeps the wider of the two identities.
    /// Call it within [`Store::transaction`].
    pub fn set_roster<'a>(
        &self,
        bots: impl Iterator<Item = (&'a BotRecord, BotStatus)>,
    ) -> Result<Vec<BotId>, Error> {
        self.run(|db| {
            let mut earlier = db.prepare("SELECT * FROM bots ORDER BY status = 'withdrawn', id")?;
            let earlier: Vec<_> =
                earlier.query_and_then([], read_bot)?.collect::<Result<_, _>>()?;
            db.execute("UPDATE bots SET status = 'withdrawn'", [])?;
            let mut enrol = db.prepare(
                "REPLACE INTO bots
                 (id, label, identity, path, command, contents, name, version, games, params, status, home, student)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
            )?;
            let enrol = |(bot, status): (&BotRecord, _)| {
                let BotRecord { label, origin, name, version, games, params, .. } = bot;
                let same = earlier
                    .iter()
                    .filter(|(_, old, _)| old.label == *label && old.is_same_build(bot));
                let same = same.min_by_key(|(_, old, _)| old.identity != bot.identity);
                let id = same.map(|(id, ..)| id.0);
                let wider = same.map(|(_, old, _)| old).filter(|old| old.widens(bot));
                let identity = &wider.unwrap_or(bot).identity;
                let (path, command, contents) = match origin {
                    Origin::Shipped => (None, None, None),
                    Origin::File(path) => (Some(path), None, None),
                    Origin::Entry { path, contents } => (Some(path), None, Some(contents)),
                    Origin::Command { line, folder } => (Some(folder), Some(line), None),
                };
                let [games, params] = [json!(games), json!(params)].map(|list| list.to_string());
                let (status, home) = (status_name(status), self.places.home());
                let is_student = bot.privacy != Privacy::Open;
                let row =
                    (id, label, identity, path, command, contents, name, version, games, params, status, home, is_student);
                Ok(BotId(enrol.query_row(row, |row| row.get("id"))?))
            };
            bots.map(enrol).collect()
        })
    }

    /// Gives a stored build another identity. Call it within [`Store::transaction`].
    pub fn set_identity(&self, bot: BotId, identity: &str) -> Result<(), Error> {
        let update = "UPDATE OR IGNORE bots SET identity = ? WHERE id = ?";
        self.run(|db| Ok(db.execute(update, (identity, bot.0)).map(drop)?))
    }

    /// What a best response would win against each bot that has been probed.
    pub fn exploitabilities(&self) -> Result<HashMap<BotId, f64>, Error> {
        self.run(|db| {
            let read = |row: &Row<'_>| Ok((BotId(row.get("bot")?), row.get("exploitability")?));
            db.prepare("SELECT * FROM probes")?.query_and_then([], read)?.collect()
        })
    }

    /// Stores the result of probing a bot.
    pub fn set_exploitability(&self, bot: BotId, figure: f64) -> Result<(), Error> {
        self.run(|db| {
            Ok(db
                .execute("REPLACE INTO probes (bot, exploitability) VALUES (?, ?)", (bot.0, figure))
                .map(drop)?)
        })
    }
}

fn status_name(status: BotStatus) -> &'static str {
    match status {
        BotStatus::Active => "active",
        BotStatus::Disqualified => "disqualified",
        BotStatus::Withdrawn => "withdrawn",
    }
}

fn read_bot(row: &Row<'_>) -> Result<(BotId, BotRecord, BotStatus), Problem> {
    let record = BotRecord {
        label: row.get("label")?,
        identity: row.get("identity")?,
        origin: match (row.get("path")?, row.get("command")?) {
            (None, _) => Origin::Shipped,
            // Version 1 has no such column.
            (Some(path), None) => match row.get("contents") {
                Ok(None) | Err(rusqlite::Error::InvalidColumnName(_)) => Origin::File(path),
                Ok(Some(contents)) => Origin::Entry { path, contents },
                Err(other) => return Err(other.into()),
            },
            (Some(folder), Some(line)) => Origin::Command { line, folder },
        },
        name: row.get("name")?,
        version: row.get("version")?,
        games: read_json(row, "games")?,
        params: read_json(row, "params")?,
        privacy: match row.get("student") {
            Ok(false) | Err(rusqlite::Error::InvalidColumnName(_)) => Privacy::Open,
            is_student => is_student.map(|_| Privacy::Student)?,
        },
    };
    let is_active = row.get::<_, String>("status")? == status_name(BotStatus::Active);
    let status = if is_active { BotStatus::Active } else { BotStatus::Disqualified };
    Ok((BotId(row.get("id")?), record, status))
}

pub(super) fn read_json<T: DeserializeOwned>(row: &Row<'_>, column: &str) -> Result<T, Problem> {
    serde_json::from_str(row.get::<_, Option<String>>(column)?.as_deref().unwrap_or("null"))
        .map_err(|why| Problem::Damaged(why.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_narrow_identity_is_widened_in_place_and_a_later_edit_is_noticed() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::claim(&folder.path().join("league.db")).unwrap();
        let enrol = |identity: &str| {
            let bot = BotRecord {
                label: "mine".to_owned(),
                identity: identity.to_owned(),
                origin: Origin::Shipped,
                name: "mine".to_owned(),
                version: String::new(),
                games: Vec::new(),
                params: Vec::new(),
                privacy: Privacy::Open,
            };
            store
                .transaction(|| store.set_roster([(&bot, BotStatus::Active)].into_iter()))
                .unwrap();
            let (id, stored, _) = store.roster().unwrap().remove(0);
            format!("{} {}", id.0, stored.identity)
        };
        assert_eq!(
            ["a", "a+x", "a+y", "a", "a+x", "b+x"].map(enrol),
            ["1 a", "1 a+x", "2 a+y", "2 a+y", "1 a+x", "3 b+x"]
        );
    }
}
