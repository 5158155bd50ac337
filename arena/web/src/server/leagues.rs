//! The leagues that a server has: one file, those in a folder, or those of a contest.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use arena_engine::{Contest, Error, Result, files};
use arena_results::Summary;
use arena_results::render::printable;
use arena_results::report::{Around, Site, slug};

use super::activity::{Activity, Pause};
use super::league::{LiveLeague, Snapshot};
use crate::pages::LeagueFile;
use crate::{Presentation, lock};

/// The totals of no more leagues are kept, unless more are in use at once.
const MOST_KEPT: usize = 8;

pub(super) enum Leagues {
    One(Arc<LiveLeague>),
    Folder(Folder),
    Contest { ladder: Arc<LiveLeague>, final_league: Arc<LiveLeague> },
}

pub(super) struct Folder {
    path: PathBuf,
    site: Site,
    how: Presentation,
    files: Mutex<HashMap<PathBuf, Arc<Candidate>>>,
    /// The one that was asked for last is last.
    kept: Mutex<Vec<Arc<LiveLeague>>>,
}

/// A file that is named like a league.
struct Candidate {
    /// The file's name, less `.db`.
    name: String,
    slug: String,
    file: Arc<LeagueFile>,
    is_league: Mutex<Option<(Activity, bool)>>,
    /// `None` within, if it cannot be read.
    progress: Mutex<Option<(Activity, Pause, Option<Progress>)>>,
}

/// A league in the list of a folder.
pub(super) struct Entry {
    pub(super) name: String,
    /// Its address, from the list's.
    pub(super) path: String,
    pub(super) state: &'static str,
    pub(super) progress: Option<Progress>,
}

#[derive(Clone)]
pub(super) struct Progress {
    pub(super) game: String,
    pub(super) stored: u64,
    pub(super) scheduled: u64,
    complete: bool,
}

impl Leagues {
    pub(super) fn new(source: &Path, how: Presentation, has_play: bool) -> Result<Self> {
        let unreadable = |why| Error::input(why).at(source.display());
        let has_others = source.metadata().map_err(unreadable)?.is_dir();
        let site = Site::Server {
            has_play,
            around: if has_others { Around::Leagues } else { Around::Nothing },
        };
        if !has_others {
            return Ok(Self::One(Arc::new(LiveLeague::new(
                LeagueFile::new(source, how.shows_names),
                site,
                how,
            ))));
        }
        source.read_dir().map_err(unreadable)?;
        let (files, kept) = Default::default();
        Ok(Self::Folder(Folder { path: source.to_owned(), site, how, files, kept }))
    }

    pub(super) fn of_contest(contest: &Contest) -> Self {
        let league = |path: PathBuf, title, has_play| {
            let how = Presentation {
                title: Some(title),
                shows_seed: Some(false),
                ..Presentation::default()
            };
            Arc::new(LiveLeague::new(
                LeagueFile::new(&path, true),
                Site::Server { has_play, around: Around::Contest },
                how,
            ))
        };
        Self::Contest {
            ladder: league(
                contest.folder.ladder(),
                contest.title.clone(),
                contest.staff().len() > 0,
            ),
            final_league: league(
                contest.folder.final_league(),
                format!("{}: the final", contest.title),
                false,
            ),
        }
    }

    /// The one with this `slug`, or else the one that a server's first address stands for.
    pub(super) fn find(&self, slug: Option<&str>) -> Option<Arc<LiveLeague>> {
        match (self, slug) {
            (Self::One(league), _)
            | (Self::Contest { ladder: league, .. }, None | Some("ladder")) => Some(league.clone()),
            (Self::Contest { final_league, .. }, Some("final")) => {
                final_league.file.path.exists().then(|| final_league.clone())
            }
            (Self::Contest { .. }, _) => None,
            (Self::Folder(folder), _) => folder.league(slug),
        }
    }

    /// The league, if there is only one and it has been stored.
    pub(super) fn read_only_one(&self) -> Result<Option<Arc<Snapshot>>> {
        match self {
            Self::One(league) if !league.file.is_blank()? => Ok(Some(league.snapshot()?.0)),
            _ => Ok(None),
        }
    }
}

impl Folder {
    pub(super) fn title(&self) -> Option<&str> {
        self.how.title.as_deref()
    }

