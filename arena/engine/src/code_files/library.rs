//! A library file, checked and made ready for a worker to load.

use std::path::Path;
use std::sync::Arc;

use arena_portable::RealPath;

use super::binary::{Binary, Target};
use super::dependencies::{self, LARGEST_LIBRARY_MIB};
use super::watched_files::{Fingerprint, WatchedFiles};
use crate::error::{Error, Result};
use crate::files;
use crate::system::library::comes_from_here;
use crate::system::{Grant, SharedFile};
use crate::worker::Code;

pub(crate) struct LibraryFile {
    pub(crate) code: Code,
    pub(crate) fingerprint: Fingerprint,
    /// What a confined worker must be able to read.
    pub(crate) grants: Vec<Grant>,
    /// What workers load from where it lies.
    pub(crate) watched: Arc<WatchedFiles>,
    /// What they load otherwise, so that rebuilding the original cannot disturb a league.
    _copy: Option<SharedFile>,
}

impl LibraryFile {
    /// `entry_point` finds the symbol that is wanted, or says why it has none.
    pub(crate) fn open(
        path: &Path,
        entry_point: fn(&Binary) -> Result<String, String>,
    ) -> Result<Self> {
        let bytes = files::read(path, LARGEST_LIBRARY_MIB)?;
        let unusable = |reason: String| Error::input(reason).at(path.display());
        let binary = Binary::read(&bytes, Target::HERE).map_err(unusable)?;
        let symbol = entry_point(&binary).map_err(unusable)?;
        // Its own folder is that of the file to which any links lead.
        let real = path.real_path().map_err(|why| unusable(why.to_string()))?;
        let (paths, bundled): (Vec<_>, Vec<_>) =
            dependencies::bundled(&real, &binary).into_iter().unzip();

        let copy =
            (!dependencies::needs_its_place(&real, &binary)).then(|| SharedFile::frozen(&bytes));
        let failed = |error| Error::failure(&format!("copy {}", path.display()), error);
        let copy = copy.transpose().map_err(failed)?;
        let (watched, mut others, mut grants) =
            (WatchedFiles::new(Path::new("")), blake3::Hasher::new(), Vec::new());
        for file in paths.iter().chain(copy.is_none().then_some(&real)) {
            let hash = watched.pin(file)?;
            others.update(hash.as_bytes());
            grants.push(Grant::Read(file.clone()));
        }
        let binaries = Vec::from_iter([binary].into_iter().chain(bundled));
        let code = Code::File {
            path: copy.as_ref().map_or(real, SharedFile::path),
            is_copy: copy.is_some(),
            has_constructors: symbol == arena_abi::c::SYMBOL && binaries[0].has_constructors,
            symbol,
            shadows_ours: shadows_ours(&binaries),
        };
        let others = (!paths.is_empty()).then(|| others.finalize());
        let fingerprint = Fingerprint { named: blake3::hash(&bytes), others };
        Ok(Self { code, fingerprint, grants, watched: watched.into(), _copy: copy })
    }

    /// The machine `code` of a module whose file has this `hash`.
    pub(crate) fn of_module(hash: blake3::Hash, code: &[u8]) -> Result<Self> {
        let copy = SharedFile::frozen(code).map_err(|why| Error::failure("copy a module", why))?;
        Ok(Self {
            code: Code::Module(copy.path()),
            fingerprint: Fingerprint { named: hash, others: None },
            grants: Vec::new(),
            watched: WatchedFiles::new(Path::new("")).into(),
            _copy: Some(copy),
        })
    }

    /// Whether the file is a library with a game in it, and whether it has bots too.
    pub(crate) fn contents(path: &Path) -> (bool, bool) {
        let bytes = files::read(path, LARGEST_LIBRARY_MIB).unwrap_or_default();
        let binary = Binary::read(&bytes, Target::HERE).unwrap_or_default();
        (binary.game_symbol().is_ok(), binary.plugin_symbol().is_ok())
    }
}

/// Whether the loader, which looks in the program first, would take one of its names for ours.
/// Not so if that name is an allocator: the C library would go on with another, and free its blocks.
fn shadows_ours(binaries: &[Binary]) -> bool {
    let mut exports = binaries.iter().flat_map(|binary| &binary.exports);
    let has_malloc = exports.clone().any(|name| name == "malloc");
    !has_malloc && exports.any(|name| !name.starts_with('_') && comes_from_here(name))
}
