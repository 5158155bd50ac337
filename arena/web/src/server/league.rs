//! One league, followed while it is played.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

use arena_engine::{Error, Result};
use arena_results::report::{LeagueReader, Purpose, Showing, Site};
use arena_results::{MatchId, MatchRecord, Store};

use super::cache::Cache;
use super::reply::{Refusal, Reply};
use crate::pages::{LeagueFile, Pages};
use crate::{Presentation, lock};

/// A running league is read at most this often, and what each reading repeats takes at most one part
/// in `IDLE_SHARE` of the time.
const LEAST_PAUSE: Duration = Duration::from_secs(1);
const IDLE_SHARE: u32 = 20;

/// A league at one moment, and the answers that have been made of it.
pub(super) struct Snapshot {
    pub(super) pages: Pages,
    /// By path.
    pub(super) replies: Cache<String, Result<Reply, Refusal>>,
    pub(super) shows_seed: bool,
    stamp: Stamp,
    taken: Instant,
    pause: Duration,
    is_being_renewed: AtomicBool,
}

/// What tells, without opening a file, whether it has changed.
#[derive(Clone, Copy, PartialEq)]
enum Stamp {
    BeingWritten,
    AtRest { inode: u64, length: u64, modified: SystemTime },
}

impl Stamp {
    fn of(path: &Path) -> Result<Self> {
        let read = || {
            let file = path.metadata()?;
            Ok(Self::AtRest { inode: file.ino(), length: file.len(), modified: file.modified()? })
        };
        let at_rest = read().map_err(|why: std::io::Error| Error::input(why).at(path.display()))?;
        Ok(if Store::is_being_written(path) { Self::BeingWritten } else { at_rest })
    }
}

impl Snapshot {
    /// `slack` is the number of pauses for which one of a running league will do.
    fn will_do(&self, stamp: Stamp, slack: u32) -> bool {
        stamp == self.stamp
            && (stamp != Stamp::BeingWritten || self.taken.elapsed() < slack * self.pause)
    }
}

/// All that a film follows from: the game, the seed, the match, its digest and its bots' names.
type FilmKey = (String, u64, MatchId, u64, Vec<String>);

pub(super) struct LiveLeague {
    pub(super) file: Arc<LeagueFile>,
    site: Site,
    how: Presentation,
    reader: Mutex<LeagueReader>,
    latest: Mutex<Option<Arc<Snapshot>>>,
    films: Cache<FilmKey, Option<Arc<Showing>>>,
}

impl LiveLeague {
    pub(super) fn new(path: &Path, site: Site, how: Presentation) -> Self {
        let reader = Mutex::new(LeagueReader::new(how.score, Purpose::Server));
        Self {
            file: LeagueFile::new(path),
            site,
            how,
            reader,
            latest: Mutex::default(),
            films: Cache::default(),
        }
    }

    /// A league at rest as it is now, or a running one as it was a moment ago. Nothing is read unless
    /// somebody asks, and they wait for that only if there is nothing nearly as new.
    pub(super) fn snapshot(self: &Arc<Self>) -> Result<Arc<Snapshot>> {
        let stamp = Stamp::of(&self.file.path)?;
        let Some(recent) = self.latest(stamp, 4) else { return self.renew(stamp) };
        if !recent.will_do(stamp, 1) && !recent.is_being_renewed.swap(true, Ordering::Relaxed) {
            // If that fails, a later caller meets the same error.
            let league = self.clone();
            std::thread::Builder::new().spawn(move || league.renew(stamp).ok()).ok();
        }
        Ok(recent)
    }

    fn latest(&self, stamp: Stamp, slack: u32) -> Option<Arc<Snapshot>> {
        lock(&self.latest).clone().filter(|latest| latest.will_do(stamp, slack))
    }

    fn renew(&self, stamp: Stamp) -> Result<Arc<Snapshot>> {
        let mut reader = lock(&self.reader);
        if let Some(latest) = self.latest(stamp, 1) {
            return Ok(latest);
        }
        let earlier = reader.overhead();
        let report = self.file.read(|store| Ok(reader.read(store)?))?;
        // One slow reading says little about the next.
        let usual = earlier.min(reader.overhead());
        let snapshot = Arc::new(Snapshot {
            shows_seed: self.how.shows_seed_of(&report),
            pages: Pages::new(self.file.clone(), report, self.site.clone(), &self.how),
            replies: Cache::default(),
            stamp,
            taken: Instant::now(),
            pause: LEAST_PAUSE.max(IDLE_SHARE * usual),
            is_being_renewed: AtomicBool::new(false),
        });
        *lock(&self.latest) = Some(snapshot.clone());
        Ok(snapshot)
    }

    /// A film outlasts the snapshot for which it was made.
    pub(super) fn showing(&self, pages: &Pages, played: &MatchRecord) -> Result<Arc<Showing>> {
        let names = played.seats.iter().map(|seat| pages.report.name(seat.bot).into_owned());
        let league = &pages.report.league;
        let key = (league.title.clone(), league.seed, played.id, played.digest, names.collect());
        let size = |showing: &Option<Arc<Showing>>| match showing.as_deref() {
            Some(Showing::Film(film)) => Some(film.len()),
            _ => None,
        };
        let kept = self.films.get(key, || pages.showing(played).ok().map(Arc::new), size);
        kept.map_or_else(|| pages.showing(played).map(Arc::new), Ok)
    }
}
