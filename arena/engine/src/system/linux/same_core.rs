//! Keeps a round trip to another process on one core.

use nix::sched::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
use nix::unistd::Pid;

/// Left alone, the kernel wakes each of two processes that take turns on an idle core. On a virtual
/// machine that can triple the cost of a round trip. Any failure here only loses that gain.
#[derive(Default)]
pub(crate) struct SameCore {
    /// Where this thread may run at other times.
    usual: Option<CpuSet>,
    /// Where the partner is held.
    core: Option<usize>,
}

const THIS_THREAD: Pid = Pid::from_raw(0);

impl SameCore {
    /// Holds this thread where it is, and brings `partner` there.
    pub(crate) fn hold(&mut self, partner: u32) {
        self.usual = self.usual.or_else(|| sched_getaffinity(THIS_THREAD).ok());
        let mut only = CpuSet::new();
        let Ok(core) = sched_getcpu().and_then(|core| only.set(core).map(|()| core)) else {
            return;
        };
        if self.usual.is_some() {
            if self.core.replace(core) != Some(core) {
                sched_setaffinity(Pid::from_raw(partner.cast_signed()), &only).ok();
            }
            sched_setaffinity(THIS_THREAD, &only).ok();
        }
    }

    /// Frees this thread, so that bots and what they start never find it held.
    pub(crate) fn release(&self) {
        if let Some(usual) = &self.usual {
            sched_setaffinity(THIS_THREAD, usual).ok();
        }
    }
}
