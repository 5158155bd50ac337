//! Asks an outside game what it is, and what it makes of its settings.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use arena_core::params::{Kind, Refusal, Values};
use arena_core::text;
use arena_games::generic::{Description, Facts};
use arena_portable::{command_line, is_runnable};
use arena_results::FileHashes;
use serde::Deserialize;
use serde_json::json;

use super::choice::{GameChoice, as_unicode};
use super::outside::{GameFiles, GameRecord, GameSource, OutsideGame};
use super::pace;
use super::process::{OwnProcess, supervision_of_game};
use super::program::{self, ProgramGame};
use crate::code_files::{Binary, LibraryFile, ProgramFiles, is_library_name, python};
use crate::error::{Error, Result};
use crate::limits::Sandbox;
use crate::system::Confinement;
use crate::worker::{Code, Exec, Phase, Purpose, Reply, Request, Supervision, load_game};
use crate::{files, secret_settings};

/// In a game's folder, the file that holds its command, and the Python file that will do without one.
pub(super) const MANIFEST: &str = "game.toml";
pub(super) const SCRIPT: &str = "game.py";

/// Where an outside game's code is.
#[derive(Clone, Debug)]
pub(super) enum Place {
    /// A position in the list of shipped games.
    Shipped(usize),
    OpenSpiel,
    Path(PathBuf),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    run: String,
}

/// A game that has said what it is.
pub(super) struct DescribedGame {
    pub(super) description: Description,
    path: Option<String>,
    files: Option<GameFiles>,
    confinement: Option<Confinement>,
    code: Running,
    supervision: Supervision,
}

enum Running {
    Shipped(Code),
    Library(Code, OwnProcess),
    Program(Exec, ProgramGame),
}

impl DescribedGame {
    /// `known` are the files that it has read in a stored league.
    pub(super) fn open(
        place: &Place,
        supervision: &Supervision,
        known: Option<&FileHashes>,
    ) -> Result<Self> {
        let (path, files) = match place {
            Place::Shipped(_) => (None, None),
            Place::OpenSpiel => (
                None,
                Some(GameFiles::Program(ProgramFiles::of_bridge(
                    crate::code_files::python::Bridge::OpenSpiel,
                )?)),
            ),
            Place::Path(path) => (Some(files::absolute(path)?), Some(files_at(path)?)),
        };
        let own = supervision_of_game(supervision);
        let confinement = files
            .as_ref()
            .filter(|_| supervision.limits.sandbox == Sandbox::AllCode)
            .map(|files| files.confinement(known));
        let start = || match (&files, place) {
            (Some(GameFiles::Program(files)), _) => {
                let mut exec =
                    files.exec(program::VARIABLE, program::VERSION, own.limits.memory)?;
                // What it draws as it loads must be the same in all its processes.
                exec.environment.push(("ARENA_SEED".into(), "0".into()));
                let (program, json) =
                    ProgramGame::start(&own, &exec, confinement.clone(), files.watched.clone())?;
                Ok((Running::Program(exec, program), json))
            }
            (Some(GameFiles::Library(LibraryFile { code, .. })), _) => {
                let mut process = OwnProcess::start(
                    &own,
                    Purpose::Game(code.clone()),
                    confinement.clone(),
                    None,
                )?;
                let json = text_of(process.ask(&Request::DescribeGame, Phase::StartUp)?)?;
                Ok((Running::Library(code.clone(), process), json))
            }
            (None, place) => {
                let &Place::Shipped(index) = place else { unreachable!("any other has files") };
                let json = load_game(&Code::Shipped(index)).map_err(Error::Failure)?.description();
                Ok((Running::Shipped(Code::Shipped(index)), json))
            }
        };
        let described = start()
            .and_then(|(code, json)| Ok((code, Description::parse(&json).map_err(Error::Input)?)));
        let (code, description) = described.map_err(|error: Error| match place {
            Place::Path(path) => error.at(path.display()),
            _ => error,
        })?;
        Ok(Self { description, path, files, confinement, code, supervision: supervision.clone() })
    }

