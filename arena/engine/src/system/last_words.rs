//! What a worker calls as it ends. Each system's keeper calls it at a crash and on request too.

#![expect(unsafe_code, reason = "the C library's handlers of an exit")]

use std::ffi::c_int;
use std::sync::OnceLock;

use super::keeper;

static WORDS: OnceLock<fn()> = OnceLock::new();

/// Has this process call `words` when it is asked for them, crashes or exits. `words` must be fit for a
/// signal handler.
pub(crate) fn leave_last_words(words: fn()) {
    unsafe extern "C" {
        fn atexit(handler: extern "C" fn()) -> c_int;
    }
    WORDS.get_or_init(|| words);
    keeper::catch_endings();
    // SAFETY: the handler only reads a cell that is filled, and calls what is in it.
    unsafe { atexit(tell) };
}

/// Calls the last words, if any were left.
pub(super) extern "C" fn tell() {
    WORDS.get().inspect(|words| words());
}
