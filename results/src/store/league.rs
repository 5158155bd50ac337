//! Reading and writing a league's settings and roster.

use std::collections::HashMap;
use std::time::Duration;

use arena_scoring::Score;
use rusqlite::{Row, params};
use serde::de::DeserializeOwned;
use serde_json::json;

use super::{Error, Problem, Store};
use crate::{BotId, BotRecord, BotStatus, League, Origin};

impl Store {
    /// The league's settings, or `None` if the file is new.
    pub fn league(&self) -> Result<Option<League>, Error> {
        if self.is_blank()? {
            return Ok(None);
        }
        self.run(|db| {
            let mut settings = db.prepare("SELECT name, value FROM game_settings")?;
            let settings = settings.query_map([], |row| row.try_into())?;
            let mut league = db.prepare("SELECT * FROM league")?;
            let mut rows = league.query([])?;
            let row = rows.next()?.ok_or(Problem::Damaged("it has no settings".to_owned()))?;
            let natural = |column| row.get(column).map(i64::cast_unsigned);
            let score: String = row.get("score")?;
            let shard: Option<String> = row.get("shard")?;
            Ok(Some(League {
                game: row.get("game")?,
                settings: settings.collect::<Result<_, _>>()?,
                title: row.get("title")?,
                unit: row.get("unit")?,
                sides: read_json(row, "sides")?,
                buy_in: row.get("buy_in")?,
                zero_sum: row.get("zero_sum")?,
                seed: natural("seed")?,
                self_play: row.get("self_play")?,
                move_time: Duration::from_nanos(natural("move_time_ns")?),
                startup_time: Duration::from_nanos(natural("startup_time_ns")?),
                match_time: Duration::from_nanos(natural("match_time_ns")?),
                memory: natural("memory")?,
                sandbox: row.get("sandbox")?,
                max_faults: row.get("max_faults")?,
                score: Score::from_name(&score)
                    .ok_or(Problem::Damaged(format!("score {score}")))?,
                gauntlet: row.get("gauntlet")?,
                shard: shard.map(|shard| shard.parse()).transpose().map_err(Problem::Damaged)?,
                record: row.get("record")?,
                cycles: row.get("cycles")?,
                cycle_size: row.get("cycle_size")?,
            }))
        })
    }

    /// The settings of a file that must hold a league.
    pub fn settings(&self) -> Result<League, Error> {
        self.league()?.ok_or_else(|| self.error(Problem::NotALeague))
    }

    /// Stores the league's settings. Call it within [`Store::transaction`].
    pub fn set_league(&self, league: &League) -> Result<(), Error> {
        let nanos = |time: Duration| i64::try_from(time.as_nanos()).unwrap_or(i64::MAX);
        self.run(|db| {
            db.execute(
                "REPLACE INTO league
                 VALUES (1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                params![
                    league.game,
                    league.title,
                    league.unit,
                    json!(league.sides).to_string(),
                    league.buy_in,
                    league.zero_sum,
                    league.seed.cast_signed(),
                    league.self_play,
                    nanos(league.move_time),
                    nanos(league.match_time),
                    nanos(league.startup_time),
                    league.memory.cast_signed(),
                    league.sandbox,
                    league.max_faults,
                    league.score.name(),
                    league.gauntlet,
                    league.shard.map(|shard| shard.to_string()),
                    league.record,
                    league.cycles,
                    league.cycle_size,
                ],
            )?;
            for setting in &league.settings {
                db.execute("INSERT OR IGNORE INTO game_settings VALUES (?, ?)", setting)?;
            }
            Ok(())
        })
    }

    /// The bots that have not been withdrawn, in the order of their labels.
    pub fn roster(&self) -> Result<Vec<(BotId, BotRecord, BotStatus)>, Error> {
        self.run(|db| {
            let query = "SELECT * FROM bots WHERE status != 'withdrawn' ORDER BY label";
            db.prepare(query)?.query_and_then([], read_bot)?.collect()
        })
    }

    /// A bot of a stored match, also if it has been withdrawn.
    pub fn bot(&self, id: BotId) -> Result<BotRecord, Error> {
        let query = "SELECT * FROM bots WHERE id = ?";
        self.run(|db| Ok(db.query_row_and_then(query, [id.0], read_bot)?.1))
    }

    /// Makes `bots` the roster and withdraws all others. A bot that was stored before, with the same
    /// label and identity, gets its old id back. Call it within [`Store::transaction`].
    pub fn set_roster<'a>(
        &self,
        bots: impl Iterator<Item = (&'a BotRecord, BotStatus)>,
    ) -> Result<Vec<BotId>, Error> {
        self.run(|db| {
            db.execute("UPDATE bots SET status = 'withdrawn'", [])?;
            let mut enrol = db.prepare(
                "INSERT INTO bots VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
                 ON CONFLICT DO UPDATE SET path = ?3, command = ?4, params = ?8, status = ?9
                 RETURNING id",
            )?;
            let enrol = |(bot, status): (&BotRecord, _)| {
                let BotRecord { label, identity, origin, name, version, games, params } = bot;
                let (path, command) = match origin {
                    Origin::Shipped => (None, None),
                    Origin::File(path) => (Some(path), None),
                    Origin::Command { line, folder } => (Some(folder), Some(line)),
                };
                let [games, params] = [json!(games), json!(params)].map(|list| list.to_string());
                let status = status_name(status);
                let row = (label, identity, path, command, name, version, games, params, status);
                Ok(BotId(enrol.query_row(row, |row| row.get(0))?))
            };
            bots.map(enrol).collect()
        })
    }

    /// What a best response would win against each bot that has been probed.
    pub fn exploitabilities(&self) -> Result<HashMap<BotId, f64>, Error> {
        self.run(|db| {
            let read = |row: &Row<'_>| Ok((BotId(row.get(0)?), row.get(1)?));
            db.prepare("SELECT * FROM probes")?.query_and_then([], read)?.collect()
        })
    }

    /// Stores the result of probing a bot.
    pub fn set_exploitability(&self, bot: BotId, figure: f64) -> Result<(), Error> {
        self.run(|db| {
            Ok(db.execute("REPLACE INTO probes VALUES (?, ?)", (bot.0, figure)).map(drop)?)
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
            (Some(path), None) => Origin::File(path),
            (Some(folder), Some(line)) => Origin::Command { line, folder },
        },
        name: row.get("name")?,
        version: row.get("version")?,
        games: read_json(row, "games")?,
        params: read_json(row, "params")?,
    };
    let is_active = row.get::<_, String>("status")? == status_name(BotStatus::Active);
    let status = if is_active { BotStatus::Active } else { BotStatus::Disqualified };
    Ok((BotId(row.get("id")?), record, status))
}

fn read_json<T: DeserializeOwned>(row: &Row<'_>, column: &str) -> Result<T, Problem> {
    serde_json::from_str(&row.get::<_, String>(column)?)
        .map_err(|why| Problem::Damaged(why.to_string()))
}
