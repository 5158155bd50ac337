//! Files in memory, which need no cleaning up.

use std::fs::{File, FileTimes};
use std::io::{self, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use nix::errno::Errno;
use nix::fcntl::{FcntlArg, SealFlag, fcntl};
use nix::libc;

/// A file of fixed size that this process and its children can open for as long as this lives.
pub(crate) struct SharedFile(File);

impl SharedFile {
    /// One that starts with `contents`.
    pub(crate) fn writable(contents: &[u8]) -> io::Result<Self> {
        let flags = libc::MFD_CLOEXEC | libc::MFD_ALLOW_SEALING;
        #[expect(unsafe_code, reason = "glibc has no function for this before 2.27")]
        // SAFETY: the name ends with a zero, and the call returns a new descriptor.
        let mut file = unsafe {
            let made = libc::syscall(libc::SYS_memfd_create, c"arena".as_ptr(), flags);
            File::from_raw_fd(Errno::result(made)? as _)
        };
        file.write_all(contents)?;
        fcntl(&file, FcntlArg::F_ADD_SEALS(SealFlag::F_SEAL_SHRINK | SealFlag::F_SEAL_GROW))?;
        Ok(Self(file))
    }

    /// One that holds `contents` and can never change.
    pub(crate) fn frozen(contents: &[u8]) -> io::Result<Self> {
        let Self(file) = Self::writable(contents)?;
        fcntl(&file, FcntlArg::F_ADD_SEALS(SealFlag::F_SEAL_WRITE | SealFlag::F_SEAL_SEAL))?;
        Ok(Self(file))
    }

    /// Gives another process's file a path here, which holds after this one has been confined.
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        File::open(path).map(Self)
    }

    pub(super) fn reset_times(&self) -> io::Result<()> {
        self.0.set_times(FileTimes::new().set_accessed(UNIX_EPOCH).set_modified(UNIX_EPOCH))
    }

    pub(crate) fn path(&self) -> PathBuf {
        format!("/proc/{}/fd/{}", std::process::id(), self.0.as_raw_fd()).into()
    }
}
