//! Ties a keeper to the arena and a worker to its keeper, so that no process outlives the arena.

use std::io;
use std::path::PathBuf;

use nix::libc;
use nix::sys::prctl;
use nix::sys::signal::Signal;

/// It leads to this very program, even if its file has been replaced.
pub(crate) fn own_program() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// Has the kernel send SIGTERM when the thread that started this process ends.
pub(crate) fn become_keeper() -> io::Result<()> {
    prctl::set_pdeathsig(Signal::SIGTERM)?;
    prctl::set_name(c"bot-keeper")?;
    adopt_orphans()
}

pub(crate) fn mark_worker() -> io::Result<()> {
    prctl::set_pdeathsig(Signal::SIGKILL)?;
    // If the machine runs out of memory, the kernel is to take a worker and not the arena.
    std::fs::write("/proc/self/oom_score_adj", "1000").ok();
    Ok(prctl::set_name(c"arena-worker")?)
}

/// Makes every orphan below this process its child.
pub(crate) fn adopt_orphans() -> io::Result<()> {
    Ok(prctl::set_child_subreaper(true)?)
}

/// # Safety
/// Nothing may own any of them.
#[expect(unsafe_code, reason = "it closes descriptors by number")]
pub(crate) unsafe fn close_descriptors_from(first: libc::c_int) {
    // SAFETY: the caller's promise.
    unsafe { libc::syscall(libc::SYS_close_range, first, u32::MAX, 0) };
}
