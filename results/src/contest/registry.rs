//! Opens a contest's registry, and keeps its deadline.

use std::path::Path;
use std::time::Duration;

use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, civil};
use rusqlite::types::FromSqlError;
use rusqlite::{Connection, OpenFlags, Params, Row, Transaction, TransactionBehavior};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Denial, Folder, Result};

/// "ARNC", which marks a SQLite file as a contest's registry.
const APPLICATION_ID: i32 = 0x4152_4E43;

/// The version of the whole folder's format.
const VERSION: i32 = 1;

/// One connection to a contest's registry. Each change is on the disk when its call returns.
pub struct Registry {
    pub(super) db: Connection,
    pub(super) folder: Folder,
}

/// How a contest stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Status {
    /// What goes on now.
    pub phase: Phase,
    /// The last moment at which an upload counts.
    pub deadline: Option<Timestamp>,
    /// The secret seed of the final, once the versions are frozen.
    pub final_seed: Option<u64>,
    /// Whether teams can name themselves.
    pub has_join_code: bool,
    /// Where it was last served.
    pub address: String,
    /// A few signs that are no secret, and that tell it from other contests.
    pub mark: String,
}

impl Status {
    /// The deadline in this machine's time zone.
    pub fn local_deadline(&self) -> Option<String> {
        Some(
            self.deadline?
                .to_zoned_datetime(TimeZone::system())
                .strftime("%A %Y-%m-%d %H:%M:%S %Z")
                .to_string(),
        )
    }
}

/// What goes on in a contest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    /// Uploads are taken, and the ladder plays.
    Open,
    /// Nothing is taken, and nothing is played.
    Paused,
    /// The deadline has passed, and the last uploads are being tested.
    Closing,
    /// The versions are frozen.
    Final,
}

impl Registry {
    /// Makes an empty one in `folder`.
    pub fn create(folder: &Folder) -> Result<Self> {
        let db = Connection::open(folder.registry())?;
        db.execute_batch(&format!(
            "BEGIN; {} PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION}; COMMIT",
            include_str!("1.sql")
        ))?;
        Self::open(folder)
    }

    /// Opens the one in `folder`, also while the contest runs.
    pub fn open(folder: &Folder) -> Result<Self> {
        let refusal = |why: &str| Denial::Invalid.because(format!("{}: {why}", folder.0.display()));
        if !folder.registry().is_file() {
            return Err(refusal(
                "this is not a contest's folder; make one with `arena contest new`",
            ));
        }
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let db = Connection::open_with_flags(folder.registry(), flags)?;
        db.busy_timeout(Duration::from_secs(10))?;
        let marks = "SELECT * FROM pragma_application_id, pragma_user_version";
        match db.query_row(marks, [], |row| <(i32, i32)>::try_from(row))? {
            (APPLICATION_ID, VERSION) => {}
            (APPLICATION_ID, version @ 1..) => {
                return Err(refusal(&format!(
                    "this contest is in format {version}, which needs a newer arena"
                )));
            }
            _ => return Err(refusal("its contest.db is not a contest's registry")),
        }
        db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")?;
        Ok(Self { db, folder: folder.clone() })
    }

    /// How the contest stands at this moment.
    pub fn status(&self) -> Result<Status> {
        Ok(self.db.prepare_cached("SELECT * FROM contest")?.query_row([], |row| {
            let deadline = row.get::<_, Option<i64>>("deadline")?.map(time);
            let final_seed = row.get::<_, Option<i64>>("final_seed")?.map(i64::cast_unsigned);
            let phase = match () {
                () if row.get("is_paused")? => Phase::Paused,
                () if final_seed.is_some() => Phase::Final,
                () if deadline.is_some_and(|it| it < Timestamp::now()) => Phase::Closing,
                () => Phase::Open,
            };
            let has_join_code = row.get::<_, Option<Vec<u8>>>("join_code")?.is_some();
            let (address, mark) = (row.get("address")?, row.get("mark")?);
            Ok(Status { phase, deadline, final_seed, has_join_code, address, mark })
        })?)
    }

    /// Sets the deadline to a time as it is `typed`: a date and a time, a length of time from now, `now` or
    /// `none`. If the final has been drawn, only a deadline that opens the contest again is taken.
    pub(super) fn set_deadline(&self, typed: &str) -> Result<()> {
        self.change(|| {
            let deadline = parse_deadline(typed)?;
            if self.status()?.final_seed.is_some()
                && deadline.is_some_and(|it| it <= Timestamp::now())
            {
                return Err(Denial::Conflict
                    .because("the deadline has passed already, and the final is drawn"));
            }
            let deadline = deadline.map(Timestamp::as_millisecond);
            self.execute("UPDATE contest SET deadline = ?, final_seed = NULL", [deadline])
        })
    }

