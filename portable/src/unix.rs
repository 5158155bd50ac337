//! The back end for Linux and macOS.

use std::fs::{self, DirBuilder, File, FileTimes, Metadata, Permissions, TryLockError};
use std::io;
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, PermissionsExt, fchown};
use std::path::Path;
use std::time::{Duration, SystemTime};

use nix::libc::{EMFILE, ENFILE};
use nix::unistd::{AccessFlags, access, gethostname};

use crate::FileId;

fn id(file: Metadata) -> FileId {
    FileId { disk: file.dev(), number: file.ino() }
}

pub(crate) fn id_of(file: &File) -> io::Result<FileId> {
    file.metadata().map(id)
}

pub(crate) fn id_at(path: &Path) -> io::Result<FileId> {
    path.metadata().map(id)
}

/// When the file was last written or put in place. Unlike the time of writing, no copy keeps it.
pub fn changed_at(path: &Path) -> io::Result<SystemTime> {
    let file = path.metadata()?;
    Ok(SystemTime::UNIX_EPOCH + Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32))
}

/// Fills `bytes` from `offset` on. It may move the file's cursor.
pub fn read_exact_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(bytes, offset)
}

/// Writes `bytes` from `offset` on. It may move the file's cursor.
pub fn write_all_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    file.write_all_at(bytes, offset)
}

/// Takes a lock that lasts until `file` is closed. It keeps out other locks, and no reader or writer.
pub fn try_lock(file: &File) -> Result<(), TryLockError> {
    file.try_lock()
}

/// Whether somebody holds [`try_lock`]'s lock. Asking holds it shared for an instant.
pub(crate) fn is_locked(file: &File) -> bool {
    let is_locked = matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
    // Closing would not release it, if another thread has just forked.
    file.unlock().ok();
    is_locked
}

/// Whether a file cannot be opened or replaced only because somebody else has it open.
pub(crate) fn is_held_open(_: &io::Error) -> bool {
    false
}

/// Gives a file the name `to`, in place of any other that has it.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

/// Makes the names in `folder` survive a power cut.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    File::open(folder)?.sync_all()
}

/// Sets the times of a file or folder.
pub fn set_times(path: &Path, times: FileTimes) -> io::Result<()> {
    File::open(path)?.set_times(times)
}

/// Makes `link` lead to `target`.
pub fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// Whether it is a program that this user can start.
pub fn is_runnable(path: &Path) -> bool {
    path.is_file() && access(path, AccessFlags::X_OK).is_ok()
}

/// Whether its owner may run it.
pub fn is_marked_runnable(file: &Metadata) -> bool {
    file.permissions().mode() & 0o100 != 0
}

/// Gives a file the usual rights of a program, or those of data. A folder needs the first.
pub fn mark_runnable(path: &Path, is_runnable: bool) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(if is_runnable { 0o755 } else { 0o644 }))
}

/// Creates a folder that other users cannot enter.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().mode(0o700).create(path)
}

/// Gives `new` the group and the owner of `old`, as far as this user may.
pub fn take_over_owner(new: &File, old: &Metadata) {
    fchown(new, None, Some(old.gid())).and_then(|()| fchown(new, Some(old.uid()), None)).ok();
}

/// Whether this process cannot open `N` files more.
pub fn is_out_of_descriptors<const N: usize>() -> bool {
    let trials = [(); N].map(|()| File::open("/dev/null"));
    let mut errors = trials.iter().filter_map(|trial| trial.as_ref().err()?.raw_os_error());
    errors.any(|error| matches!(error, EMFILE | ENFILE))
}

/// What this machine is called.
pub(crate) fn machine_name() -> String {
    gethostname().unwrap_or_default().to_string_lossy().into_owned()
}
