//! The back end for Windows. The contract of each function is in `unix.rs`.

#![expect(unsafe_code, reason = "it calls the system")]
#![expect(missing_docs, reason = "the other back end has them")]

use std::fs::{self, File, FileTimes, Metadata, TryLockError};
use std::io::{self, ErrorKind};
use std::os::windows::fs::{FileExt, OpenOptionsExt};
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_LOCK_VIOLATION, ERROR_SHARING_VIOLATION,
};
use windows_sys::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS, FILE_READ_ATTRIBUTES,
    FILE_WRITE_ATTRIBUTES, FileBasicInfo, GetFileInformationByHandle, GetFileInformationByHandleEx,
    LOCKFILE_EXCLUSIVE_LOCK, LOCKFILE_FAIL_IMMEDIATELY, LockFileEx, UnlockFile,
};
use windows_sys::Win32::System::IO::OVERLAPPED;

use crate::FileId;

/// A lock on Windows keeps readers and writers from the bytes that it covers. So ours covers one byte
/// far past the end of any file. This is the upper half of its offset.
const LOCKED_BYTE: u32 = 1 << 30;

fn check(outcome: i32) -> io::Result<()> {
    if outcome == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// It also opens a folder.
fn open_attributes(path: &Path, access: u32) -> io::Result<File> {
    File::options().access_mode(access).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path)
}

pub(crate) fn id_of(file: &File) -> io::Result<FileId> {
    let mut facts = BY_HANDLE_FILE_INFORMATION::default();
    // SAFETY: the handle is open, and the call only fills in the record.
    check(unsafe { GetFileInformationByHandle(file.as_raw_handle(), &raw mut facts) })?;
    let number = u64::from(facts.nFileIndexHigh) << 32 | u64::from(facts.nFileIndexLow);
    Ok(FileId { disk: facts.dwVolumeSerialNumber.into(), number })
}

pub(crate) fn id_at(path: &Path) -> io::Result<FileId> {
    id_of(&open_attributes(path, FILE_READ_ATTRIBUTES)?)
}

pub fn changed_at(path: &Path) -> io::Result<SystemTime> {
    /// From 1601 to 1970, in steps of 100 ns.
    const UNIX_EPOCH: u64 = 116_444_736_000_000_000;
    let (file, mut facts) =
        (open_attributes(path, FILE_READ_ATTRIBUTES)?, FILE_BASIC_INFO::default());
    let (record, size) = ((&raw mut facts).cast(), size_of::<FILE_BASIC_INFO>() as u32);
    // SAFETY: the handle is open, and the record has the kind and the size that are given.
    check(unsafe {
        GetFileInformationByHandleEx(file.as_raw_handle(), FileBasicInfo, record, size)
    })?;
    // FAT has no time of change.
    let steps = facts.ChangeTime.max(facts.LastWriteTime).max(0) as u64;
    Ok(SystemTime::UNIX_EPOCH + Duration::from_nanos(steps.saturating_sub(UNIX_EPOCH)) * 100)
}

pub fn read_exact_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    let mut done = 0;
    while done < bytes.len() {
        match file.seek_read(&mut bytes[done..], offset + done as u64)? {
            0 => return Err(ErrorKind::UnexpectedEof.into()),
            count => done += count,
        }
    }
    Ok(())
}

pub fn write_all_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    let mut done = 0;
    while done < bytes.len() {
        match file.seek_write(&bytes[done..], offset + done as u64)? {
            0 => return Err(ErrorKind::WriteZero.into()),
            count => done += count,
        }
    }
    Ok(())
}

fn lock(file: &File, kind: u32) -> Result<(), TryLockError> {
    let mut place = OVERLAPPED::default();
    place.Anonymous.Anonymous.OffsetHigh = LOCKED_BYTE;
    let flags = kind | LOCKFILE_FAIL_IMMEDIATELY;
    // SAFETY: the handle is open and not overlapped, so the call is done with the record as it returns.
    let locked = check(unsafe { LockFileEx(file.as_raw_handle(), flags, 0, 1, 0, &raw mut place) });
    locked.map_err(|error| match error.raw_os_error().map(i32::cast_unsigned) {
        Some(ERROR_LOCK_VIOLATION) => TryLockError::WouldBlock,
        _ => TryLockError::Error(error),
    })
}

pub fn try_lock(file: &File) -> Result<(), TryLockError> {
    lock(file, LOCKFILE_EXCLUSIVE_LOCK)
}

pub(crate) fn is_locked(file: &File) -> bool {
    let is_locked = matches!(lock(file, 0), Err(TryLockError::WouldBlock));
    // SAFETY: the handle is open, and the call takes no pointer.
    unsafe { UnlockFile(file.as_raw_handle(), 0, LOCKED_BYTE, 1, 0) };
    is_locked
}

pub(crate) fn is_held_open(error: &io::Error) -> bool {
    let code = error.raw_os_error().map(i32::cast_unsigned);
    matches!(code, Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION))
}

/// A virus scanner or a reader keeps a file from being replaced while it has that open.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    const PATIENCE: Duration = Duration::from_secs(2);
    let started = Instant::now();
    loop {
        match fs::rename(from, to) {
            Err(error) if is_held_open(&error) && started.elapsed() < PATIENCE => {}
            Err(error) if is_held_open(&error) => {
                return Err(io::Error::new(
                    error.kind(),
                    format!("{error}; is it open in another program?"),
                ));
            }
            outcome => return outcome,
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// NTFS keeps a journal of names.
pub fn sync_folder(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn set_times(path: &Path, times: FileTimes) -> io::Result<()> {
    open_attributes(path, FILE_WRITE_ATTRIBUTES)?.set_times(times)
}

pub fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    std::os::windows::fs::symlink_file(target, link)
}

pub fn is_runnable(path: &Path) -> bool {
    let is_among = |own: &std::ffi::OsStr| {
        ["exe", "com", "bat", "cmd"].iter().any(|known| own.eq_ignore_ascii_case(known))
    };
    path.extension().is_some_and(is_among) && path.is_file()
}

pub fn is_marked_runnable(_: &Metadata) -> bool {
    false
}

pub fn mark_runnable(_: &Path, _: bool) -> io::Result<()> {
    Ok(())
}

/// It has the rights of the folder that holds it, which in a user's profile keep others out.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir(path)
}

pub fn take_over_owner(_: &File, _: &Metadata) {}

/// A process may have 16 million handles.
pub fn is_out_of_descriptors<const N: usize>() -> bool {
    false
}

pub(crate) fn machine_name() -> String {
    std::env::var("COMPUTERNAME").unwrap_or_default()
}
