//! The generators of the C library, from which a bot may draw in place of its own.

#![expect(unsafe_code, reason = "it calls the C library")]

use std::sync::LazyLock;
use std::time::SystemTime;

use nix::libc::{RTLD_NEXT, c_int, c_long, c_uint, dlsym};

// SAFETY: these are POSIX's signatures, and none takes a pointer. A worker calls them from its one thread.
unsafe extern "C" {
    safe fn rand() -> c_int;
    safe fn lrand48() -> c_long;
}

/// Defines functions that the loader gives a bot in place of the C library's. They ignore the time of day,
/// which would be one seed for all the matches and bots of a second, so that the match's own seed holds.
macro_rules! seed_unless_now {
    ($($name:ident for $hidden:ident: $seed:ty),*) => {$(
        /// A template looks it up, since that would cost each fork a quarter of its page faults.
        static $hidden: LazyLock<extern "C" fn($seed)> = LazyLock::new(|| {
            let name = concat!(stringify!($name), "\0").as_ptr().cast();
            // SAFETY: the name ends with a zero, and every C library has that function.
            unsafe { std::mem::transmute::<*mut _, extern "C" fn($seed)>(dlsym(RTLD_NEXT, name)) }
        });

        // SAFETY: it has the signature of the function that it hides, and calls that one.
        #[unsafe(no_mangle)]
        extern "C" fn $name(seed: $seed) {
            let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
            if (now as u32).wrapping_sub(seed as u32) > 1 {
                $hidden(seed)
            }
        }
    )*};
}

seed_unless_now!(srand for SRAND: c_uint, srandom for SRANDOM: c_uint, srand48 for SRAND48: c_long);

pub(crate) fn seed(seed: u64) {
    SRAND(seed as c_uint >> 2);
    // On Linux, `random` and `rand` are one generator.
    if !cfg!(target_os = "linux") {
        SRANDOM(seed as c_uint >> 2);
    }
    SRAND48((seed >> 34) as c_long);
}

/// Whether they have been drawn from or seeded anew since they got this seed. They then have it again.
pub(crate) fn has_moved(since: u64) -> bool {
    let peek = || ((rand(), lrand48()), seed(since)).0;
    peek() != peek()
}
