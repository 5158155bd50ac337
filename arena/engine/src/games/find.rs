//! From what the user wrote to a game.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use arena_core::params::{Kind, ParamSpec, Spec, Values};
use arena_core::text;
use arena_games::catalog::{self, FILE_SETTING, Listing};
use arena_portable::{RealPath, is_runnable, paths};
use arena_results::{League, Store};

use super::choice::GameChoice;
use super::describe::{DescribedGame, MANIFEST, Place, SCRIPT};
use crate::code_files::{LibraryFile, is_library_name, python};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::event::Notice;
use crate::input::{InputText, PluginFolder};
use crate::limits::Limits;
use crate::worker::{SHIPPED_GAMES, Supervision};
use crate::{files, secret_settings};

const OPENSPIEL: &str = "openspiel";

/// A game before it has settings.
#[derive(Clone, Debug)]
pub struct ListedGame {
    /// What the user types.
    pub name: String,
    /// One line of help.
    pub about: String,
    /// What the user may set.
    pub settings: Vec<ParamSpec>,
}

/// Finds games among the built-in and shipped ones, by their paths, and in folders of plugins.
pub struct GameFinder {
    supervision: Supervision,
    folders: Vec<PathBuf>,
}

enum Found<'a> {
    BuiltIn(&'static Listing, Option<PathBuf>),
    /// With what it is called in captions.
    Outside(Place, &'a str),
}

impl GameFinder {
    /// Outside games are held to what follows from the bots' `limits`.
    pub fn new(engine: &Engine, folders: &[PluginFolder], limits: Limits) -> Self {
        let supervision = Supervision { engine: engine.clone(), limits, echoes: false };
        Self { supervision, folders: folders.iter().map(|folder| folder.path.clone()).collect() }
    }

    /// Reads `NAME[:key=value,...]` or `PATH[:key=value,...]`, and any files that it names.
    pub fn find(&self, typed: &InputText) -> Result<GameChoice> {
        typed.locate(self.locate(typed).and_then(|(found, settings)| match found {
            Found::BuiltIn(listing, file) => {
                let place =
                    file.as_ref().map_or(listing.name.into(), |path| path.display().to_string());
                built_in(listing, file.as_deref(), settings, &typed.base)
                    .map_err(|why| why.at(place))
            }
            Found::Outside(place, name) => {
                let game = DescribedGame::open(&place, &self.supervision, None)?;
                let configure = || {
                    let (mut spec, declared) =
                        (Spec::with_name(name, settings)?, game.description.settings.clone());
                    secret_settings::conceal(&declared, &mut spec.settings);
                    let values =
                        game.description.resolve(&spec.settings, |path| read(&typed.base, path))?;
                    game.configure(secret_settings::caption(&declared, spec), values, None)
                };
                configure().map_err(|error| error.at(name))
            }
        }))
    }

    /// The game of a stored league, with its code as that is now.
    pub fn reopen(&self, league: &League) -> Result<GameChoice> {
        let stored = GameChoice::stored(league)?;
        let Some(record) = stored.record() else { return Ok(stored) };
        let place = record
            .path
            .as_ref()
            .map(|path| Place::Path(path.into()))
            .or_else(|| shipped(&stored.name));
        let place =
            place.ok_or_else(|| Error::input(format!("this arena has no game {}", stored.name)))?;
        let game = DescribedGame::open(&place, &self.supervision, stored.files_read())
            .map_err(|error| error.at("the league's game"))?;
        let given = stored.values.iter().map(|(name, value)| (name.to_owned(), value.to_vec()));
        let values = Values::defaults(&game.description.settings).with(given);
        game.configure(stored.title.clone(), values, Some(&stored))
    }

    /// Whether the file or folder holds a game of any kind, and not a league or bots alone.
    pub fn is_game(path: &Path) -> bool {
        let is_program =
            is_runnable(path) && !Store::is_league(path) && !files::has_extension(path, "toml");
        file_type(path).is_some()
            || is_plugin(path)
            || python::is_python(path)
            || is_library_name(path)
            || path.ends_with(MANIFEST)
            || is_program && !files::has_extension(path, "db")
    }

    /// Whether `typed` is an outside game, where it could also be a bot.
    pub fn is_outside_game(&self, typed: &InputText) -> bool {
        match self.locate(typed) {
            Ok((Found::Outside(Place::Path(path), _), _)) if is_library_name(&path) => {
                LibraryFile::contents(&path) == (true, false)
            }
            Ok((Found::Outside(Place::Path(path), _), _)) if python::is_python(&path) => {
                python::is_game(&path)
            }
            Ok((Found::Outside(Place::Path(path), _), _)) => Self::is_game(&path),
            found => matches!(found, Ok((Found::Outside(..), _))),
        }
    }

    /// Every game that has a name. A plugin that cannot be described is left out, with a notice.
    pub fn all(&self) -> Result<Vec<ListedGame>> {
        let mut games = Vec::from_iter(catalog::games().map(ListedGame::from));
        for place in (0..SHIPPED_GAMES.len()).map(Place::Shipped).chain([Place::OpenSpiel]) {
            games.push(self.describe(&place)?);
        }
        games.extend(self.plugin_games()?.into_iter().map(|(_, game)| game));
        Ok(games)
    }

    /// The game that `typed` names, whatever settings follow.
    pub fn listed(&self, typed: &InputText) -> Result<ListedGame> {
        match self.locate(typed)?.0 {
            Found::BuiltIn(listing, _) => Ok(listing.into()),
            Found::Outside(place, _) => self.describe(&place),
        }
    }

    /// The names of the games that need nothing but the arena.
    pub(crate) fn self_contained() -> impl Iterator<Item = &'static str> {
        let built_in = catalog::games().filter(|game| !game.is_file_type).map(|game| game.name);
        built_in.chain(SHIPPED_GAMES.iter().map(|game| game.0))
    }

    fn describe(&self, place: &Place) -> Result<ListedGame> {
        if let Place::OpenSpiel = place {
            return Ok(openspiel());
        }
        let description = DescribedGame::open(place, &self.supervision, None)?.description;
        Ok(ListedGame {
            name: description.name,
            about: description.about.lines().next().unwrap_or_default().to_owned(),
            settings: description.settings,
        })
    }

    /// The game, and its settings as they were typed.
    fn locate<'a>(&self, typed: &'a InputText) -> Result<(Found<'a>, &'a str)> {
        let (name, settings) = (typed.head(), paths::split_settings(&typed.text).1);
        if let Ok(listing) = Listing::find(name) {
            return Ok((Found::BuiltIn(listing, None), settings));
        }
        if let Some(place) = shipped(name) {
            return Ok((Found::Outside(place, name), settings));
        }
        // A folder of results may well be named after its game.
        let path = typed
            .split_file()
            .filter(|(path, _)| !path.is_dir() || is_plugin(path) || paths::has_folder(name));
        if let Some((path, rest)) = path {
            let written = &typed.text[..typed.text.len() - rest.len()];
            let name = Path::new(written).file_name().and_then(OsStr::to_str).unwrap_or(written);
            let found = match file_type(&path) {
                Some(listing) => Found::BuiltIn(listing, Some(path)),
                None => Found::Outside(Place::Path(path), name),
            };
            return Ok((found, rest.get(1..).unwrap_or_default()));
        }
        if let Some(missing) = typed.missing_file() {
            return Err(missing);
        }
        let script = typed.base.join(format!("{name}.py"));
        if self.folders.is_empty() && script.is_file() {
            return Err(Error::input(format!("unknown game `{name}`; did you mean `{name}.py`?")));
        }
        self.in_folders(name).map(|path| (Found::Outside(Place::Path(path), name), settings))
    }

    /// A game is known by its file's name, so that the others need not be run, and else by its own.
    fn in_folders(&self, name: &str) -> Result<PathBuf> {
        let is_meant = |own: &str| text::normalise(own) == text::normalise(name);
        let mut paths = self.plugin_paths();
        paths.retain(|path| {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            is_meant(&stem)
                || is_library_name(path) && stem.strip_prefix("lib").is_some_and(is_meant)
        });
        let others = if paths.is_empty() { self.plugin_games()? } else { Vec::new() };
        paths.extend(
            others.iter().filter(|(_, game)| is_meant(&game.name)).map(|(path, _)| path.clone()),
        );
        match &paths[..] {
            [path] => Ok(path.clone()),
            [first, second, ..] => {
                let (first, second) = (first.display(), second.display());
                Err(Error::input(format!(
                    "both {first} and {second} are a game `{name}`; name one by its path"
                )))
            }
            [] => {
                let own =
                    catalog::games().map(|it| it.name).chain(SHIPPED_GAMES.iter().map(|it| it.0));
                let names =
                    own.chain([OPENSPIEL]).chain(others.iter().map(|(_, game)| game.name.as_str()));
                Err(Error::input(text::unknown("game", name, &Vec::from_iter(names))))
            }
        }
    }

    fn plugin_paths(&self) -> Vec<PathBuf> {
        let mut paths =
            Vec::from_iter(self.folders.iter().flat_map(|folder| Self::games_in(folder)));
        paths.sort();
        paths.dedup_by_key(|path| path.real_path().unwrap_or_else(|_| path.clone()));
        paths
    }

    /// The outside games in a folder of plugins.
    pub(crate) fn games_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).filter(|path| is_plugin(path))
    }

    fn plugin_games(&self) -> Result<Vec<(PathBuf, ListedGame)>> {
        let mut games = Vec::new();
        for path in self.plugin_paths() {
            let reason = match self.describe(&Place::Path(path.clone())) {
                Ok(game) => {
                    games.push((path, game));
                    continue;
                }
                Err(Error::Input(reason)) => reason,
                Err(Error::Game(error)) => format!("{}: {}", path.display(), error.what),
                Err(other) => return Err(other),
            };
            self.supervision.engine.notify(Notice::LibrarySkipped { reason });
        }
        Ok(games)
    }
}

