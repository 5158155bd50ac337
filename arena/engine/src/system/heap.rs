//! The allocator's free memory.

/// Gives that back to the system. glibc keeps a heap for each of many threads, and would hold the peak of each.
pub(crate) fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "it calls the C library")]
    // SAFETY: it takes no pointer, and locks each heap that it looks at.
    unsafe {
        nix::libc::malloc_trim(0);
    }
}
