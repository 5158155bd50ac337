//! Two words of shared memory in which a worker shows what it is doing. Marking a call costs a
//! store, where reading a clock would cost more than a trivial bot's whole move.

#![expect(unsafe_code, reason = "memory shared between processes")]

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use memmap2::MmapRaw;

use crate::linux;

/// Whose code a worker runs, which decides the time limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    Host,
    StartUp,
    Move,
}

/// Differs from one call to the next, so an unchanged value means that one call is still running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Call(u64);

impl Call {
    const PHASE_BITS: u64 = 0b11;

    pub(super) fn phase(self) -> Phase {
        let mut phases = [Phase::StartUp, Phase::Move].into_iter();
        phases.find(|&phase| phase as u64 == self.0 & Self::PHASE_BITS).unwrap_or(Phase::Host)
    }
}

#[derive(Default)]
#[repr(C)]
pub(super) struct Beacon {
    call: AtomicU64,
    job: AtomicU64,
}

impl Beacon {
    /// Marks the start of a call. The supervisor does so only while the worker waits for it.
    #[inline]
    pub(super) fn begin(&self, phase: Phase) {
        let next = (self.call.load(Relaxed) | Call::PHASE_BITS).wrapping_add(1);
        self.call.store(next | phase as u64, Relaxed);
    }

    pub(super) fn call(&self) -> Call {
        Call(self.call.load(Relaxed))
    }

    pub(super) fn set_job(&self, index: usize) {
        self.job.store(index as u64, Relaxed);
    }

    /// The position in its batch of the match being played. A bot may have overwritten it.
    pub(super) fn job(&self) -> usize {
        self.job.load(Relaxed) as usize
    }
}

/// Where a process keeps its [`Beacon`].
pub(super) enum Marks {
    Shared(MmapRaw),
    /// A bot that is alone is told each call, so its supervisor need not take its word.
    Private(Beacon),
}

impl Marks {
    /// A new shared beacon, and the file through which a worker maps it.
    pub(super) fn create() -> io::Result<(Self, File)> {
        let file = linux::memory_file(&[0; size_of::<Beacon>()])?;
        Ok((Self::map(&file)?, file))
    }

    pub(super) fn open(path: &Path) -> io::Result<Self> {
        Self::map(&File::options().read(true).write(true).open(path)?)
    }

    pub(super) fn private() -> Self {
        Self::Private(Beacon::default())
    }

    fn map(file: &File) -> io::Result<Self> {
        let map = MmapRaw::map_raw(file)?;
        if map.len() != size_of::<Beacon>() {
            return Err(io::Error::other("this is not a beacon"));
        }
        Ok(Self::Shared(map))
    }

    pub(super) fn is_shared(&self) -> bool {
        matches!(self, Self::Shared(_))
    }

    pub(super) fn beacon(&self) -> &Beacon {
        match self {
            // SAFETY: the mapping is page-aligned, has the size of a `Beacon`, and lives as long as
            // `self`; its file is sealed against shrinking. Any bytes are valid atomics.
            Self::Shared(map) => unsafe { &*map.as_ptr().cast() },
            Self::Private(beacon) => beacon,
        }
    }
}
