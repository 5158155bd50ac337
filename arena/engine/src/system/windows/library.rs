//! Loads a library. On Windows it always gets its own definition of a name.

use std::path::Path;

use libloading::os::windows::{LOAD_WITH_ALTERED_SEARCH_PATH, Library};

/// The libraries that it needs are looked for beside it first.
///
/// # Safety
/// A library may do anything as it loads.
pub(crate) unsafe fn open(path: &Path, _: bool) -> Result<libloading::Library, libloading::Error> {
    // SAFETY: the caller's promise.
    unsafe { Library::load_with_flags(path, LOAD_WITH_ALTERED_SEARCH_PATH) }.map(Into::into)
}

pub(crate) fn comes_from_here(_: &str) -> bool {
    false
}
