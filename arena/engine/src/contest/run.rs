//! One run of a contest, which lasts until it is cancelled.

use std::fs::{self, TryLockError};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use arena_portable::FileLock;
use arena_results::contest::{Phase, Registry};
use arena_results::{LadderState, League, Store};

use super::prepare::Contest;
use super::shared::{News, Shared};
use super::{final_league, ladder};
use crate::engine::{Cancel, Engine};
use crate::error::{Error, Result};
use crate::games::GameChoice;
use crate::play::Pool;
use crate::sync::lock;
use crate::{league, seeds};

/// How soon a final notices that it is paused or no longer wanted.
const POLL: Duration = Duration::from_millis(100);

/// So many uploads are tested at once, or one for each core. A few slow builds then hold up no other team.
const FEWEST_TESTERS: usize = 4;

/// A contest whose folder is claimed, and whose ladder can be read.
pub struct ContestRun<'a> {
    shared: Shared<'a>,
    /// The ladder that claiming has set aside.
    old_ladder: Option<PathBuf>,
    _lock: FileLock,
}

impl<'a> ContestRun<'a> {
    /// Only one process at a time can.
    pub fn claim(
        engine: &Engine,
        contest: &'a Contest,
        listener: &'a (dyn Fn(News) + Sync),
    ) -> Result<Self> {
        let (folder, registry) = (&contest.folder, Registry::open(&contest.folder)?);
        let _lock = FileLock::take(folder.lock()).map_err(|error| match error {
            TryLockError::WouldBlock => {
                Error::input("another arena is running this contest").at(folder.0.display())
            }
            TryLockError::Error(why) => {
                Error::failure(&format!("lock {}", folder.0.display()), why)
            }
        })?;
        fs::remove_dir_all(folder.arriving()).ok();
        let shared = Shared::new(engine, contest, registry, listener);
        Ok(Self { old_ladder: shared.settle_ladder()?, shared, _lock })
    }

    /// Works until the engine is cancelled, whatever fails meanwhile.
    pub fn run(self) -> Result<()> {
        let shared = &self.shared;
        self.old_ladder.into_iter().for_each(|path| shared.tell(News::SetAside(path)));
        shared.persist(|| Ok(lock(&shared.registry).requeue_tests()?))?;
        thread::scope(|scope| {
            for _ in 0..Pool::threads_for(shared.contest.spec.jobs).max(FEWEST_TESTERS) {
                scope.spawn(|| shared.test_uploads());
            }
            loop {
                shared.persist(|| {
                    let seed = lock(&shared.registry).status()?.final_seed;
                    seed.map_or_else(|| shared.play_ladder(), |seed| shared.play_final(seed))
                })?;
            }
        })
    }
}

impl Shared<'_> {
    /// Makes sure that there is a ladder with the contest's settings. Results under others are never mixed in, so
    /// it returns where it has put a ladder of those.
    fn settle_ladder(&self) -> Result<Option<PathBuf>> {
        let Contest { folder, game, settings, .. } = self.contest;
        let stored =
            Store::open_if_any(&folder.ladder())?.map(|store| store.settings()).transpose()?;
        let same_seed = |stored: &League| League { seed: stored.seed, ..settings.clone() };
        let holds = |it: &League| {
            league::fixed(it, &GameChoice::described(it)) == league::fixed(&same_seed(it), game)
        };
        let is_frozen = lock(&self.registry).status()?.final_seed.is_some();
        let old = match stored {
            Some(stored) if holds(&stored) => return Ok(None),
            Some(_) if is_frozen => {
                let reason = "its game or limits have changed since the final was drawn; change them back, or move the deadline";
                return Err(Error::input(reason).at(folder.settings().display()));
            }
            Some(_) => Some(set_aside(&folder.ladder())?),
            None => None,
        };
        let store = Store::claim(&folder.ladder())?;
        store.transaction(|| store.set_league(settings))?;
        Ok(old)
    }

    /// Until its tables change, or the final is drawn.
    fn play_ladder(&self) -> Result<()> {
        let Contest { folder, settings, .. } = self.contest;
        if folder.final_league().exists() {
            self.tell(News::SetAside(set_aside(&folder.final_league())?));
        }
        fs::remove_file(folder.final_settings()).ok();
        let mut store = Store::claim(&folder.ladder())?;
        let set = |store: &Store, state| {
            let (score, provided) = (settings.score, settings.provided.clone());
            store.transaction(|| {
                store.set_league(&League {
                    ladder: Some(state),
                    score,
                    provided,
                    ..store.settings()?
                })
            })
        };
        set(&store, LadderState::Open)?;
        let Some(submissions) = ladder::play(self, &mut store)? else { return Ok(()) };
        set(&store, LadderState::Closed)?;
        drop(store);
        Ok(lock(&self.registry).draw_final(&submissions, seeds::fresh_seed()?)?)
    }

    /// Returns when the contest has been paused or opened again.
    fn play_final(&self, seed: u64) -> Result<()> {
        let (contest, status) = (self.contest, || lock(&self.registry).status());
        let is_wanted =
            || status().is_ok_and(|it| it.final_seed == Some(seed) && it.phase == Phase::Final);
        let wait = || while is_wanted() && self.engine.pause(POLL).is_ok() {};
        if !is_wanted() {
            return self.engine.pause(POLL);
        }
        let spec = final_league::describe(contest, seed)?;
        if contest.spec.final_league.elsewhere == Some(true) {
            self.tell(News::FinalDescribed);
        } else {
            self.tell(News::FinalBegun);
            let cancel = Cancel::default();
            let engine = self.engine.cancelled_by(cancel.clone());
            let outcome = thread::scope(|scope| {
                let player = scope
                    .spawn(|| final_league::play(&engine, &spec, &contest.folder.final_league()));
                while !player.is_finished() && is_wanted() && self.engine.pause(POLL).is_ok() {}
                cancel.cancel();
                player.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            match outcome {
                Ok(()) => self.tell(News::FinalOver),
                Err(Error::Cancelled) => return Ok(()),
                // Only the organiser can mend those.
                Err(error @ (Error::Input(_) | Error::Game(_))) => self.tell(News::Trouble(error)),
                Err(other) => return Err(other),
            }
        }
        wait();
        Ok(())
    }
}

/// Gives a league the first free name like `ladder-1.db`.
fn set_aside(league: &Path) -> Result<PathBuf> {
    // That takes in a log that a kill has left.
    drop(Store::claim(league)?);
    let stem = league.file_stem().unwrap_or_default().display();
    let mut names = (1..).map(|number| league.with_file_name(format!("{stem}-{number}.db")));
    let kept = names.find(|path| !path.exists()).expect("there is no end to them");
    fs::rename(league, &kept)
        .map_err(|why| Error::failure(&format!("rename {}", league.display()), why))?;
    Ok(kept)
}
