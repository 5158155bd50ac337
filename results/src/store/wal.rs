//! SQLite's write-ahead log, and how to keep it out of other users' way.
//!
//! While a league runs, the log lets it survive a kill or a power cut, and lets others read. It is
//! in two files beside the database, which an ordinary reader creates if they are missing. That
//! fails in another user's folder, or else leaves files that the owner cannot write. So our readers
//! create and change nothing, and a writer ends by taking the database out of write-ahead mode.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::{Path, PathBuf};
use std::time::Duration;

use nix::unistd::{AccessFlags, access};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags};

use super::error::Problem;

const LOG: &str = "-wal";
const INDEX: &str = "-shm";

/// Changing the mode writes one page. A journal on disk for that could be left by a kill, and then
/// nobody could read the database without writing it.
const NO_LOG: &str = "PRAGMA journal_mode = MEMORY";

/// The file whose name is that of `database` and then `suffix`.
pub(super) fn beside(database: &Path, suffix: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

pub(super) fn has_log(database: &Path) -> bool {
    beside(database, LOG).exists()
}

/// Opens the canonical path `database` for reading, with whatever there is of its log.
pub(super) fn open_read_only(database: &Path) -> Result<Connection, Problem> {
    const READ_VERSION: usize = 19;
    let [has_log, has_index] = [LOG, INDEX].map(|suffix| beside(database, suffix).exists());
    let mut header = Vec::new();
    // Closing the file drops this process's locks on it, so with a log SQLite alone opens it.
    if has_log {
        access(database, AccessFlags::R_OK).map_err(std::io::Error::from)?;
    } else {
        File::open(database)?.take(READ_VERSION as u64 + 1).read_to_end(&mut header)?;
    }
    // A running league has both files, so only the last case needs locks.
    let (options, locking) = match (has_log, has_index) {
        // An empty database has no use for a log, and SQLite would delete it.
        _ if database.metadata()?.len() == 0 => ("immutable=1", "NORMAL"),
        (false, _) if header.get(READ_VERSION) == Some(&2) => ("immutable=1", "NORMAL"),
        // A copy of a killed league. In exclusive mode, SQLite builds the index in memory.
        (true, false) => ("vfs=unix-none", "EXCLUSIVE"),
        _ => ("readonly_shm=1", "NORMAL"),
    };
    let escape = |byte: &u8| format!("%{byte:02X}");
    let path: String = database.as_os_str().as_bytes().iter().map(escape).collect();
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY
        | OpenFlags::SQLITE_OPEN_URI
        | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let db = Connection::open_with_flags(format!("file:{path}?{options}"), flags)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    db.pragma_update(None, "locking_mode", locking)?;
    Ok(db)
}

/// Starts the log, unless there is one.
pub(super) fn start(db: &Connection) -> Result<(), Problem> {
    if db.pragma_query_value(None, "journal_mode", |row| row.get::<_, String>(0))? != "wal" {
        db.execute_batch(NO_LOG)?;
    }
    Ok(db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")?)
}

/// Leaves a single ordinary file. If that fails, as on a full disk, the log stays and nothing is
/// lost.
pub(super) fn end(db: &Connection, database: &Path) -> Result<(), Problem> {
    const TRIES: u32 = 20;
    const PAUSE: Duration = Duration::from_millis(25);
    db.busy_timeout(Duration::ZERO)?;
    for _ in 0..TRIES {
        match db.execute_batch(NO_LOG) {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => {}
            outcome => return Ok(outcome?),
        }
        std::thread::sleep(PAUSE);
    }
    let copy = beside(database, "-copy");
    replace(db, database, &copy).inspect_err(|_| drop(fs::remove_file(copy)))
}

/// No mode can change while a reader is connected, so the reader keeps the old files and a copy
/// takes their name. The copy has the same pages, so the log does it no harm if we are killed
/// before that is removed.
fn replace(db: &Connection, database: &Path, copy: &Path) -> Result<(), Problem> {
    let (old, new) = (database.metadata()?, File::create(copy)?);
    new.set_permissions(old.permissions())?;
    fchown(&new, None, Some(old.gid())).and_then(|()| fchown(&new, Some(old.uid()), None)).ok();
    db.backup(MAIN_DB, copy, None::<fn(_)>)?;
    Connection::open(copy)?.execute_batch(NO_LOG)?;
    fs::rename(copy, database)?;
    remove(database);
    Ok(())
}

/// Deletes the log's files.
pub(super) fn remove(database: &Path) {
    for suffix in [LOG, INDEX] {
        fs::remove_file(beside(database, suffix)).ok();
    }
}
