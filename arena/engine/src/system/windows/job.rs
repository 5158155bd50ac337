//! A job object: processes that are counted together, and that end when its last handle is closed.

use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::process::Child;
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_ACTIVE_PROCESS,
    JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation, JobObjectBasicProcessIdList,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};

use super::{check, owned};

const MOST_PROCESSES: usize = 512;

pub(super) struct Job(OwnedHandle);

/// A `JOBOBJECT_BASIC_PROCESS_ID_LIST` with room for all.
#[repr(C)]
struct Members {
    assigned: u32,
    listed: u32,
    ids: [usize; MOST_PROCESSES],
}

impl Job {
    /// One that holds `child`, and all that the child starts from now on.
    pub(super) fn around(child: &Child) -> io::Result<Self> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.ActiveProcessLimit = MOST_PROCESSES as u32;
        // A crash would otherwise open a window and wait for a click.
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
            | JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | JOB_OBJECT_LIMIT_ACTIVE_PROCESS;
        let (record, size) = ((&raw const limits).cast(), size_of_val(&limits) as u32);
        // SAFETY: both handles are open, and the record has the kind and the size that are given.
        unsafe {
            let job = owned(CreateJobObjectW(null(), null()))?;
            let (handle, kind) = (job.as_raw_handle(), JobObjectExtendedLimitInformation);
            check(SetInformationJobObject(handle, kind, record, size))?;
            check(AssignProcessToJobObject(handle, child.as_raw_handle()))?;
            Ok(Self(job))
        }
    }

    /// Begins to end its processes, with this status.
    pub(super) fn end(&self, status: u32) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), status) };
    }

    /// The ids of its processes that have not ended.
    pub(super) fn members(&self) -> Vec<u32> {
        members(self.0.as_raw_handle())
    }

    /// The same for the job that holds this process.
    pub(super) fn members_of_own() -> Vec<u32> {
        members(null_mut())
    }

    /// Of all its processes, also those that have ended.
    pub(super) fn cpu_time(&self) -> Duration {
        let mut used = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: that is the record of this kind.
        unsafe { query(self.0.as_raw_handle(), JobObjectBasicAccountingInformation, &mut used) };
        Duration::from_nanos((used.TotalUserTime + used.TotalKernelTime).max(0) as u64) * 100
    }
}

fn members(job: HANDLE) -> Vec<u32> {
    let mut members = Members { assigned: 0, listed: 0, ids: [0; _] };
    // SAFETY: that is the record of this kind.
    unsafe { query(job, JobObjectBasicProcessIdList, &mut members) };
    members.ids.iter().take(members.listed as usize).map(|&id| id as u32).collect()
}

/// A failure leaves the record as it was.
///
/// # Safety
/// `T` must be the record of `kind`.
unsafe fn query<T>(job: HANDLE, kind: JOBOBJECTINFOCLASS, record: &mut T) {
    let (record, size) = (std::ptr::from_mut(record).cast(), size_of::<T>() as u32);
    // SAFETY: the caller's promise.
    unsafe { QueryInformationJobObject(job, kind, record, size, null_mut()) };
}
