//! The leagues that a server has: one file, or those in a folder.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use arena_engine::{Error, Result, files};
use arena_results::render::printable;
use arena_results::report::{Site, slug};

use super::league::{LiveLeague, Snapshot};
use crate::{Presentation, lock};

/// The totals of no more leagues are kept, unless more are in use at once.
const MOST_KEPT: usize = 8;

pub(super) enum Leagues {
    One(Arc<LiveLeague>),
    Folder(Folder),
}

pub(super) struct Folder {
    path: PathBuf,
    site: Site,
    how: Presentation,
    /// The one that was asked for last is last.
    kept: Mutex<Vec<(PathBuf, Arc<LiveLeague>)>>,
}

/// A league's file in a folder.
pub(super) struct Entry {
    /// The file's name, less `.db`.
    pub(super) name: String,
    pub(super) slug: String,
    path: PathBuf,
}

impl Leagues {
    pub(super) fn new(source: &Path, how: Presentation, has_play: bool) -> Result<Self> {
        let unreadable = |why| Error::input(why).at(source.display());
        let has_others = source.metadata().map_err(unreadable)?.is_dir();
        let site = Site::Server { has_play, has_others };
        if !has_others {
            return Ok(Self::One(Arc::new(LiveLeague::new(source, site, how))));
        }
        source.read_dir().map_err(unreadable)?;
        Ok(Self::Folder(Folder { path: source.to_owned(), site, how, kept: Mutex::default() }))
    }

    /// The league, if there is only one and it has been stored.
    pub(super) fn read_only_one(&self) -> Result<Option<Arc<Snapshot>>> {
        match self {
            Self::One(league) if !league.file.is_blank()? => league.snapshot().map(Some),
            _ => Ok(None),
        }
    }
}

impl Folder {
    pub(super) fn title(&self) -> Option<&str> {
        self.how.title.as_deref()
    }

    /// The newest first. A link is left out, since it leads out of the folder.
    pub(super) fn entries(&self) -> Vec<Entry> {
        let entries = self.path.read_dir().into_iter().flatten().flatten().filter_map(|entry| {
            let (path, file) = (entry.path(), entry.metadata().ok()?);
            let name = printable(path.file_stem()?.to_str()?);
            let is_league =
                file.is_file() && files::has_extension(&path, "db") && !name.starts_with('.');
            is_league
                .then(|| (Reverse(file.modified().ok()), Entry { slug: slug(&name), name, path }))
        });
        let mut entries = Vec::from_iter(entries);
        entries.sort_by(|a, b| (a.0, &a.1.name).cmp(&(b.0, &b.1.name)));
        entries.into_iter().map(|(_, entry)| entry).collect()
    }

    /// The league with this slug, or else the newest.
    pub(super) fn league(&self, slug: Option<&str>) -> Option<Arc<LiveLeague>> {
        let is_wanted = |entry: &Entry| slug.is_none_or(|slug| slug == entry.slug);
        let Entry { path, name, .. } = self.entries().into_iter().find(is_wanted)?;
        let mut kept = lock(&self.kept);
        let known = kept.iter().position(|own| own.0 == path).map(|index| kept.remove(index).1);
        let league = known.unwrap_or_else(|| {
            let title =
                self.how.title.as_ref().map_or(name.clone(), |title| format!("{title}: {name}"));
            let how = Presentation { title: Some(title), ..self.how.clone() };
            Arc::new(LiveLeague::new(&path, self.site.clone(), how))
        });
        if kept.len() >= MOST_KEPT
            && let Some(idle) = kept.iter().position(|own| Arc::strong_count(&own.1) == 1)
        {
            kept.remove(idle);
        }
        kept.push((path, league.clone()));
        Some(league)
    }
}
