//! Where bots come from: libraries that are linked into the arena or are in files, and programs.

mod inspect;
mod load;
mod program;
mod shipped;

use std::fs::File;
use std::path::{Path, PathBuf};

use arena_games::{AnyGame, Family};
use arena_results::Origin;
use arena_sdk::manifest::{BotInfo, Manifest};
pub(crate) use program::Program;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::worker::{Body, Limits};
use crate::{input, linux, worker};

const LARGEST_LIBRARY_MIB: u64 = 1024;

/// Where a worker finds a library.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Code {
    /// A position in the list of shipped plugins.
    Shipped(usize),
    File {
        path: PathBuf,
        symbol: String,
    },
}

/// A library, or a program as a library of one bot.
pub(crate) struct Library {
    pub(crate) body: Body,
    pub(crate) manifest: Manifest,
    /// Of its code. A shipped library has none; its bots are known by their versions.
    pub(crate) hash: Option<blake3::Hash>,
    /// `None` for a shipped library or a program.
    pub(crate) file: Option<LibraryFile>,
}

pub(crate) struct LibraryFile {
    /// As the user gave it.
    pub(crate) path: PathBuf,
    pub(crate) absolute: String,
    /// The copy that workers load, so that rebuilding the original cannot disturb a league.
    _snapshot: File,
}

impl Library {
    /// The libraries that are linked in. Their manifests are ours, so they are read in place.
    pub(crate) fn shipped() -> Result<Vec<Self>> {
        let open = |index| {
            let code = Code::Shipped(index);
            let manifest = Manifest::parse(&code.load()?.manifest()?)?;
            Ok(Self { body: Body::Library(code), manifest, hash: None, file: None })
        };
        let libraries: Result<_, String> = (0..shipped::PLUGINS.len()).map(open).collect();
        libraries.map_err(|reason| Error::failure("read a shipped plugin", reason))
    }

    /// Checks the file without running it, then has a worker load it and list its bots.
    pub(crate) fn open(path: &Path, limits: Limits) -> Result<Self> {
        let bytes = input::read(path, LARGEST_LIBRARY_MIB)?;
        let unusable = |reason: String| Error::input(reason).at(path.display());
        let symbol = inspect::plugin_symbol(&bytes).map_err(unusable)?;
        let snapshot = linux::frozen_file(&bytes)
            .map_err(|error| Error::failure(&format!("copy {}", path.display()), error))?;
        let code = Code::File { path: linux::shared_path(&snapshot), symbol };
        let listed = worker::describe(&code, limits)?;
        let manifest = listed.and_then(|json| Manifest::parse(&json)).map_err(unusable)?;
        let file = LibraryFile {
            path: path.to_owned(),
            absolute: input::absolute(path)?,

            _snapshot: snapshot,
        };
        let hash = Some(blake3::hash(&bytes));
        Ok(Self { body: Body::Library(code), manifest, hash, file: Some(file) })
    }

    /// A program is taken to play any game, until it refuses one.
    pub(crate) fn of_program(name: &str, program: Program) -> Result<Self> {
        let bot = BotInfo {
            name: name.to_owned(),
            aliases: Vec::new(),
            version: String::new(),
            about: program.line.clone(),
            games: vec![AnyGame::NAME.to_owned()],
            params: Vec::new(),
        };
        let (manifest, hash) = (Manifest { bots: vec![bot] }, Some(program.fingerprint()?));
        Ok(Self { body: Body::Program(program), manifest, hash, file: None })
    }

    pub(crate) fn origin(&self) -> Origin {
        match (&self.body, &self.file) {
            (Body::Program(Program { line, folder, .. }), _) => {
                Origin::Command { line: line.clone(), folder: folder.clone() }
            }
            (_, Some(file)) => Origin::File(file.absolute.clone()),
            (_, None) => Origin::Shipped,
        }
    }
}
