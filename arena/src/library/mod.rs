//! Libraries of bots: those linked into the arena, and those in files.

mod inspect;
mod load;
mod shipped;

use std::fs::File;
use std::path::{Path, PathBuf};

use arena_sdk::manifest::Manifest;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::worker::Limits;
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

pub(crate) struct Library {
    pub(crate) code: Code,
    pub(crate) manifest: Manifest,
    /// `None` for a shipped library.
    pub(crate) file: Option<LibraryFile>,
}

pub(crate) struct LibraryFile {
    /// As the user gave it.
    pub(crate) path: PathBuf,
    pub(crate) absolute: String,
    pub(crate) hash: blake3::Hash,
    /// The copy that workers load, so that rebuilding the original cannot disturb a league.
    _snapshot: File,
}

impl Library {
    /// The libraries that are linked in. Their manifests are ours, so they are read in place.
    pub(crate) fn shipped() -> Result<Vec<Self>> {
        let open = |index| {
            let code = Code::Shipped(index);
            let manifest = Manifest::parse(&code.load()?.manifest()?)?;
            Ok(Self { code, manifest, file: None })
        };
        let libraries: Result<_, String> = (0..shipped::PLUGINS.len()).map(open).collect();
        libraries.map_err(|reason| Error::failure("read a shipped plugin", reason))
    }

    /// Checks the file without running it, then has a worker load it and list its bots.
    pub(crate) fn open(path: &Path, limits: Limits) -> Result<Self> {
        let bytes = input::read(path, LARGEST_LIBRARY_MIB)?;
        let unusable = |reason: String| Error::input(reason).at(path.display());
        let symbol = inspect::plugin_symbol(&bytes).map_err(unusable)?;
        let snapshot = linux::memory_file(&bytes)
            .map_err(|error| Error::failure(&format!("copy {}", path.display()), error))?;
        let code = Code::File { path: linux::shared_path(&snapshot), symbol };
        let listed = worker::describe(&code, limits)?;
        let manifest = listed.and_then(|json| Manifest::parse(&json)).map_err(unusable)?;
        let file = LibraryFile {
            path: path.to_owned(),
            absolute: input::absolute(path)?,
            hash: blake3::hash(&bytes),
            _snapshot: snapshot,
        };
        Ok(Self { code, manifest, file: Some(file) })
    }
}