impl From<&Listing> for ListedGame {
    fn from(listing: &Listing) -> Self {
        Self { name: listing.name.into(), about: listing.about.into(), settings: listing.params() }
    }
}

/// It is listed without being run, since Python need not be there.
fn openspiel() -> ListedGame {
    let game = ParamSpec {
        name: "game".into(),
        about: "Its short name, such as connect_four. Other keys go to that game.".into(),
        kind: Kind::Text,
        default: None,
        optional: false,
        evolve: None,
    };
    let about = "A game of OpenSpiel, which you install with `pip install open_spiel`.".into();
    ListedGame { name: OPENSPIEL.into(), about, settings: vec![game] }
}

fn shipped(name: &str) -> Option<Place> {
    let name = text::normalise(name);
    let index = SHIPPED_GAMES.iter().position(|game| game.0 == name);
    index.map(Place::Shipped).or((name == OPENSPIEL).then_some(Place::OpenSpiel))
}

/// Whether it can be told to be an outside game without running it.
fn is_plugin(path: &Path) -> bool {
    if path.is_dir() {
        return path.join(MANIFEST).is_file() || path.join(SCRIPT).is_file();
    }
    python::is_python(path) && python::is_game(path)
        || is_library_name(path) && LibraryFile::contents(path).0
}

/// The built-in game that reads files like `path`.
fn file_type(path: &Path) -> Option<&'static Listing> {
    catalog::games().find(|game| game.is_file_type && files::has_extension(path, game.name))
}

fn built_in(
    listing: &Listing,
    file: Option<&Path>,
    settings: &str,
    base: &Path,
) -> Result<GameChoice> {
    let file_name = file.and_then(Path::file_name).map(OsStr::to_string_lossy);
    let mut spec = Spec::with_name(file_name.as_deref().unwrap_or(listing.name), settings)?;
    let title = spec.to_string();
    if let Some(path) = file {
        spec.settings.push((FILE_SETTING.to_owned(), files::absolute(path)?));
    }
    let values = Values::resolve(&listing.params(), &spec.settings, |_, path| read(base, path))?;
    let game = GameChoice {
        name: listing.name.to_owned(),
        values,
        title,
        outside: None,
        built: Default::default(),
    };
    game.build_listed(listing, 2)?;
    Ok(game)
}

fn read(base: &Path, path: &str) -> Result<Vec<u8>, String> {
    if path.is_empty() {
        return Err("the path is empty".to_owned());
    }
    files::read(&base.join(path), files::DATA_FILE_MIB).map_err(|why| why.to_string())
}
