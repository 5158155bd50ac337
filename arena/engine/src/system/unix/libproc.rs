//! What processes are using, as macOS's `libproc` tells it. See `sys/proc_info.h` and `sys/resource.h`.

#![expect(unsafe_code, reason = "it calls the system")]

use std::sync::LazyLock;
use std::time::Duration;

use nix::libc::{self, c_int};
use nix::unistd::Pid;

use crate::system::usage::{Activity, Footprint};

/// The bytes of memory that can be had. macOS keeps little free, and gives up the rest on demand, so it
/// has no such figure.
pub fn free_memory() -> Option<u64> {
    None
}

pub(super) fn processes_with_parents() -> impl Iterator<Item = (Pid, Pid)> {
    // Ids have at most five digits.
    let mut ids = vec![0 as c_int; 100_000];
    // SAFETY: the size is that of the buffer, in bytes.
    let count =
        unsafe { libc::proc_listallpids(ids.as_mut_ptr().cast(), size_of_val(&*ids) as c_int) };
    ids.truncate(count.max(0) as usize);
    let parent = |pid| Some(Pid::from_raw(family(pid)?.pbi_ppid.cast_signed()));
    ids.into_iter().map(Pid::from_raw).filter_map(move |pid| Some((pid, parent(pid)?)))
}

/// Of all its threads.
pub(super) fn cpu_time(pid: Pid) -> Option<Duration> {
    /// The nanoseconds of a tick, as a fraction. It is 1 only on Intel's processors.
    static TICK: LazyLock<[u32; 2]> = LazyLock::new(|| {
        unsafe extern "C" {
            fn mach_timebase_info(fraction: *mut [u32; 2]) -> c_int;
        }
        let (mut fraction, mut is_translated, mut size) = ([1, 1], 0 as c_int, size_of::<c_int>());
        // SAFETY: the first record is a numerator and a denominator of 32 bits, and the second has its size.
        unsafe {
            mach_timebase_info(&raw mut fraction);
            let (name, value) =
                (c"sysctl.proc_translated".as_ptr(), (&raw mut is_translated).cast());
            libc::sysctlbyname(name, value, &raw mut size, std::ptr::null_mut(), 0);
        }
        // Rosetta reports Intel's tick, although the kernel counts in that of Apple's processors.
        if is_translated == 1 { [125, 3] } else { fraction }
    });
    let ticks = task(pid).map(|it| it.pti_total_user + it.pti_total_system)?;
    Some(Duration::from_nanos(ticks) * TICK[0] / TICK[1])
}

pub(super) fn activity(pid: Pid) -> Activity {
    if family(pid).is_some_and(|it| it.pbi_status == libc::SSTOP) {
        return Activity::Stopped;
    }
    // The count includes the threads that wait for a processor.
    if task(pid).is_some_and(|it| it.pti_numrunning > 0) {
        Activity::Busy
    } else {
        Activity::Asleep
    }
}

/// Memory is the greatest footprint that each has had, as Activity Monitor counts it.
pub(super) fn footprint(pids: impl Iterator<Item = Pid>) -> Footprint {
    let (mut memory, mut threads) = (0, 0);
    for pid in pids {
        // SAFETY: zeros are a valid record, and it has the version that is asked for. A failure leaves it so.
        memory += unsafe {
            let mut usage: libc::rusage_info_v4 = std::mem::zeroed();
            libc::proc_pid_rusage(pid.as_raw(), libc::RUSAGE_INFO_V4, (&raw mut usage).cast());
            usage.ri_lifetime_max_phys_footprint
        };
        threads += task(pid).map_or(0, |it| it.pti_threadnum.max(0) as u64);
    }
    Footprint { memory, mapped: 0, threads: Some(threads) }
}

fn family(pid: Pid) -> Option<libc::proc_bsdinfo> {
    // SAFETY: that is the record of this flavour.
    unsafe { record(pid, libc::PROC_PIDTBSDINFO) }
}

fn task(pid: Pid) -> Option<libc::proc_taskinfo> {
    // SAFETY: that is the record of this flavour.
    unsafe { record(pid, libc::PROC_PIDTASKINFO) }
}

/// # Safety
/// `T` must be the record of `flavour`.
unsafe fn record<T>(pid: Pid, flavour: c_int) -> Option<T> {
    let (mut record, size) = (std::mem::MaybeUninit::<T>::zeroed(), size_of::<T>() as c_int);
    // SAFETY: the size is that of the record, and the call returns how much of it it has filled.
    unsafe {
        let filled = libc::proc_pidinfo(pid.as_raw(), flavour, 0, record.as_mut_ptr().cast(), size);
        (filled == size).then(|| record.assume_init())
    }
}
