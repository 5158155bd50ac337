//! Loads a library or a module into this process.

#![expect(unsafe_code, reason = "this is where foreign code is loaded")]

use std::error::Error;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::time::Duration;

use abi_stable::library::AbiHeaderRef;
use arena_abi::c;
use arena_sdk::host::{GameLibrary, Plugin};
use arena_wasm::Module;
use serde::{Deserialize, Serialize};

use super::shipped;
use crate::limits::Limits;
use crate::system::library;

/// Where a worker finds a library.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Code {
    /// A position in the list of shipped plugins, or in that of shipped games.
    Shipped(usize),
    File {
        path: PathBuf,
        /// Whether the path is that of a `SharedFile`, and not of the user's own.
        is_copy: bool,
        /// The name of its header or C entry point.
        symbol: String,
        /// Whether it means its own by a name that this program has too, such as glibc's `step`.
        shadows_ours: bool,
        /// Whether it is in C or C++, and runs code of its author's as it loads.
        has_constructors: bool,
    },
    /// The path of a frozen `SharedFile` that holds a compiled WebAssembly module.
    Module(PathBuf),
}

impl Code {
    pub(crate) fn all_shipped() -> impl Iterator<Item = Self> {
        (0..shipped::PLUGINS.len()).map(Self::Shipped)
    }
}

/// Code that has been loaded.
#[derive(Clone)]
pub(crate) enum Loaded {
    Library(Plugin),
    Module(Module),
}

impl Loaded {
    /// Its bots as unchecked JSON.
    pub(crate) fn manifest(&self, limits: Limits) -> Result<String, String> {
        match self {
            Self::Library(plugin) => plugin.manifest(),
            Self::Module(module) => {
                let manifest = module.manifest(limits.for_a_module(Duration::ZERO))?;
                serde_json::to_string(manifest).map_err(|why| why.to_string())
            }
        }
    }
}

/// Remembers what it has loaded, since checking a layout takes longer than a short match.
#[derive(Default)]
pub(crate) struct Loader(Vec<(Code, Loaded)>);

impl Loader {
    /// Runs the library's code, so for a file only a worker or a debugger's user may want this.
    pub(crate) fn load(&mut self, code: &Code) -> Result<Loaded, String> {
        if let Some((_, loaded)) = self.0.iter().find(|(known, _)| known == code) {
            return Ok(loaded.clone());
        }
        let loaded = open(code)?;
        self.0.push((code.clone(), loaded.clone()));
        Ok(loaded)
    }
}

fn open(code: &Code) -> Result<Loaded, String> {
    let plugin = match code {
        // SAFETY: the arena has compiled it, and nothing can change the file.
        Code::Module(path) => return unsafe { Module::load(path) }.map(Loaded::Module),
        Code::Shipped(index) => Plugin::open(shipped::PLUGINS[*index]),
        Code::File { path, symbol, shadows_ours, .. } if symbol == c::SYMBOL => {
            // SAFETY: a symbol of this name is the entry point, and the library is never unloaded.
            unsafe { Plugin::open_c(find(path, symbol, *shadows_ours)?) }
        }
        Code::File { path, symbol, shadows_ours, .. } => {
            // SAFETY: a symbol of this name is a `LibHeader`, which starts with the `AbiHeader` that
            // `upgrade` checks. The library is never unloaded, so the reference lasts.
            let header: AbiHeaderRef = unsafe { find(path, symbol, *shadows_ours) }?;
            Plugin::open(
                header
                    .upgrade()
                    .map_err(|_| "it was built for a different plugin interface; rebuild it")?,
            )
        }
    };
    plugin.map(Loaded::Library)
}

/// Runs the library's code, as [`Loader::load`] does.
pub(crate) fn load_game(code: &Code) -> Result<GameLibrary, String> {
    // SAFETY: a symbol of this name is a game's entry point, and the library is never unloaded.
    unsafe {
        GameLibrary::open(match code {
            Code::Shipped(index) => shipped::GAMES[*index].1,
            Code::File { path, symbol, shadows_ours, .. } => find(path, symbol, *shadows_ours)?,
            Code::Module(_) => return Err("a module cannot be a game".to_owned()),
        })
    }
}

/// Loads a library for good, and returns one of its symbols.
///
/// # Safety
/// The symbol must be a `T`.
unsafe fn find<T: Copy>(path: &Path, symbol: &str, shadows_ours: bool) -> Result<T, String> {
    let explain = |error: libloading::Error| {
        let cause = error.source().map_or_else(|| error.to_string(), ToString::to_string);
        // The path of our copy would mean nothing to the user.
        format!("it cannot be loaded: {}", cause.replace(&format!("{}: ", path.display()), ""))
    };
    // SAFETY: this process is a disposable worker.
    let library = ManuallyDrop::new(unsafe { library::open(path, shadows_ours) }.map_err(explain)?);
    // SAFETY: the caller's promise.
    unsafe { library.get::<T>(symbol) }.map(|found| *found).map_err(explain)
}
