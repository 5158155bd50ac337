//! Loads a library, and knows whose definition it gets when it uses a name that it defines itself.
//!
//! glibc looks in the program and its libraries first. On macOS a library always gets its own.

#![expect(unsafe_code, reason = "it asks the loader")]

use std::path::Path;

use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
#[cfg(target_env = "gnu")]
use nix::libc;

/// The flag of `dlopen` that puts a library's own symbols first.
#[cfg(target_env = "gnu")]
const OWN_FIRST: std::ffi::c_int = libc::RTLD_DEEPBIND;
#[cfg(not(target_env = "gnu"))]
const OWN_FIRST: std::ffi::c_int = 0;

/// A missing symbol is found here, and not in the middle of a match.
///
/// # Safety
/// A library may do anything as it loads.
pub(crate) unsafe fn open(
    path: &Path,
    own_first: bool,
) -> Result<libloading::Library, libloading::Error> {
    let binding = if own_first { OWN_FIRST } else { 0 };
    // SAFETY: the caller's promise.
    unsafe { Library::open(Some(path), RTLD_NOW | RTLD_LOCAL | binding) }.map(Into::into)
}

/// Whether, without `own_first`, it would get `name` from this program. Then so it would in a worker.
#[cfg(target_env = "gnu")]
pub(crate) fn comes_from_here(name: &str) -> bool {
    // `dlsym` hides what glibc has dropped, such as `step`, but the loader still binds a name with no
    // version to a symbol of the first version: that of x86-64, or that of AArch64.
    const FIRST_VERSIONS: [&std::ffi::CStr; 2] = [c"GLIBC_2.2.5", c"GLIBC_2.17"];
    let Ok(name) = std::ffi::CString::new(name) else { return false };
    // SAFETY: the texts end with a zero, and the addresses are not used.
    unsafe {
        let old =
            FIRST_VERSIONS.map(|it| libc::dlvsym(libc::RTLD_DEFAULT, name.as_ptr(), it.as_ptr()));
        !libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()).is_null()
            || old.iter().any(|it| !it.is_null())
    }
}

#[cfg(not(target_env = "gnu"))]
pub(crate) fn comes_from_here(_: &str) -> bool {
    false
}
