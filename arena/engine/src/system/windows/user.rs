//! The user's name and quotas, and what this process has used.

use std::path::Path;
use std::ptr::null_mut;
use std::time::Duration;

use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::Storage::FileSystem::GetDiskFreeSpaceExW;
use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};
use windows_sys::Win32::System::Threading::{GetCurrentThread, GetThreadTimes};

use super::{check, wide};

pub(crate) fn user_name() -> String {
    std::env::var("USERNAME").unwrap_or_default()
}

pub(crate) fn allow_many_files() {}

pub(crate) fn most_descriptors() -> u64 {
    u64::MAX
}

pub(crate) fn most_tasks() -> u64 {
    u64::MAX
}

/// It grows at the system's ticks, which are 16 ms apart.
pub(crate) fn processor_time() -> Duration {
    let mut times = [FILETIME::default(); 4];
    let [created, ended, kernel, user] = times.each_mut();
    // SAFETY: the call only fills in the four records.
    unsafe { GetThreadTimes(GetCurrentThread(), created, ended, kernel, user) };
    let steps =
        |time: &FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    Duration::from_nanos(steps(kernel) + steps(user)) * 100
}

/// The bytes that this user may still write on the disk of `path`.
pub fn free_disk(path: &Path) -> Option<u64> {
    let absolute = std::path::absolute(path).ok()?;
    let (folder, mut free) = (wide(absolute.ancestors().find(|it| it.is_dir())?), 0);
    // SAFETY: the name ends with a zero, and the figures that are not wanted may be null.
    check(unsafe { GetDiskFreeSpaceExW(folder.as_ptr(), &raw mut free, null_mut(), null_mut()) })
        .ok()?;
    Some(free)
}

/// The bytes of memory that can be had without swapping.
pub fn free_memory() -> Option<u64> {
    let mut status =
        MEMORYSTATUSEX { dwLength: size_of::<MEMORYSTATUSEX>() as u32, ..Default::default() };
    // SAFETY: the call only fills in the record, which tells its size.
    check(unsafe { GlobalMemoryStatusEx(&raw mut status) }).ok()?;
    Some(status.ullAvailPhys)
}
