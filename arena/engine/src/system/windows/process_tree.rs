//! What the processes of a job are using.

use std::os::windows::io::AsRawHandle;
use std::sync::Arc;
use std::time::Duration;

use windows_sys::Wdk::System::SystemInformation::{
    NtQuerySystemInformation, SystemProcessInformation,
};
use windows_sys::Win32::Foundation::STATUS_INFO_LENGTH_MISMATCH;
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION};
use windows_sys::Win32::System::WindowsProgramming::{
    SYSTEM_PROCESS_INFORMATION, SYSTEM_THREAD_INFORMATION,
};

use super::job::Job;
use super::owned;
use crate::system::usage::{Activity, Footprint, Gauge};

/// A job lists its own processes, so nothing need be shared.
#[derive(Clone, Default)]
pub(crate) struct ProcessList(());

pub(crate) struct Family(pub(super) Arc<Job>);

pub(crate) struct ProcessTree {
    job: Arc<Job>,
    /// The processor time that the job had used when last asked, and whether that was more than before.
    used: Duration,
    has_computed: bool,
}

impl ProcessTree {
    pub(crate) fn new(_: &ProcessList, Family(job): &Family, _: u32) -> Self {
        Self { job: job.clone(), used: Duration::ZERO, has_computed: false }
    }

    /// There are no templates.
    pub(crate) fn without(self, _: u32) -> Self {
        self
    }
}

impl Gauge for ProcessTree {
    fn refresh(&mut self, _: Duration) {}

    fn take_cpu_time(&mut self) -> Duration {
        let before = std::mem::replace(&mut self.used, self.job.cpu_time());
        self.has_computed = self.used > before;
        self.used.saturating_sub(before)
    }

    /// Only a list of all the machine's threads tells their states. That takes milliseconds, so a job that has
    /// just computed is taken to be busy still.
    fn activity(&self) -> Activity {
        let is_busy = self.has_computed || has_runnable_thread(&self.job.members());
        if is_busy { Activity::Busy } else { Activity::Asleep }
    }

    /// Memory is the most that each has had resident.
    fn footprint(&mut self) -> Footprint {
        let peak = |id| {
            let mut counters = PROCESS_MEMORY_COUNTERS::default();
            let size = size_of_val(&counters) as u32;
            // SAFETY: the handle is new, and the call only fills in a record of this size.
            unsafe {
                let process = owned(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, id)).ok()?;
                K32GetProcessMemoryInfo(process.as_raw_handle(), &raw mut counters, size);
            }
            Some(counters.PeakWorkingSetSize as u64)
        };
        Footprint {
            memory: self.job.members().into_iter().filter_map(peak).sum(),
            mapped: 0,
            threads: None,
        }
    }
}

/// Whether a thread of these processes runs, or waits for a processor.
fn has_runnable_thread(ids: &[u32]) -> bool {
    /// Ready, Running, Standby, Transition and DeferredReady, of `KTHREAD_STATE`.
    const RUNNABLE: [u32; 5] = [1, 2, 3, 6, 7];
    let Some(list) = list_processes() else { return false };
    let mut next = list.as_ptr().cast::<SYSTEM_PROCESS_INFORMATION>();
    loop {
        // SAFETY: each record is followed by those of its threads, and tells where in the list the next is.
        // They need not be aligned.
        let process = unsafe {
            let (process, threads) =
                (next.read_unaligned(), next.add(1).cast::<SYSTEM_THREAD_INFORMATION>());
            let mut states = (0..process.NumberOfThreads as usize)
                .map(|index| threads.add(index).read_unaligned().ThreadState);
            if ids.contains(&(process.UniqueProcessId as u32))
                && states.any(|it| RUNNABLE.contains(&it))
            {
                return true;
            }
            next = next.byte_add(process.NextEntryOffset as usize);
            process
        };
        if process.NextEntryOffset == 0 {
            return false;
        }
    }
}

/// It is in words, since the system wants it aligned.
fn list_processes() -> Option<Vec<u64>> {
    let mut size = 1_u32 << 20;
    loop {
        let (mut list, mut needed) = (vec![0_u64; size as usize / 8 + 1], 0);
        let (kind, start) = (SystemProcessInformation, list.as_mut_ptr().cast());
        // SAFETY: the list has room for `size` bytes.
        match unsafe { NtQuerySystemInformation(kind, start, size, &raw mut needed) } {
            STATUS_INFO_LENGTH_MISMATCH => size = needed.max(size).checked_mul(2)?,
            status => return (status >= 0).then_some(list),
        }
    }
}
