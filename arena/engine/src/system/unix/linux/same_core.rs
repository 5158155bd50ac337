//! Keeps quick round trips to another process on one core.
//!
//! Left alone, the kernel wakes each of two processes that take turns on an idle core. On a virtual
//! machine that can triple the cost of a round trip. Any failure here only loses that gain.

use std::cell::Cell;
use std::fs;
use std::time::{Duration, Instant};

use nix::sched::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
use nix::unistd::Pid;

const THIS_THREAD: Pid = Pid::from_raw(0);

/// A partner is held after so many calls in a row that were each quicker than `SLOW`.
const QUICK_CALLS: u32 = 8;
const SLOW: Duration = Duration::from_millis(3);

/// A thread is let go this often, so that the kernel can move it off a crowded core.
const LONGEST_HOLD: Duration = Duration::from_millis(50);

thread_local! {
    /// Where this thread may run when it is not held.
    static USUAL: Option<CpuSet> = sched_getaffinity(THIS_THREAD).ok();
    /// The core on which it is held, and since when.
    static HELD: Cell<Option<(usize, Instant)>> = const { Cell::new(None) };
}

/// For the calls to one partner.
pub(crate) struct SameCore {
    partner: Pid,
    quick_calls: u32,
    was_ever_slow: bool,
    /// Where the partner is held.
    core: Option<usize>,
}

impl SameCore {
    pub(crate) fn with(partner: u32) -> Self {
        let partner = Pid::from_raw(partner.cast_signed());
        Self { partner, quick_calls: 0, was_ever_slow: false, core: None }
    }

    /// For a template or its fork, which may be held already. It stays so from its first call if
    /// `is_quick`, and is otherwise let go.
    pub(crate) fn resume(partner: u32, is_quick: bool) -> Self {
        const SOMEWHERE: usize = usize::MAX;
        let resumed = Self::with(partner);
        if is_quick {
            return Self { quick_calls: QUICK_CALLS, core: Some(SOMEWHERE), ..resumed };
        }
        release(resumed.partner);
        resumed
    }

    pub(crate) fn was_always_quick(&self) -> bool {
        !self.was_ever_slow
    }

    /// Before a call. Returns whether both are on one core. If this thread `may_be_held`, it then stays there until
    /// [`SameCore::release_thread`]. Otherwise the partner follows it, which serves if it does not sleep in the call.
    pub(crate) fn begin_call(&mut self, now: Instant, may_be_held: bool) -> bool {
        if self.quick_calls < QUICK_CALLS || USUAL.with(Option::is_none) {
            return false;
        }
        let core = match HELD.get() {
            Some((_, since)) if now - since > LONGEST_HOLD => {
                Self::release_thread();
                return false;
            }
            Some((core, _)) => core,
            None => {
                let Ok(core) = sched_getcpu() else { return false };
                if may_be_held {
                    hold(THIS_THREAD, core);
                    HELD.set(Some((core, now)));
                }
                core
            }
        };
        if self.core.replace(core) != Some(core) {
            hold(self.partner, core);
        }
        true
    }

    /// Notes that a call has taken `time`, or that much so far. A slow partner gets all cores back.
    pub(crate) fn note(&mut self, time: Duration) {
        self.quick_calls = if time < SLOW { self.quick_calls.saturating_add(1) } else { 0 };
        self.was_ever_slow |= time >= SLOW;
        if self.quick_calls == 0 && self.core.take().is_some() {
            // The threads that it has started meanwhile are held too.
            let threads = fs::read_dir(format!("/proc/{}/task", self.partner));
            let threads = threads.into_iter().flatten().flatten();
            let ids = threads.filter_map(|thread| thread.file_name().to_str()?.parse().ok());
            ids.map(Pid::from_raw).for_each(release);
        }
    }

    /// To be called before this thread does other work, or starts a thread or process.
    pub(crate) fn release_thread() {
        if HELD.take().is_some() {
            release(THIS_THREAD);
        }
    }
}

fn hold(thread: Pid, core: usize) {
    let mut only = CpuSet::new();
    only.set(core).and_then(|()| sched_setaffinity(thread, &only)).ok();
}

fn release(thread: Pid) {
    USUAL.with(|usual| usual.iter().for_each(|usual| _ = sched_setaffinity(thread, usual)));
}
