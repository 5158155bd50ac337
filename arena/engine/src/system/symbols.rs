//! Whose definition a library gets when it uses a name that it defines itself.
//!
//! glibc looks in the program and its libraries first. On macOS a library always gets its own.

#[cfg(target_env = "gnu")]
use nix::libc;

/// The flag of `dlopen` that puts a library's own symbols first.
#[cfg(target_env = "gnu")]
pub(crate) const OWN_FIRST: std::ffi::c_int = libc::RTLD_DEEPBIND;
#[cfg(not(target_env = "gnu"))]
pub(crate) const OWN_FIRST: std::ffi::c_int = 0;

/// Whether, without that flag, it would get `name` from this program. Then so it would in a worker.
#[cfg(target_env = "gnu")]
#[expect(unsafe_code, reason = "it asks the loader")]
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
