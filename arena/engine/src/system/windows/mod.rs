//! The back end for Windows. The contract of each item is with its twin in `unix`.
//!
//! A job object takes the keeper's place: it holds a worker and all that the worker starts, and ends them
//! when the arena does.

#![expect(unsafe_code, reason = "it calls the system")]

pub(crate) mod chance;
mod job;
pub(crate) mod keeper;
pub(crate) mod library;
pub(super) mod pipes;
pub(super) mod process_tree;
pub(crate) mod shell;
pub(super) mod user;

use std::ffi::OsStr;
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{FromRawHandle, OwnedHandle};

pub use user::free_memory;
use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE};

pub(super) use super::stand_ins as extras;

/// For a call that returns 0 when it fails.
fn check(outcome: i32) -> io::Result<()> {
    if outcome == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
/// `handle` must be what a call has just made, or its sign of failure.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the caller's promise.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

/// In UTF-16, with a zero at its end.
fn wide(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}
