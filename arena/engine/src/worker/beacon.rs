//! Two words of shared memory in which a worker shows what it is doing. Marking a call costs a
//! store, where reading a clock would cost more than a trivial bot's whole move.

#![expect(unsafe_code, reason = "memory shared between processes")]

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use arena_core::Seat;
use memmap2::MmapRaw;

use crate::system::SharedFile;

/// Whose code a worker runs, which decides the time limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Host,
    StartUp,
    Move,
    /// A step of an outside game.
    Game,
    /// A call to a module, which its fuel limits.
    Fuelled,
}

/// Differs from one call to the next, so an unchanged value means that one call is still running.
/// From the lowest bits up, it holds the phase, the seat, a count, and the number of its series.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Call(u64);

impl Call {
    const PHASE: u64 = 0b111;
    const PHASE_AND_SEAT: u64 = 0xFF;
    const BELOW_SERIES: u64 = u32::MAX as u64;

    pub(super) fn phase(self) -> Phase {
        let mut phases = [Phase::StartUp, Phase::Move, Phase::Game, Phase::Fuelled].into_iter();
        phases.find(|&phase| phase as u64 == self.0 & Self::PHASE).unwrap_or(Phase::Host)
    }

    /// A bot may have overwritten it, so it need not be a seat of the match.
    pub(super) fn seat(self) -> Seat {
        Seat::new(((self.0 & Self::PHASE_AND_SEAT) >> 3) as usize % Seat::MAX)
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
    pub(super) fn begin(&self, phase: Phase, seat: Seat) {
        self.call.store(self.series(phase, seat).0, Relaxed);
    }

    /// The first of a new series of calls, which [`Beacon::begin_next`] marks more cheaply.
    pub(super) fn series(&self, phase: Phase, seat: Seat) -> Call {
        let next = (self.call.load(Relaxed) | Call::BELOW_SERIES).wrapping_add(1);
        Call(next | (seat.index() as u64) << 3 | phase as u64)
    }

    #[inline]
    pub(super) fn begin_next(&self, call: &mut Call) {
        call.0 = call.0.wrapping_add(Call::PHASE_AND_SEAT + 1);
        self.call.store(call.0, Relaxed);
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
pub(super) enum BeaconMemory {
    /// The file is last, since Windows cannot remove it while it is mapped.
    Shared(MmapRaw, Option<SharedFile>),
    /// A bot that is alone is told each call, so its supervisor need not take its word.
    Private(Beacon),
}

impl BeaconMemory {
    /// A new one, in a file that a worker can [open](Self::open).
    pub(super) fn create() -> io::Result<Self> {
        let file = SharedFile::writable(&[0; size_of::<Beacon>()])?;
        Ok(Self::Shared(Self::map(&file.path())?, Some(file)))
    }

    /// Maps the beacon's file, if there is one.
    pub(super) fn open(path: Option<&Path>) -> io::Result<Self> {
        let Some(path) = path else { return Ok(Self::Private(Beacon::default())) };
        Ok(Self::Shared(Self::map(path)?, None))
    }

    fn map(path: &Path) -> io::Result<MmapRaw> {
        let map = MmapRaw::map_raw(&File::options().read(true).write(true).open(path)?)?;
        if map.len() != size_of::<Beacon>() {
            return Err(io::Error::other("this is not a beacon"));
        }
        Ok(map)
    }

    /// That of its file, in the process that has created it.
    pub(super) fn path(&self) -> Option<PathBuf> {
        let Self::Shared(_, file) = self else { return None };
        file.as_ref().map(SharedFile::path)
    }

    pub(super) fn is_shared(&self) -> bool {
        matches!(self, Self::Shared(..))
    }

    pub(super) fn beacon(&self) -> &Beacon {
        match self {
            // SAFETY: the mapping is page-aligned, has the size of a `Beacon`, and lives as long as
            // `self`; a `SharedFile` keeps its size. Any bytes are valid atomics.
            Self::Shared(map, _) => unsafe { &*map.as_ptr().cast() },
            Self::Private(beacon) => beacon,
        }
    }
}
