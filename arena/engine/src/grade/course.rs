//! What is the same for every league of one grading: the game, the seed, and where they are kept.

use std::fs::TryLockError;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use arena_portable::FileLock;
use arena_results::{League, Store};
use walkdir::WalkDir;

use super::spec::GradeSpec;
use crate::context::MatchContext;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::event::Task;
use crate::games::{GameChoice, GameFinder};
use crate::league::{LeagueSpec, settings_of_play};
use crate::limits::Limits;
use crate::play::Pool;
use crate::roster::Entry;
use crate::{check, files, seeds};

pub(super) struct Course {
    pub(super) spec: GradeSpec,
    pub(super) game: GameChoice,
    /// For the fewest seats that the game has.
    pub(super) context: MatchContext,
    pub(super) seed: u64,
    /// It is named for all that decides how a match goes, so a changed rubric is graded afresh and loses nothing.
    folder: PathBuf,
    lock: Option<FileLock>,
}

impl Course {
    /// No file is created or changed.
    pub(super) fn new(engine: &Engine, spec: &GradeSpec) -> Result<Self> {
        let missing =
            || Error::input("it names no game; add `game = \"ipd\"`").at(spec.file.display());
        let limits = spec.limits.or(Limits::default());
        let game = GameFinder::new(engine, &spec.sources.plugins, limits)
            .find(spec.game.as_ref().ok_or_else(missing)?)?;
        check::require_conformance(engine, &game, limits)?;
        let terms =
            serde_json::json!([settings_of_play(&game, limits), game.rules_version(), spec.seed]);
        let folder = spec.out().join("matches").join(&files::hash(&terms.to_string())[..8]);
        let (context, seed) =
            (MatchContext::new(engine, &game, 2, limits)?, seeds::given_or_fresh(spec.seed)?);
        Ok(Self { spec: spec.clone(), game, context, seed, folder, lock: None })
    }

    /// Keeps other gradings out of its folder, and goes on with the seed and the pace that are stored there.
    pub(super) fn claim(&mut self) -> Result<()> {
        let path = self.folder.join("lock");
        files::make_room(&path)?;
        self.lock = Some(FileLock::take(path).map_err(|why| {
            match why {
                TryLockError::WouldBlock => {
                    Error::input("another arena is grading into this folder")
                        .at(self.spec.out().display())
                }
                TryLockError::Error(why) => {
                    Error::failure(&format!("lock {}", self.folder.display()), why)
                }
            }
        })?);
        if let Some(stored) = any_league(&self.folder) {
            self.seed = stored.seed;
            self.game.keep_pace_of(&GameChoice::described(&stored));
        }
        Ok(())
    }

    /// That of the league in `file`, within its folder.
    pub(super) fn league(&self, file: impl AsRef<Path>) -> LeagueSpec {
        let GradeSpec { jobs, limits, retry_faults, .. } = self.spec;
        LeagueSpec {
            out: Some(self.folder.join(file)),
            seed: Some(self.seed),
            provide: self.spec.provide.clone(),
            jobs,
            limits,
            retry_faults,
            ..LeagueSpec::default()
        }
    }
}

fn any_league(folder: &Path) -> Option<League> {
    let mut all = WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter(|it| files::has_extension(it.path(), "db"));
    all.find_map(|file| Store::open(file.path()).ok()?.settings().ok())
}

/// Where the leagues of `entry` are, within the course's folder.
pub(super) fn folder_of(entry: &Entry) -> PathBuf {
    Path::new("students").join(arena_results::report::slug(&entry.hand_in.label))
}

/// Does `work` for each of `items` on the pool's threads, and stops at the first error. `work` is told how many
/// threads it may start itself.
pub(super) fn side_by_side<I: Sync, T: Send>(
    pool: &Pool,
    items: &[I],
    work: impl Fn(&I, NonZero<u16>) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let jobs = pool.threads() / items.len().max(1);
    let jobs = NonZero::new(jobs as u16).unwrap_or(NonZero::<u16>::MIN);
    let task = pool.context.engine().start_task(Task::Students, 0, items.len() as u64);
    pool.map_indices(
        items.len(),
        || (),
        |_, index| work(&items[index], jobs).inspect(|_| task.advance(1)),
    )
}
