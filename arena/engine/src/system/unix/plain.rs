//! Ties a keeper to the arena as far as POSIX can.

use std::io;
use std::path::PathBuf;

use nix::libc;

pub(crate) fn own_program() -> io::Result<PathBuf> {
    std::env::current_exe()
}

// POSIX cannot signal the death of a parent, nor hand a process its orphans.
pub(crate) fn become_keeper() -> io::Result<()> {
    Ok(())
}

pub(crate) fn mark_worker() -> io::Result<()> {
    Ok(())
}

pub(crate) fn adopt_orphans() -> io::Result<()> {
    Ok(())
}

/// Higher ones than these are left to close as a program starts.
///
/// # Safety
/// Nothing may own any of them.
#[expect(unsafe_code, reason = "it closes descriptors by number")]
pub(crate) unsafe fn close_descriptors_from(first: libc::c_int) {
    for descriptor in first..4096 {
        // SAFETY: the caller's promise.
        unsafe { libc::close(descriptor) };
    }
}
