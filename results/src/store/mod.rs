//! One league in one SQLite file.
//!
//! Every change is a transaction, so a match is stored whole or not at all. While a league runs the
//! file is in write-ahead mode, which survives a kill or a power cut and lets others read.

mod error;
mod league;
mod matches;
mod recorded;

use std::fs::{File, OpenOptions};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use error::{Error, Problem};
use nix::errno::Errno;
use nix::fcntl::{FcntlArg, fcntl};
use nix::libc;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

/// "ARNA", which marks a SQLite file as a league.
const APPLICATION_ID: i32 = 0x4152_4E41;
const SCHEMA_VERSION: i32 = 1;

/// An open league database.
pub struct Store {
    connection: Connection,
    path: PathBuf,
    /// Held by the one writer. It must be closed after the connection, because closing any
    /// descriptor of a file drops the locks that SQLite has on it.
    claim: Option<File>,
}

impl Store {
    /// Opens a league to read it, even one that is being played.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let blank = || Error { path: path.to_owned(), problem: Problem::NotALeague };
        Self::open_or_blank(path)?.ok_or_else(blank)
    }

    /// As [`Store::open`], but gives `None` for a file in which nothing has been stored yet.
    pub fn open_or_blank(path: &Path) -> Result<Option<Self>, Error> {
        let store = Self::connect(path, None)?;
        Ok((!store.is_blank()?).then_some(store))
    }

    /// Opens a file for writing, creating it if need be. Only one process at a time can.
    pub fn claim(path: &Path) -> Result<Self, Error> {
        let claim = lock(path).map_err(|problem| Error { path: path.to_owned(), problem })?;
        let store = Self::connect(path, Some(claim))?;
        store.is_blank()?;
        Ok(store)
    }

    /// The file's path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    fn connect(path: &Path, claim: Option<File>) -> Result<Self, Error> {
        let open = || {
            if !path.metadata().map_err(Problem::Open)?.is_file() {
                return Err(Problem::NotALeague);
            }
            // Absolute, so that SQLite takes no name for a URI or for `:memory:`. Readers ask for
            // write access too, to fold in the log of a killed run; SQLite does without if it must.
            let absolute = std::path::absolute(path).map_err(Problem::Open)?;
            let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
            let connection = Connection::open_with_flags(absolute, flags)?;
            connection.busy_timeout(Duration::from_secs(5))?;
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
            Ok(connection)
        };
        let connection = open().map_err(|problem| Error { path: path.to_owned(), problem })?;
        Ok(Self { connection, path: path.to_owned(), claim })
    }

    /// Whether nothing has been stored yet. Anything else but a league of ours is an error.
    fn is_blank(&self) -> Result<bool, Error> {
        self.run(|db| {
            let marks = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                         FROM pragma_application_id, pragma_user_version";
            match db.query_row(marks, [], |row| <(i32, i32, i64)>::try_from(row))? {
                // SQLite takes a file of one byte for an empty one.
                (0, 0, 0) if self.path.metadata().is_ok_and(|file| file.len() != 1) => Ok(true),
                (APPLICATION_ID, SCHEMA_VERSION, _) => Ok(false),
                (APPLICATION_ID, version, _) => Err(Problem::Newer(version)),
                _ => Err(Problem::NotALeague),
            }
        })
    }

    /// Runs `change` as one transaction, after creating the tables if the file is blank.
    pub fn transaction<T, E: From<Error>>(
        &self,
        change: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let is_blank = self.is_blank()?;
        let transaction = self.run(|db| {
            db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")?;
            let transaction = db.unchecked_transaction()?;
            if is_blank {
                db.pragma_update(None, "application_id", APPLICATION_ID)?;
                db.pragma_update(None, "user_version", SCHEMA_VERSION)?;
                db.execute_batch(include_str!("schema.sql"))?;
            }
            Ok(transaction)
        })?;
        let value = change()?;
        self.run(|_| Ok(transaction.commit()?))?;
        Ok(value)
    }

    /// Runs `read` on the file as it is at one moment, whatever a writer does meanwhile.
    pub(crate) fn snapshot<T>(&self, read: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let _until_dropped = self.run(|db| Ok(db.unchecked_transaction()?))?;
        read()
    }

    fn run<'a, T>(
        &'a self,
        work: impl FnOnce(&'a Connection) -> Result<T, Problem>,
    ) -> Result<T, Error> {
        work(&self.connection).map_err(|problem| self.error(problem))
    }

    pub(crate) fn error(&self, problem: Problem) -> Error {
        Error { path: self.path.clone(), problem }
    }
}

impl Drop for Store {
    /// Leaves a single file that can be copied or read from a read-only folder. If a reader or a
    /// full disk prevents that, the log stays beside the file and nothing is lost.
    fn drop(&mut self) {
        if self.claim.is_some() && self.is_blank().is_ok() {
            self.connection.busy_timeout(Duration::ZERO).ok();
            self.connection.execute_batch("PRAGMA journal_mode = DELETE").ok();
        }
    }
}

/// Locks the file's first byte, which SQLite never locks. The kernel lets go when we die. `flock`
/// would be simpler, but on NFS it covers SQLite's bytes too.
fn lock(path: &Path) -> Result<File, Problem> {
    let file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path);
    let file = file.map_err(Problem::Open)?;
    let first_byte = libc::flock {
        l_type: libc::F_WRLCK as _,
        l_whence: libc::SEEK_SET as _,
        l_start: 0,
        l_len: 1,
        l_pid: 0,
    };
    match fcntl(&file, FcntlArg::F_OFD_SETLK(&first_byte)) {
        Ok(_) => Ok(file),
        Err(Errno::EAGAIN | Errno::EACCES) => Err(Problem::InUse),
        Err(errno) => Err(Problem::Open(errno.into())),
    }
}
