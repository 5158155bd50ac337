//! A page of shared memory in which a worker may leave a short reply, in place of writing it down its pipe.
//!
//! The supervisor sends its request and yields the core that both are held on. When it runs again the reply is
//! there. So it neither sleeps nor has to be woken, which are most of what a round trip costs.
//!
//! The page is: whether it is open, the length of the reply, whether the worker uses it, and the reply. `arena_bot.py` writes it too.

#![expect(unsafe_code, reason = "memory shared between processes")]

use std::fs::File;
use std::io;
use std::os::fd::IntoRawFd;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use memmap2::MmapRaw;
use nix::fcntl::{FcntlArg, FdFlag, fcntl};
use nix::unistd::{SysconfVar, sysconf};

use super::shared_file::SharedFile;

#[repr(C)]
struct Page {
    is_open: AtomicU8,
    length: AtomicU8,
    is_used: AtomicU8,
    bytes: [AtomicU8; u8::MAX as usize],
}

pub(crate) struct Mailbox {
    map: MmapRaw,
    /// In the process that has created it.
    file: Option<SharedFile>,
}

/// For the supervisor.
impl Mailbox {
    /// `None` on a system that has none.
    pub(crate) fn create() -> io::Result<Option<Self>> {
        // A worker could write all of the page, so all of it must be wiped.
        let size = sysconf(SysconfVar::PAGE_SIZE)?.ok_or(io::ErrorKind::Unsupported)?;
        let file = SharedFile::writable(&vec![0; size as usize])?;
        Ok(Some(Self { map: map(&file.path())?, file: Some(file) }))
    }

    /// By which a worker can [open](Self::open) it.
    pub(crate) fn path(&self) -> Option<PathBuf> {
        self.file.as_ref().map(SharedFile::path)
    }

    /// Whether the worker has taken it up. A program that is not on our helper never does.
    pub(crate) fn is_used(&self) -> bool {
        self.page().is_used.load(Relaxed) != 0
    }

    /// Says whether the reply to the next request is wanted here.
    pub(crate) fn set_open(&self, is_open: bool) {
        self.page().is_open.store(is_open.into(), Relaxed);
    }

    /// Lets the worker run until it has replied, unless it has already, and closes the mailbox. A worker that was
    /// interrupted as it posted may still do so afterwards.
    pub(crate) fn await_reply(&self) {
        // A yield with nobody to wait for would hand a whole time slice to some other program.
        if self.page().is_open.load(Relaxed) != 0 && !self.has_reply() {
            std::thread::yield_now();
        }
        self.set_open(false);
    }

    pub(crate) fn has_reply(&self) -> bool {
        self.page().length.load(Acquire) != 0
    }

    /// Removes the reply. It has no bytes if there is none.
    pub(crate) fn take(&self) -> impl ExactSizeIterator<Item = u8> {
        let Page { length, bytes, .. } = self.page();
        let length = if self.has_reply() { length.swap(0, Acquire) } else { 0 };
        bytes[..length.into()].iter().map(|byte| byte.load(Relaxed))
    }

    /// Leaves nothing in it for the next fork to read, not even the time of a write. No worker may be running.
    pub(crate) fn wipe(&self) -> io::Result<()> {
        // SAFETY: these are the mapping's own bytes, and no reference to them is held.
        unsafe { self.map.as_mut_ptr().write_bytes(0, self.map.len()) };
        self.file.iter().try_for_each(SharedFile::reset_times)
    }

    fn page(&self) -> &Page {
        // SAFETY: the mapping has at least that size, and lives as long as `self`; a `SharedFile` keeps its
        // size. Any bytes are valid atomics.
        unsafe { &*self.map.as_ptr().cast() }
    }
}

/// For the worker.
impl Mailbox {
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        let mailbox = Self { map: map(path)?, file: None };
        mailbox.page().is_used.store(1, Relaxed);
        Ok(mailbox)
    }

    /// Opens it for the program that this process is to become, and returns its descriptor there.
    pub(crate) fn bequeath(path: &Path) -> io::Result<i32> {
        let file = File::options().read(true).write(true).open(path)?;
        fcntl(&file, FcntlArg::F_SETFD(FdFlag::empty()))?;
        Ok(file.into_raw_fd())
    }

    /// Returns false if `reply` must go down the pipe.
    pub(crate) fn post(&self, reply: &[u8]) -> bool {
        let Page { is_open, length, bytes, .. } = self.page();
        let count = u8::try_from(reply.len()).ok().filter(|_| is_open.load(Relaxed) != 0);
        let Some(count) = count else {
            self.set_open(false);
            return false;
        };
        bytes.iter().zip(reply).for_each(|(place, &byte)| place.store(byte, Relaxed));
        length.store(count, Release);
        true
    }
}

fn map(path: &Path) -> io::Result<MmapRaw> {
    let map = MmapRaw::map_raw(&File::options().read(true).write(true).open(path)?)?;
    if map.len() < size_of::<Page>() {
        return Err(io::Error::other("this is not a mailbox"));
    }
    Ok(map)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_reply_arrives_once_and_only_while_the_mailbox_is_open() {
        let ours = Mailbox::create().unwrap().unwrap();
        let theirs = Mailbox::open(&ours.path().unwrap()).unwrap();
        assert!(!theirs.post(b"early"));
        ours.set_open(true);
        assert!(theirs.post(b"call"));
        assert_eq!([ours.take(), ours.take()].map(Vec::from_iter), [&b"call"[..], b""]);
        // What follows a long one must not overtake it.
        assert!(!theirs.post(&[1; 256]) && !theirs.post(b"short"));
    }
}