    /// The newest first.
    pub(super) fn entries(&self) -> impl Iterator<Item = Entry> {
        self.leagues(None).into_iter().map(|(league, activity)| league.entry(activity))
    }

    /// The league with this slug, or else the newest.
    fn league(&self, slug: Option<&str>) -> Option<Arc<LiveLeague>> {
        let (wanted, _) = self.leagues(slug).into_iter().next()?;
        let Candidate { name, file, .. } = &*wanted;
        let mut kept = lock(&self.kept);
        let known = kept.iter().position(|own| Arc::ptr_eq(&own.file, file));
        let league = known.map(|index| kept.remove(index)).unwrap_or_else(|| {
            let title =
                self.how.title.as_ref().map_or(name.clone(), |title| format!("{title}: {name}"));
            let how = Presentation { title: Some(title), ..self.how.clone() };
            Arc::new(LiveLeague::new(file.clone(), self.site.clone(), how))
        });
        if kept.len() >= MOST_KEPT
            && let Some(idle) = kept.iter().position(|own| Arc::strong_count(own) == 1)
        {
            kept.remove(idle);
        }
        kept.push(league.clone());
        Some(league)
    }

    /// The one with this slug or else all, the newest first.
    fn leagues(&self, slug: Option<&str>) -> Vec<(Arc<Candidate>, Activity)> {
        let wanted = self.candidates().into_iter().filter(|it| slug.is_none_or(|s| s == it.slug));
        let mut leagues = Vec::from_iter(wanted.filter_map(|candidate| {
            let activity = Activity::of(&candidate.file.path).ok()?;
            candidate.is_league(activity).then_some((candidate, activity))
        }));
        leagues.sort_by_cached_key(|(it, activity)| (Reverse(activity.recency()), it.name.clone()));
        leagues
    }

    /// A link is left out, since it leads out of the folder.
    fn candidates(&self) -> Vec<Arc<Candidate>> {
        let mut known = lock(&self.files);
        let present = self.path.read_dir().into_iter().flatten().flatten().filter_map(|entry| {
            let path = entry.path();
            if !entry.file_type().ok()?.is_file() || !files::has_extension(&path, "db") {
                return None;
            }
            let candidate =
                known.get(&path).cloned().or_else(|| Candidate::at(&path, self.how.shows_names))?;
            Some((path, candidate))
        });
        *known = present.collect();
        known.values().cloned().collect()
    }
}

impl Candidate {
    fn at(path: &Path, shows_names: bool) -> Option<Arc<Self>> {
        let name =
            Some(printable(path.file_stem()?.to_str()?)).filter(|it| !it.starts_with('.'))?;
        let (file, (is_league, progress)) =
            (LeagueFile::new(path, shows_names), Default::default());
        Some(Arc::new(Self { slug: slug(&name), name, file, is_league, progress }))
    }

    fn is_league(&self, activity: Activity) -> bool {
        let mut kept = lock(&self.is_league);
        let known = kept.filter(|(then, _)| *then == activity);
        let look = || (activity, activity.is_playing() || self.file.is_league());
        kept.insert(known.unwrap_or_else(look)).1
    }

    fn entry(&self, activity: Activity) -> Entry {
        let progress = self.progress(activity);
        let state = match &progress {
            None if !activity.is_playing() => "unreadable",
            _ => activity.state(progress.as_ref().is_some_and(|it| it.complete)),
        };
        Entry { name: self.name.clone(), path: format!("leagues/{}/", self.slug), state, progress }
    }

    fn progress(&self, activity: Activity) -> Option<Progress> {
        let mut kept = lock(&self.progress);
        if let Some((then, pause, progress)) = &*kept
            && activity.continues(then)
            && (!pause.has_passed(1) || !activity.is_playing() && progress.is_some())
        {
            return progress.clone();
        }
        let began = Instant::now();
        let summary = self.file.read(|store| Ok(Summary::read_standings(store, None)?));
        let progress = summary.ok().map(|Summary { game, stored, scheduled, complete, .. }| {
            Progress { game: printable(&game), stored, scheduled, complete }
        });
        kept.insert((activity, Pause::after(began.elapsed()), progress)).2.clone()
    }
}
