//! Copies what a team needs to try its bot at home, and nothing else of a contest.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use arena_core::params::Spec;
use arena_portable::{RealPath, paths};
use arena_results::contest::STAFF;
use arena_results::{Origin, secrets};

use super::prepare::Contest;
use crate::bots::{Provided, copy_own_files};
use crate::code_files::{WatchedFiles, is_library_name};
use crate::error::{Error, Result};
use crate::roster::Entrant;

/// What has been copied, as a league file beside it would name it.
pub struct Kit {
    /// With its settings.
    pub game: String,
    /// Each with its parameters and its label.
    pub staff: Vec<String>,
    /// The folder of the files that every upload is given, if there are any.
    pub provided: Option<&'static str>,
}

impl Contest {
    /// Copies the game, the staff's bots and the provided files into `folder`.
    pub fn pack(&self, folder: &Path) -> Result<Kit> {
        const PROVIDED: &str = "provided";
        let staff = self.staff.iter().zip(1..).map(|(bot, number)| {
            let shelf = Shelf { contest: self, kit: folder, name: format!("staff/{number}") };
            shelf.bot(bot).map_err(|why| why.at(format!("the staff's `{}`", label(bot))))
        });
        let staff = staff.collect::<Result<_>>()?;
        let provided = (!self.spec.provide.is_empty()).then_some(PROVIDED);
        if provided.is_some() {
            Provided::read(&self.spec.provide)?.add_to(&folder.join(PROVIDED)).map_err(uncopied)?;
        }
        let game = Shelf { contest: self, kit: folder, name: "game".into() }.game()?;
        Ok(Kit { game, staff, provided })
    }
}

/// The folder in a kit for the files of one game or bot.
struct Shelf<'a> {
    contest: &'a Contest,
    kit: &'a Path,
    name: String,
}

impl Shelf<'_> {
    fn game(&self) -> Result<String> {
        let (game, typed) =
            (&self.contest.game, self.contest.spec.game.clone().unwrap_or_default());
        let (name, settings) = typed.split();
        let data_file = typed.split_file().map(|(path, _)| path).filter(|path| path.is_file());
        let name = match game.path().or(data_file.as_deref()) {
            Some(path) => self.code(path, game.files().map(|files| &**files))?,
            None => name.to_owned(),
        };
        game.values
            .iter()
            .try_for_each(|(key, value)| refuse_secret(key, &String::from_utf8_lossy(value)))?;
        self.with_files(Spec::with_name(&name, settings)?, &typed.base)
    }

    fn bot(&self, bot: &Entrant) -> Result<String> {
        let record = &bot.record;
        let name = match &record.origin {
            Origin::Shipped => record.name.clone(),
            Origin::File(path) => {
                let own = self.code(path.as_ref(), bot.bot().code.files().map(|files| &**files))?;
                if is_library_name(path.as_ref()) { format!("{own}@{}", record.name) } else { own }
            }
            Origin::Command { .. } | Origin::Entry { .. } => {
                let reason = "a command cannot be handed out; make it a folder with a bot.toml";
                return Err(Error::input(reason));
            }
        };
        record.params.iter().try_for_each(|(key, value)| refuse_secret(key, value))?;
        let mut settings = record.params.clone();
        settings.push(("name".into(), label(bot).into()));
        self.with_files(Spec { name, settings }, Path::new(""))
    }

    /// Copies a folder, or a file with those beside it that it has `read`. Returns its new name.
    fn code(&self, path: &Path, read: Option<&WatchedFiles>) -> Result<String> {
        let path = path.real_path().map_err(uncopied)?;
        if self.contest.folder.0.real_path().is_ok_and(|own| own.starts_with(&path)) {
            let reason =
                "this folder holds the contest's folder, so it cannot be given to the teams";
            return Err(Error::input(reason).at(path.display()));
        }
        let home = path.parent().unwrap_or(&path);
        if path.is_dir() {
            let own = Path::new(&self.name).join(path.file_name().unwrap_or_default());
            copy_own_files(&path, &self.kit.join(&own)).map_err(uncopied)?;
            return Ok(paths::slashed(&own));
        }
        for other in read.map(WatchedFiles::hashes).unwrap_or_default().into_keys() {
            let other = home.join(other);
            let reason = match other.strip_prefix(home) {
                Ok(inner) if inner.iter().any(|part| part.as_encoded_bytes().starts_with(b".")) => {
                    "it reads this hidden file, which may hold secrets; rename it to hand it out"
                }
                Ok(inner) => {
                    self.copy(&other, inner)?;
                    continue;
                }
                Err(_) if is_library_name(&path) || is_installed(&other) => continue,
                Err(_) => "it reads this file, which no team would have; move it into its folder",
            };
            return Err(Error::input(reason).at(other.display()));
        }
        self.copy(&path, path.file_name().unwrap_or_default().as_ref())
    }

    /// `spec` as text, with a copy of each file that a setting names from `base`.
    fn with_files(&self, mut spec: Spec, base: &Path) -> Result<String> {
        for (key, value) in spec.settings.iter_mut().filter(|(key, _)| key != "name") {
            let path = base.join(&value);
            if let Some(name) = path.file_name().filter(|_| path.is_file()) {
                *value = self.copy(&path, &PathBuf::from(&*key).join(name))?;
            }
        }
        Ok(spec.to_string())
    }

    fn copy(&self, file: &Path, name: &Path) -> Result<String> {
        let own = Path::new(&self.name).join(name);
        crate::files::make_room(&self.kit.join(&own))?;
        fs::copy(file, self.kit.join(&own)).map_err(|why| uncopied(why).at(file.display()))?;
        Ok(paths::slashed(&own))
    }
}

/// `value` is a setting as it is stored.
fn refuse_secret(key: &str, value: &str) -> Result<()> {
    if secrets::has_reference(value) {
        return Err(Error::input(format!("`{key}` holds a secret, which no team may be given")));
    }
    Ok(())
}

/// Whether `file` is part of the system, or of a package of Python's.
fn is_installed(file: &Path) -> bool {
    ["/usr", "/etc"].iter().any(|folder| file.starts_with(folder))
        || file.iter().any(|part| part == "site-packages" || part == "dist-packages")
}

fn label(bot: &Entrant) -> &str {
    bot.label().trim_end_matches(STAFF).trim_end()
}

fn uncopied(why: io::Error) -> Error {
    Error::failure("copy a file to the kit", why)
}
