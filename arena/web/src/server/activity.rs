//! Tells, without opening a league, whether it is being played and whether it is still the same.

use std::fs::Metadata;
use std::io;
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use arena_portable::{FileId, FileLock, RealPath};

/// The files of a league at one moment.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Activity {
    database: Stamp,
    /// When the database was changed, which even a copy that keeps its original's times cannot keep.
    touched: SystemTime,
    log: Option<Stamp>,
    /// The lock's file, while it is held. Each writer writes it once, as it starts.
    writer: Option<Stamp>,
}

#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    file: FileId,
    length: u64,
    modified: SystemTime,
}

impl Stamp {
    fn of((file, facts): (FileId, Metadata)) -> io::Result<Self> {
        Ok(Self { file, length: facts.len(), modified: facts.modified()? })
    }

    fn at(path: &Path) -> io::Result<Self> {
        Self::of((FileId::at(path)?, path.metadata()?))
    }
}

impl Activity {
    pub(super) fn of(path: &Path) -> io::Result<Self> {
        let path = path.real_path()?;
        let beside = |suffix| {
            let mut name = path.clone().into_os_string();
            name.push(suffix);
            std::path::PathBuf::from(name)
        };
        // The writer first: if there is none, the other files are as it left them.
        let writer = FileLock::held(&beside("-lock")).and_then(|lock| Stamp::of(lock).ok());
        let log = Stamp::at(&beside("-wal")).ok();
        Ok(Self {
            database: Stamp::at(&path)?,
            touched: arena_portable::changed_at(&path)?,
            log,
            writer,
        })
    }

    /// Whether all that was read at the `earlier` moment is part of this league's past: nothing has
    /// changed, or one writer has had the file ever since. Nothing in the file could tell that, since
    /// a backup that is restored and resumed may play its matches otherwise.
    pub(super) fn continues(&self, earlier: &Self) -> bool {
        let tenure = |it: &Self| (it.writer, it.database.file);
        self == earlier || self.is_playing() && tenure(self) == tenure(earlier)
    }

    pub(super) fn is_playing(&self) -> bool {
        self.writer.is_some()
    }

    /// The word for it on a page and in JSON.
    pub(super) fn state(&self, is_finished: bool) -> &'static str {
        match (self.is_playing(), is_finished) {
            (true, _) => "playing",
            (false, true) => "finished",
            (false, false) => "stopped",
        }
    }

    /// When it was last written, or its writer began.
    pub(super) fn changed(&self) -> SystemTime {
        let others = [self.log, self.writer].into_iter().flatten();
        others.map(|it| it.modified).fold(self.database.modified, SystemTime::max)
    }

    /// Greater for a newer league. Those that are being played are the newest, and keep their order.
    pub(super) fn recency(&self) -> (bool, SystemTime) {
        (self.is_playing(), self.writer.map_or_else(|| self.changed(), |it| it.modified))
    }
}

/// How long something that was made of a running league will do: the two seconds between a page's polls, or so long that
/// making it again and again takes at most a twentieth of the time.
#[derive(Clone, Copy)]
pub(super) struct Pause {
    began: Instant,
    length: Duration,
}

impl Pause {
    pub(super) fn after(work: Duration) -> Self {
        Self { began: Instant::now(), length: Duration::from_secs(2).max(20 * work) }
    }

    pub(super) fn has_passed(&self, times: u32) -> bool {
        self.began.elapsed() >= times * self.length
    }
}
