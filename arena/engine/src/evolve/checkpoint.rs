//! The bot file of an evolution, from which it can also go on.

use std::collections::BTreeMap;
use std::fs::{self, TryLockError};
use std::path::{Path, PathBuf};

use arena_portable::FileLock;
use arena_results::{BotRecord, Origin};

use super::genes::{Chromosome, Genome};
use super::progress::Progress;
use crate::error::{Error, Result};
use crate::roster::BotFile;
use crate::{files, league, seeds};

/// Where bot files go unless told otherwise.
const FOLDER: &str = "evolved";

pub(super) const BOT: &str = "the bot";
pub(super) const OPPONENTS: &str = "the list of opponents";

/// Settings that a file may lack, if an earlier release wrote it.
pub(super) const FILES_READ: &str = "the hash of the files that its programs read";
pub(super) const OTHER_FILES: &str = "the hash of the bots' other files";

pub(super) struct Checkpoint {
    bot: BotRecord,
    game: String,
    /// `None` until the first save, if none was given. Each save replaces the file, so the lock is
    /// on one beside it.
    out: Option<(PathBuf, FileLock)>,
    has_saved: bool,
}

impl Checkpoint {
    /// Keeps any other evolution from writing `out`.
    pub(super) fn claim(bot: &BotRecord, game: &str, out: Option<&Path>) -> Result<Self> {
        if out.is_some_and(|path| !BotFile::is_one(path)) {
            return Err(Error::input("--out must end in .toml"));
        }
        let out = out.map(lock).transpose()?;
        out.iter().for_each(|(path, _)| files::discard_draft(path));
        Ok(Self { bot: bot.clone(), game: game.to_owned(), out, has_saved: false })
    }

    /// The file, once this run has written it.
    pub(super) fn saved(&self) -> Option<&Path> {
        self.out.as_ref().filter(|_| self.has_saved).map(|(path, _)| path.as_path())
    }

    /// What the file holds already, or else a fresh start.
    pub(super) fn resume(
        &self,
        seed: Option<u64>,
        settings: BTreeMap<String, String>,
    ) -> Result<Progress> {
        let Some((path, _)) = self.out.as_ref().filter(|(path, _)| path.exists()) else {
            let seed = seeds::given_or_fresh(seed)?;
            return Ok(Progress { seed, settings, strengths: Vec::new(), species: Vec::new() });
        };
        let file = BotFile::read(path)?;
        let resume = || {
            let none = || Error::input("it holds no evolution. Use another --out");
            let mut stored = Progress::of(&file)?.ok_or_else(none)?;
            if let Some(hash) = settings.get(OTHER_FILES) {
                stored.settings.entry(OTHER_FILES.to_owned()).or_insert_with(|| hash.clone());
            }
            if settings.contains_key(FILES_READ) && !stored.settings.contains_key(FILES_READ) {
                adopt_hashes(&mut stored.settings, &settings);
            }
            let with_seed = |mut settings: BTreeMap<_, _>, seed: u64| {
                settings.insert("--seed".to_owned(), seed.to_string());
                settings
            };
            let given = with_seed(settings, seed.unwrap_or(stored.seed));
            league::refuse_differences(&with_seed(stored.settings.clone(), stored.seed), &given)?;
            Ok(stored)
        };
        resume().map_err(|error: Error| error.at(path.display()))
    }

    /// `best` has each species' chromosome, with which the file plays as a bot.
    pub(super) fn save(
        &mut self,
        progress: &Progress,
        genome: &Genome,
        best: &[Chromosome],
    ) -> Result<()> {
        let BotRecord { name, origin, params, .. } = &self.bot;
        let library = if let Origin::File(path) = origin { Some(path.clone()) } else { None };
        let mut file = BotFile::new(name.clone(), library);
        file.params.extend(params.iter().map(|(key, value)| (key.clone(), value.clone().into())));
        for (species, chromosome) in progress.species.iter().zip(best) {
            match (species.role.as_str(), genome.table(chromosome)) {
                ("", genes) => file.params.extend(genes),
                (role, genes) => drop(file.roles.insert(role.to_owned(), genes.into())),
            }
        }
        let evolution = toml::Value::try_from(progress);
        file.evolution =
            Some(evolution.map_err(|why| Error::failure("save the populations", why))?);
        match &self.out {
            Some((path, _)) => file.write(path)?,
            None => {
                let path = files::new_file(FOLDER, &format!("{}-{name}", self.game), "toml")?;
                let written = lock(&path).and_then(|out| file.write(&path).map(|()| out));
                self.out = Some(written.inspect_err(|_| _ = fs::remove_file(&path))?);
            }
        }
        self.has_saved = true;
        Ok(())
    }
}

/// A file without [`FILES_READ`] has hashes of programs that cannot be compared with ours, so its labels must do.
fn adopt_hashes(stored: &mut BTreeMap<String, String>, given: &BTreeMap<String, String>) {
    let labels = |settings: &BTreeMap<String, String>, key: &str| {
        let words = settings.get(key).into_iter().flat_map(|list: &String| list.split(' '));
        Vec::from_iter(words.filter(|word| !word.starts_with('(')).map(str::to_owned))
    };
    if [BOT, OPPONENTS].into_iter().all(|key| labels(stored, key) == labels(given, key)) {
        for key in [BOT, OPPONENTS, OTHER_FILES, FILES_READ, league::GAME_CODE] {
            stored.remove(key);
            stored.extend(given.get(key).map(|value| (key.to_owned(), value.clone())));
        }
    }
}

fn lock(path: &Path) -> Result<(PathBuf, FileLock)> {
    files::make_room(path)?;
    let lock = FileLock::take(path.with_added_extension("lock")).map_err(|error| match error {
        TryLockError::WouldBlock => Error::input("another arena is evolving into this file"),
        TryLockError::Error(error) => Error::input(error),
    });
    Ok((path.to_owned(), lock.map_err(|error| error.at(path.display()))?))
}
