//! The memory of a C bot's players. It is never handed to another bot, so a pointer that is kept
//! after its match can harm only its owner. In the first matches, using one crashes at once.

use std::ptr::{self, NonNull};
use std::sync::{Mutex, PoisonError};

use libc::{MAP_ANON, MAP_FAILED, MAP_FIXED, MAP_PRIVATE, PROT_NONE, PROT_READ, PROT_WRITE};

/// So many of a bot's first players leave their pages unreadable for good. Doing so for all would
/// cost more than a short match.
const RETIRED_PLAYERS: usize = 32;

/// A multiple of every system's page size. So much after the pages is unreadable too.
const GUARD: usize = 64 << 10;

/// Up to this size, writing zeros is faster than having the system replace the pages.
const LARGEST_CLEARED: usize = 64 << 10;

/// One bot's pages that no player has.
#[derive(Default)]
pub(super) struct PagePool(Mutex<Spare>);

#[derive(Default)]
struct Spare {
    retired: usize,
    /// Zeroed, and all of one length.
    starts: Vec<NonNull<u8>>,
}

/// Zeroed memory, aligned for any type.
pub(super) struct Pages {
    pub(super) start: NonNull<u8>,
    length: usize,
    pool: &'static PagePool,
}

impl PagePool {
    /// `length` must be the same each time. `None` if there is no room.
    pub(super) fn take(&'static self, length: usize) -> Option<Pages> {
        let spare = self.0.lock().unwrap_or_else(PoisonError::into_inner).starts.pop();
        // SAFETY: the first mapping is new, and the second lies within it.
        let start = spare.or_else(|| unsafe {
            let start = map(ptr::null_mut(), length.checked_add(2 * GUARD)?, PROT_NONE)?;
            map(start.as_ptr(), length, PROT_READ | PROT_WRITE)
        })?;
        Some(Pages { start, length, pool: self })
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        let (start, mut spare) =
            (self.start.as_ptr(), self.pool.0.lock().unwrap_or_else(PoisonError::into_inner));
        // SAFETY: these pages are ours, and their player has finished.
        unsafe {
            if spare.retired < RETIRED_PLAYERS {
                spare.retired += 1;
                map(start, self.length, PROT_NONE);
            } else if self.length <= LARGEST_CLEARED {
                start.write_bytes(0, self.length);
                spare.starts.push(self.start);
            } else {
                spare.starts.extend(map(start, self.length, PROT_READ | PROT_WRITE));
            }
        }
    }
}

/// Maps zeroed pages, anywhere if `at` is null.
///
/// # Safety
/// Otherwise what is mapped there must be the caller's to replace.
unsafe fn map(at: *mut u8, length: usize, access: libc::c_int) -> Option<NonNull<u8>> {
    let flags = MAP_PRIVATE | MAP_ANON | if at.is_null() { 0 } else { MAP_FIXED };
    // SAFETY: the caller's promise.
    let start = unsafe { libc::mmap(at.cast(), length, access, flags, -1, 0) };
    NonNull::new(start.cast()).filter(|_| start != MAP_FAILED)
}
