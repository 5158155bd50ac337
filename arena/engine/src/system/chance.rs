//! The generators of the C library, from which a bot may draw in place of its own.

#![expect(unsafe_code, reason = "it calls the C library")]

use nix::libc::{c_int, c_long, c_uint};

// SAFETY: these are POSIX's signatures, and none takes a pointer. A worker calls them from its one thread.
unsafe extern "C" {
    safe fn srand(seed: c_uint);
    safe fn srand48(seed: c_long);
    safe fn rand() -> c_int;
    safe fn lrand48() -> c_long;
    #[cfg(not(target_os = "linux"))]
    safe fn srandom(seed: c_uint);
}

pub(crate) fn seed(seed: u64) {
    srand(seed as c_uint);
    srand48((seed >> 32) as c_long);
    // On Linux, `random` and `rand` are one generator.
    #[cfg(not(target_os = "linux"))]
    srandom(seed as c_uint);
}

/// Whether they have been drawn from or seeded anew since they got this seed. They then have it again.
pub(crate) fn has_moved(since: u64) -> bool {
    let peek = || ((rand(), lrand48()), seed(since)).0;
    peek() != peek()
}
