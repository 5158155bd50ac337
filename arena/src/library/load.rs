//! Loads a library into this process.

#![expect(unsafe_code, reason = "this is where foreign code is loaded")]

use std::cell::RefCell;
use std::error::Error;
use std::mem::ManuallyDrop;
use std::path::Path;

use abi_stable::library::AbiHeaderRef;
use arena_abi::c;
use arena_sdk::host::Plugin;
use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};

use super::{Code, shipped};

impl Code {
    /// Runs the library's code, so for a file only a worker may call this.
    pub(crate) fn load(&self) -> Result<Plugin, String> {
        thread_local! {
        // Checking a layout takes longer than a short match.
        static LOADED: RefCell<Vec<(Code, Plugin)>> = RefCell::default();
        }
        let find =
            |loaded: &Vec<(Self, Plugin)>| Some(loaded.iter().find(|(code, _)| code == self)?.1);
        if let Some(plugin) = LOADED.with_borrow(find) {
            return Ok(plugin);
        }
        let plugin = match self {
            Self::Shipped(index) => Plugin::open(shipped::PLUGINS[*index])?,
            Self::File { path, symbol } => open(path, symbol)?,
        };
        LOADED.with_borrow_mut(|loaded| loaded.push((self.clone(), plugin)));
        Ok(plugin)
    }
}

fn open(path: &Path, symbol: &str) -> Result<Plugin, String> {
    let explain = |error: libloading::Error| {
        let cause = error.source().map_or_else(|| error.to_string(), ToString::to_string);
        // The path is that of our copy, which would mean nothing to the user.
        format!("it cannot be loaded: {}", cause.replace(&format!("{}: ", path.display()), ""))
    };
    // SAFETY: a library may do anything as it loads, which is why this process is a disposable
    // worker. RTLD_NOW finds a missing symbol here instead of in the middle of a match.
    let library = unsafe { Library::open(Some(path), RTLD_NOW | RTLD_LOCAL) }.map_err(explain)?;
    let library = ManuallyDrop::new(library);
    if symbol == c::SYMBOL {
        // SAFETY: a symbol of this name is the entry point, and the library is never unloaded.
        return unsafe { Plugin::open_c(*library.get(symbol).map_err(explain)?) };
    }
    // SAFETY: a symbol of this name is a `LibHeader`, which starts with the `AbiHeader` that
    // `upgrade` checks. The library is never unloaded, so the reference lasts.
    let header = *unsafe { library.get::<AbiHeaderRef>(symbol) }.map_err(explain)?;
    Plugin::open(header.upgrade().map_err(|_| "it was built for a different plugin interface")?)
}
