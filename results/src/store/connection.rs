//! Opening and closing a league, and its transactions.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use arena_portable::{FileId, FileLock, RealPath};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use super::aliases::Aliases;
use super::database_file::DatabaseFile;
use super::error::{Error, Problem};
use super::places::Places;
use super::{lock, schema, wal};

/// An open league database. Each change is a transaction: a match is stored whole or not at all.
pub struct Store {
    connection: Connection,
    /// As the user gave it.
    path: PathBuf,
    canonical: PathBuf,
    pub(super) places: Places,
    pub(super) aliases: Option<Aliases>,
    /// These two come after the connection, so that they are closed last.
    file: DatabaseFile,
    writer: Option<Writer>,
}

struct Writer {
    _lock: FileLock,
    file: FileId,
    /// Set while a first transaction has been tried on a blank file and none has succeeded.
    has_failed_to_fill: Cell<bool>,
    has_started_log: Cell<bool>,
    stray_log: Option<PathBuf>,
}

impl Store {
    /// Opens a league to read it, even one that is being played. No file is created or changed.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::open_or_blank(path)?.ok_or_else(|| Error::new(path, Problem::NotALeague))
    }

    /// As [`Store::open`], but gives `None` for a file in which nothing has been stored yet.
    pub fn open_or_blank(path: &Path) -> Result<Option<Self>, Error> {
        let open = || {
            let canonical = locate(path)?;
            let file = DatabaseFile::open(&canonical)?;
            Self::new(wal::open_read_only(&canonical, &file)?, path, canonical, file, None)
        };
        let store = open().map_err(|problem| Error::new(path, problem))?;
        Ok((store.version()? > 0).then_some(store))
    }

    /// As [`Store::open_or_blank`], but also gives `None` if there is no such file.
    pub fn open_if_any(path: &Path) -> Result<Option<Self>, Error> {
        if path.exists() { Self::open_or_blank(path) } else { Ok(None) }
    }

    /// Opens a file for writing, creating it if need be. Only one process at a time can.
    pub fn claim(path: &Path) -> Result<Self, Error> {
        let open = || {
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
            let canonical = locate(path)?;
            let lock = lock::take(&canonical)?;
            let file = DatabaseFile::open(&canonical)?;
            let writer = Writer {
                _lock: lock,
                file: FileId::at(&canonical)?,
                has_failed_to_fill: Cell::new(false),
                has_started_log: Cell::new(false),
                stray_log: wal::set_aside_stray(&canonical, &file)?,
            };
            let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
            let connection = Connection::open_with_flags(&canonical, flags)?;
            Self::new(connection, path, canonical, file, Some(writer))
        };
        let store = open().map_err(|problem| Error::new(path, problem))?;
        store.version()?;
        Ok(store)
    }

    fn new(
        connection: Connection,
        path: &Path,
        canonical: PathBuf,
        file: DatabaseFile,
        writer: Option<Writer>,
    ) -> Result<Self, Problem> {
        connection.busy_timeout(Duration::from_secs(5))?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
        let places = Places::around(&canonical);
        Ok(Self {
            connection,
            path: path.to_owned(),
            canonical,
            places,
            aliases: None,
            file,
            writer,
        })
    }

    /// Whether the file is a league of any format. One that is being written is not opened, since
    /// closing it again would release the locks that SQLite holds on it in this process.
    pub fn is_league(path: &Path) -> bool {
        let mut header = [0; 72];
        lock::path(path).exists()
            || File::open(path).and_then(|mut file| file.read_exact(&mut header)).is_ok()
                && header.ends_with(&schema::APPLICATION_ID.to_be_bytes())
    }

    /// The file's path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where [`Store::claim`] has put a log that it found beside the file, and that is another file's.
    pub fn stray_log(&self) -> Option<&Path> {
        self.writer.as_ref()?.stray_log.as_deref()
    }

    /// The other machine, if any, that is playing the league at `path` or was killed playing it.
    /// SQLite cannot keep a reader in step with a writer on another machine.
    pub fn other_machine(path: &Path) -> Option<String> {
        FileLock::other_machine(&lock::path(&path.real_path().ok()?))
    }

    /// Fails if the file that is being written has been deleted, moved or replaced. The system
    /// would let us go on writing it, for nobody.
    pub fn require_in_place(&self) -> Result<(), Error> {
        let Some(writer) = &self.writer else { return Ok(()) };
        let is_in_step =
            || wal::is_in_step(&self.canonical, &self.file).map_err(|why| self.error(why.into()));
        let what = if !writer.file.is_at(&self.canonical) {
            "deleted or moved"
        } else if writer.has_started_log.get() && !is_in_step()? {
            "overwritten"
        } else {
            return Ok(());
        };
        Err(self.error(Problem::Storage(format!("it was {what} while in use"))))
    }

    /// Runs `change` as one transaction, which first brings the file to the latest format.
    pub fn transaction<T, E: From<Error>>(
        &self,
        change: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        self.require_in_place()?;
        let note = |is_blank| self.writer.iter().for_each(|it| it.has_failed_to_fill.set(is_blank));
        note(self.version()? == 0);
        let transaction = self.run(|db| {
            if let Some(writer) = self.writer.as_ref().filter(|it| !it.has_started_log.get()) {
                wal::start(db)?;
                writer.has_started_log.set(true);
            }
            let transaction = db.unchecked_transaction()?;
            schema::migrate(db)?;
            Ok(transaction)
        })?;
        let value = change()?;
        self.run(|_| Ok(transaction.commit()?))?;
        note(false);
        Ok(value)
    }

    /// Runs `read` on the file as it is at one moment, whatever a writer does meanwhile.
    pub(crate) fn snapshot<T>(&self, read: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let _until_dropped = self.run(|db| Ok(db.unchecked_transaction()?))?;
        read()
    }

    /// The version of the file's format, or 0 if nothing has been stored yet.
    pub(super) fn version(&self) -> Result<usize, Error> {
        self.run(schema::version)
    }

    /// Every statement goes through this, so it also sees to the log's checkpoints.
    pub(super) fn run<'a, T>(
        &'a self,
        work: impl FnOnce(&'a Connection) -> Result<T, Problem>,
    ) -> Result<T, Error> {
        let db = &self.connection;
        let before = (db.total_changes(), db.is_autocommit());
        let value = work(db).map_err(|problem| self.error(problem))?;
        let has_committed = db.is_autocommit() && before != (db.total_changes(), true);
        if has_committed && self.writer.as_ref().is_some_and(|it| it.has_started_log.get()) {
            // What was committed is safe in the log, and the next commit tries again.
            wal::checkpoint_if_full(db, &self.canonical).ok();
        }
        Ok(value)
    }

    pub(crate) fn error(&self, problem: Problem) -> Error {
        Error::new(&self.path, problem)
    }
}

impl Drop for Store {
    /// A writer leaves a single file, or none if there was no room to store anything in it.
    fn drop(&mut self) {
        let Some(writer) = &self.writer else { return };
        if self.require_in_place().is_err() {
            self.connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).ok();
        } else if writer.has_failed_to_fill.get() {
            wal::remove(&self.canonical);
            fs::remove_file(&self.canonical).ok();
        } else if self.version().is_ok() {
            wal::end(&self.connection, &self.canonical).ok();
        }
    }
}

/// The canonical path, beside which SQLite keeps its log.
fn locate(path: &Path) -> Result<PathBuf, Problem> {
    let file = path.metadata()?;
    // SQLite would take a file of one byte for an empty one.
    if !file.is_file() || file.len() == 1 {
        return Err(Problem::NotALeague);
    }
    Ok(path.real_path()?)
}
