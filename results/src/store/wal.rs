//! SQLite's write-ahead log, and how to keep it out of other users' way.
//!
//! While a league runs, the log lets it survive a kill or a power cut, and lets others read. It is
//! in two files beside the database, which an ordinary reader creates if they are missing. That
//! fails in another user's folder, or else leaves files that the owner cannot write. So our readers
//! create and change nothing, and a writer ends by taking the database out of write-ahead mode.
//!
//! A *stray* log is that of a file which had the database's name before. Readers pass it by, and a
//! writer sets it aside.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags};

use super::database_file::DatabaseFile;
use super::error::Problem;
use super::log_mark::{self, Owner};
use super::schema::{self, constants};

const LOG: &str = "-wal";
const INDEX: &str = "-shm";

/// The option by which SQLite takes no lock.
const UNLOCKED: &str = if cfg!(windows) { "vfs=win32-none" } else { "vfs=unix-none" };

/// The bytes at which a log is copied into its database, about as SQLite itself would.
const FULL: u64 = 4 << 20;

/// Changing the mode writes one page. A journal on disk for that could be left by a kill, and then
/// nobody could read the database without writing it.
const NO_LOG: &str = "PRAGMA journal_mode = MEMORY";

/// The file whose name is that of `database` and then `suffix`.
pub(super) fn beside(database: &Path, suffix: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Opens the canonical path `database` for reading, with whatever there is of its own log.
pub(super) fn open_read_only(database: &Path, file: &DatabaseFile) -> Result<Connection, Problem> {
    match owner(database, file)? {
        Owner::Database | Owner::Unproven => open_with_log(database),
        // With locks, since a writer may come.
        Owner::Nobody if file.header()?.is_some_and(|it| !it.has_log) => open_locking(database),
        Owner::Nobody | Owner::Another => open_alone(database),
    }
}

/// Whose the log beside `database` is. One without a mark must go on with the league that is in the file.
fn owner(database: &Path, file: &DatabaseFile) -> Result<Owner, Problem> {
    let owner = log_mark::owner(file, &beside(database, LOG))?;
    // The file alone may be blank, or in the middle of a checkpoint.
    if owner == Owner::Unproven
        && let Ok(alone) = constants(&open_alone(database)?)
    {
        return match constants(&open_with_log(database)?).map_err(Problem::from) {
            Ok(with_log) if with_log.is_superset(&alone) => Ok(owner),
            Ok(_) | Err(Problem::Damaged(_) | Problem::NotALeague) => Ok(Owner::Another),
            Err(other) => Err(other),
        };
    }
    Ok(owner)
}

/// Whether the log that a writer has started is still that of `file`, which a copy may have overwritten.
pub(super) fn is_in_step(database: &Path, file: &DatabaseFile) -> io::Result<bool> {
    Ok(log_mark::owner(file, &beside(database, LOG))? != Owner::Another)
}

/// Renames a stray log, since its own database may still be somewhere, and returns its new path. The
/// caller must be the one writer.
pub(super) fn set_aside_stray(
    database: &Path,
    file: &DatabaseFile,
) -> Result<Option<PathBuf>, Problem> {
    if owner(database, file)? != Owner::Another {
        return Ok(None);
    }
    // Nothing is touched beside a file that is not ours to write.
    schema::version(&open_alone(database)?)?;
    let log = beside(database, LOG);
    let names = (1..).map(|number| beside(&log, &format!(".stray-{number}")));
    let is_empty = log.metadata()?.len() == 0;
    let kept = names.take_while(|_| !is_empty).find(|path| path.symlink_metadata().is_err());
    kept.iter().try_for_each(|path| fs::rename(&log, path))?;
    remove(database);
    Ok(kept)
}

fn open_alone(database: &Path) -> Result<Connection, Problem> {
    open_as(database, "immutable=1", "NORMAL")
}

fn open_locking(database: &Path) -> Result<Connection, Problem> {
    open_as(database, "readonly_shm=1", "NORMAL")
}

fn open_with_log(database: &Path) -> Result<Connection, Problem> {
    match beside(database, INDEX).exists() {
        true => open_locking(database),
        // A copy of a killed league. In exclusive mode, SQLite builds the index in memory.
        false => open_as(database, UNLOCKED, "EXCLUSIVE"),
    }
}

fn open_as(database: &Path, options: &str, locking: &str) -> Result<Connection, Problem> {
    let escape = |byte: &u8| format!("%{byte:02X}");
    let path: String = database.as_os_str().as_encoded_bytes().iter().map(escape).collect();
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY
        | OpenFlags::SQLITE_OPEN_URI
        | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let db = Connection::open_with_flags(format!("file:{path}?{options}"), flags)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    db.pragma_update(None, "locking_mode", locking)?;
    Ok(db)
}

/// Starts a log that is tied to the file, after whatever a kill has left in one.
pub(super) fn start(db: &Connection) -> Result<(), Problem> {
    if db.pragma_query_value(None, "journal_mode", |row| row.get::<_, String>(0))? != "wal" {
        db.execute_batch(NO_LOG)?;
    }
    db.execute_batch(&format!(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
         PRAGMA wal_autocheckpoint = 0; PRAGMA journal_size_limit = {FULL}"
    ))?;
    // The file gets a mark that none of its backups has.
    log_mark::write(db)?;
    checkpoint(db)
}

/// Call it between transactions. It takes the place of SQLite's own checkpoints, after which a log
/// would have no mark.
pub(super) fn checkpoint_if_full(db: &Connection, database: &Path) -> Result<(), Problem> {
    if beside(database, LOG).metadata()?.len() > FULL { checkpoint(db) } else { Ok(()) }
}

fn checkpoint(db: &Connection) -> Result<(), Problem> {
    db.execute_batch("PRAGMA wal_checkpoint(PASSIVE)")?;
    Ok(log_mark::write(db)?)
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
    // Windows lets nothing take the name of a file that SQLite has open. The log stays, and the file gets
    // all that is in it.
    if cfg!(windows) {
        db.busy_timeout(TRIES * PAUSE)?;
        db.execute_batch("PRAGMA wal_checkpoint(FULL)")?;
        return Ok(());
    }
    let copy = beside(database, "-arena.part");
    replace(db, database, &copy).inspect_err(|_| drop(fs::remove_file(copy)))
}

/// No mode can change while a reader is connected, so the reader keeps the old files and a copy
/// takes their name. If we are killed before the log is removed, that is a stray one.
fn replace(db: &Connection, database: &Path, copy: &Path) -> Result<(), Problem> {
    let (old, new) = (database.metadata()?, File::create(copy)?);
    new.set_permissions(old.permissions())?;
    arena_portable::take_over_owner(&new, &old);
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