    /// Gives the game its settings. It keeps the pace of an `earlier` choice of the same code.
    pub(super) fn configure(
        self,
        title: String,
        values: Values,
        earlier: Option<&GameChoice>,
    ) -> Result<GameChoice> {
        let Self { description, path, files, confinement, code, supervision } = self;
        let is_stored = earlier.is_some();
        let revealed =
            revealed(&description, &values, matches!(code, Running::Program(..)), is_stored)?;
        let whole =
            values.with(revealed.iter().map(|(name, value)| (name.to_owned(), value.to_vec())));
        let ([settings, _], [_, public]) =
            (description.settings_as_json(&whole), description.settings_as_json(&values));
        let [settings, public] = [settings, public].map(|it| json!(it).to_string());
        let (facts, source) = match code {
            Running::Shipped(code) => {
                let configured = load_game(&code).map_err(Error::Failure)?.configure(&whole)?;
                (configured.map_err(Error::Input)?.1, GameSource::Library(code))
            }
            Running::Library(code, mut process) => {
                let reply = process.ask(&Request::ConfigureGame(whole, 0), Phase::StartUp)?;
                (text_of(reply)?, GameSource::Library(code))
            }
            Running::Program(exec, mut program) => {
                (program.configure(&settings)?, GameSource::Program { exec, settings })
            }
        };
        let mut hash = blake3::Hasher::new_derive_key("arena game v1");
        if let Some(fingerprint) = files.as_ref().map(GameFiles::fingerprint) {
            [fingerprint.named]
                .iter()
                .chain(&fingerprint.others)
                .for_each(|part| _ = hash.update(part.as_bytes()));
        }
        let Description { name, about, version, .. } = description;
        let (hash, usual) =
            (hash.update(version.as_bytes()).finalize().to_string(), pace::usual(&source));
        let facts = Facts::parse(&facts).map_err(Error::Input)?;
        let record = GameRecord {
            path,
            hash,
            files: Some(FileHashes::new()),
            about,
            facts,
            settings: public,
            pace: usual,
        };
        let outside = OutsideGame {
            record,
            source: Some(source),
            revealed,
            confinement,
            files: files.map(Arc::new),
            tape: None,
        };
        let mut game =
            GameChoice { name, values, title, outside: Some(outside), built: Default::default() };
        match earlier.filter(|earlier| !game.has_changed_since(earlier)) {
            Some(earlier) => game.keep_pace_of(earlier),
            None => {
                let pace = pace::measure(&game, usual, &supervision)?;
                game.outside.iter_mut().for_each(|outside| outside.record.pace = pace);
            }
        }
        Ok(game)
    }
}

/// Those of `values` that the code gets in another form: secrets, and the files that a program gets as text.
fn revealed(
    game: &Description,
    values: &Values,
    is_program: bool,
    is_stored: bool,
) -> Result<Values> {
    let mut revealed = Vec::new();
    for (name, value) in values.iter() {
        let is_file = game.settings.iter().any(|own| own.name == name && own.kind == Kind::File);
        let own = match str::from_utf8(value) {
            Ok(text) if !is_file => secret_settings::reveal(&game.settings, name, text)?.into(),
            Err(_) if is_program && is_stored => as_unicode(value),
            Err(_) if is_program => {
                text::require_readable(&text::decode(value))
                    .map_err(|why| Refusal::of(name, why))?;
                continue;
            }
            _ => continue,
        };
        revealed.extend((own != value).then(|| (name.to_owned(), own)));
    }
    Ok(revealed.into_iter().collect())
}

fn text_of(reply: Reply) -> Result<String> {
    match reply {
        Reply::Manifest(json) => Ok(json),
        Reply::Refused(reason) => Err(Error::Input(reason)),
        _ => Err(Error::input("it corrupted its process")),
    }
}

fn files_at(path: &Path) -> Result<GameFiles> {
    let (folder, manifest) = match path.is_dir() {
        true => (path, path.join(MANIFEST)),
        false => (path.parent().unwrap_or(path), path.to_owned()),
    };
    let program = if is_library_name(path) && !path.is_dir() {
        return LibraryFile::open(path, Binary::game_symbol).map(GameFiles::Library);
    } else if python::is_python(path) && !path.is_dir() {
        ProgramFiles::of_python(path)?
    } else if manifest.ends_with(MANIFEST) && manifest.exists() {
        let source = text::decode_toml(&files::read(&manifest, 1)?)
            .map_err(|why| Error::Input(why).at(manifest.display()))?;
        let read =
            toml::from_str(&source).map_err(|why| Error::input(text::toml_error(&source, &why)));
        read.and_then(|Manifest { run }| ProgramFiles::of_command(&run, folder))
            .map_err(|it| it.at(manifest.display()))?
    } else if path.join(SCRIPT).is_file() {
        ProgramFiles::of_python(&path.join(SCRIPT))?
    } else if is_runnable(path) {
        let name = format!("./{}", path.file_name().unwrap_or_default().to_string_lossy());
        ProgramFiles::of_command(&command_line::join([&name]).unwrap_or_default(), folder)?
    } else if path.is_dir() {
        return Err(Error::input(format!("a game's folder needs a {MANIFEST} or a {SCRIPT}"))
            .at(path.display()));
    } else {
        path.metadata().map_err(|why| Error::input(why).at(path.display()))?;
        return Err(Error::input("this is not a game file").at(path.display()));
    };
    Ok(GameFiles::Program(program))
}