    /// Stops all uploads and matches, or lets them go on.
    pub(super) fn set_paused(&self, is_paused: bool) -> Result<()> {
        self.execute("UPDATE contest SET is_paused = ?", [is_paused])
    }

    /// Notes where the contest is served, for the links of later invitations.
    pub fn set_address(&self, address: &str) -> Result<()> {
        self.execute("UPDATE contest SET address = ?1 WHERE address IS NOT ?1", [address])
    }

    /// Freezes the versions, unless the contest has changed since the submissions with these `ids` were
    /// found to be the last to play.
    pub fn draw_final(&self, ids: &[i64], seed: u64) -> Result<()> {
        self.change(|| {
            let is_due = self.status()?.phase == Phase::Closing && !self.has_pending()?;
            if is_due && self.playing()?.iter().map(|it| &it.id).eq(ids) {
                self.execute("UPDATE challenges SET state = 'failed' WHERE state != 'played'", [])?;
                self.execute("UPDATE contest SET final_seed = ?", [seed.cast_signed()])?;
            }
            Ok(())
        })
    }

    /// A number that changes whenever another connection has changed the registry.
    pub fn revision(&self) -> Result<i64> {
        Ok(self.db.prepare_cached("PRAGMA data_version")?.query_row([], |row| row.get(0))?)
    }

    /// Writes the registry as it is at this moment to a new file.
    pub fn copy_to(&self, path: &Path) -> Result<()> {
        self.execute("VACUUM INTO ?", [path.to_string_lossy()])
    }

    /// Fails unless teams may act.
    pub fn require_open(&self) -> Result<()> {
        match self.status()?.phase {
            Phase::Open => Ok(()),
            Phase::Paused => Err(Denial::Conflict.because("the organiser has paused the contest")),
            Phase::Closing | Phase::Final => {
                Err(Denial::Conflict.because("the deadline has passed"))
            }
        }
    }

    /// Runs `work` as one transaction, while no other connection writes.
    pub(super) fn change<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let transaction = Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate)?;
        let value = work()?;
        transaction.commit()?;
        Ok(value)
    }

    pub(super) fn execute(&self, statement: &str, values: impl Params) -> Result<()> {
        Ok(self.db.prepare_cached(statement)?.execute(values).map(drop)?)
    }

    pub(super) fn rows<T>(
        &self,
        query: &str,
        values: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self
            .db
            .prepare_cached(query)?
            .query_map(values, read)?
            .collect::<rusqlite::Result<_>>()?)
    }

    pub(super) fn number(&self, query: &str, values: impl Params) -> Result<i64> {
        Ok(self.db.prepare_cached(query)?.query_row(values, |row| row.get(0))?)
    }
}

pub(super) fn time(milliseconds: i64) -> Timestamp {
    Timestamp::from_millisecond(milliseconds).unwrap_or(Timestamp::MAX)
}

/// A time without an offset is in this machine's time zone.
fn parse_deadline(typed: &str) -> Result<Option<Timestamp>> {
    let (now, typed) =
        (Timestamp::now().to_zoned_datetime(TimeZone::system()), typed.trim().to_lowercase());
    let local = || {
        let time = typed.parse::<civil::DateTime>().ok().filter(|_| typed.contains(':'))?;
        now.time_zone().to_ambiguous_timestamp(time).unambiguous().ok()
    };
    let later = || Some(now.checked_add(typed.parse::<Span>().ok()?).ok()?.timestamp());
    let time = match &*typed {
        "none" => return Ok(None),
        "now" => Some(now.timestamp()),
        _ => typed.parse().ok().or_else(local).or_else(later),
    };
    match time {
        Some(time) if time >= now.timestamp() => Ok(Some(time)),
        Some(_) => Err(Denial::Invalid.because("that deadline is in the past; `now` ends the contest at once")),
        None => Err(Denial::Invalid.because(
            "expected a deadline such as `2030-05-17 18:00`, `2030-05-17T18:00+02:00`, `48h`, `now` or `none`",
        )),
    }
}

/// The column `state`, which holds the name that the state has in JSON.
pub(super) fn read_state<T: DeserializeOwned>(row: &Row<'_>) -> rusqlite::Result<T> {
    Ok(serde_json::from_value(row.get::<_, String>("state")?.into())
        .map_err(FromSqlError::other)?)
}
