//! One league, followed while it is played.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use arena_engine::{Error, Rematch, Result};
use arena_results::report::{LeagueReader, Purpose, Showing, Site};
use arena_results::{MatchId, MatchRecord};

use super::activity::{Activity, Pause};
use super::cache::Cache;
use super::studies::Studies;
use crate::pages::{LeagueFile, Pages};
use crate::reply::{Answer, Reply};
use crate::study::Study;
use crate::{Presentation, lock};

pub(super) struct LiveLeague {
    pub(super) file: Arc<LeagueFile>,
    site: Site,
    how: Presentation,
    /// With the moment at which it was last found to hold.
    memory: Mutex<Option<(Activity, Arc<Memory>)>>,
}

/// All that is kept of a league between requests. It is dropped whole, unless the file
/// [continues](Activity::continues) the one that was read.
struct Memory {
    is_playing: bool,
    /// With the last cycle that it has seen.
    reader: Mutex<(LeagueReader, u32)>,
    latest: Mutex<Option<Arc<Snapshot>>>,
    films: Arc<Films>,
    studies: Arc<Studies>,
}

/// By the match, its digest and its bots' names.
type Films = Cache<(MatchId, u64, Vec<String>), Option<Arc<Showing>>>;

/// A league at one moment, and the answers that have been made of it.
pub(super) struct Snapshot {
    pub(super) pages: Pages,
    pub(super) shows_seed: bool,
    replies: Cache<String, Answer>,
    /// These two outlast it.
    films: Arc<Films>,
    studies: Arc<Studies>,
    /// `None` if the league is at rest.
    pause: Option<Pause>,
    is_being_renewed: AtomicBool,
}

impl LiveLeague {
    pub(super) fn new(file: Arc<LeagueFile>, site: Site, how: Presentation) -> Self {
        Self { file, site, how, memory: Mutex::default() }
    }

    /// A league at rest as it is now, or a running one as it was a moment ago. Nothing is read unless
    /// somebody asks, and they wait for that only if there is nothing nearly as new.
    pub(super) fn snapshot(self: &Arc<Self>) -> Result<(Arc<Snapshot>, Activity)> {
        loop {
            let (activity, memory) = self.recall()?;
            let recent = memory.latest(4);
            let snapshot = recent.map_or_else(|| self.renew(&memory), Ok);
            // Totals that were kept may just have been added to those of another file.
            if memory.is_playing && !Arc::ptr_eq(&memory, &self.recall()?.1) {
                continue;
            }
            let snapshot = snapshot?;
            if !snapshot.will_do(1) && !snapshot.is_being_renewed.swap(true, Ordering::Relaxed) {
                // If that fails, a later caller meets the same error.
                let league = self.clone();
                std::thread::Builder::new().spawn(move || league.renew(&memory).ok()).ok();
            }
            return Ok((snapshot, activity));
        }
    }

    /// What still holds of the file as it is now.
    fn recall(&self) -> Result<(Activity, Arc<Memory>)> {
        let (mut kept, path) = (lock(&self.memory), &self.file.path);
        let earlier = kept.take();
        let activity = Activity::of(path).map_err(|why| Error::input(why).at(path.display()))?;
        let memory = match earlier {
            Some((then, memory)) if activity.continues(&then) => memory,
            _ => Arc::new(Memory {
                is_playing: activity.is_playing(),
                reader: Mutex::new((self.new_reader(), 0)),
                latest: Mutex::default(),
                films: Arc::default(),
                studies: Arc::default(),
            }),
        };
        Ok(kept.insert((activity, memory)).clone())
    }

    fn new_reader(&self) -> LeagueReader {
        LeagueReader::new(self.how.score, Purpose::Server).playing_again(Rematch::OWN_CODE)
    }

    fn renew(&self, memory: &Memory) -> Result<Arc<Snapshot>> {
        let (reader, last_cycle) = &mut *lock(&memory.reader);
        if let Some(latest) = memory.latest(1) {
            return Ok(latest);
        }
        let earlier = reader.overhead();
        let report = self.file.read(|store| {
            // A backup has been copied over the file, and its writer has yet to notice.
            if store.last_cycle()? < *last_cycle {
                *reader = self.new_reader();
            }
            let report = reader.read(store)?;
            *last_cycle = store.last_cycle()?;
            Ok(report)
        })?;
        // One slow reading says little about the next.
        let usual = earlier.min(reader.overhead());
        let snapshot = Arc::new(Snapshot {
            shows_seed: self.how.shows_seed_of(&report),
            pages: Pages::new(self.file.clone(), report, self.site.clone(), &self.how),
            replies: Cache::default(),
            films: memory.films.clone(),
            studies: memory.studies.clone(),
            pause: memory.is_playing.then(|| Pause::after(usual)),
            is_being_renewed: AtomicBool::new(false),
        });
        *lock(&memory.latest) = Some(snapshot.clone());
        Ok(snapshot)
    }
}

impl Memory {
    fn latest(&self, slack: u32) -> Option<Arc<Snapshot>> {
        lock(&self.latest).clone().filter(|latest| latest.will_do(slack))
    }
}

impl Snapshot {
    /// `slack` is the number of pauses for which one of a running league will do.
    fn will_do(&self, slack: u32) -> bool {
        self.pause.is_none_or(|pause| !pause.has_passed(slack))
    }

    /// Makes the answer that has this `name` once. A refusal is not kept.
    pub(super) fn reply(&self, name: String, make: impl FnOnce() -> Answer) -> Answer {
        self.replies.get(name, make, |answer| answer.as_ref().ok().map(Reply::size))
    }

    /// The latest study, which may be of an earlier snapshot, and its number.
    pub(super) fn study(self: &Arc<Self>) -> (u64, Arc<Study>) {
        let (own, is_playing) = (self.clone(), self.pause.is_some());
        self.studies.get(is_playing, move || own.pages.study(is_playing))
    }

    pub(super) fn showing(&self, played: &MatchRecord) -> Result<Arc<Showing>> {
        let pages = &self.pages;
        let names = played.seats.iter().map(|seat| pages.report.name(seat.bot).into_owned());
        let size = |showing: &Option<Arc<Showing>>| match showing.as_deref() {
            Some(Showing::Film(film)) => Some(film.len()),
            _ => None,
        };
        let key = (played.id, played.digest, names.collect());
        let kept = self.films.get(key, || pages.showing(played).ok().map(Arc::new), size);
        kept.map_or_else(|| pages.showing(played).map(Arc::new), Ok)
    }
}
