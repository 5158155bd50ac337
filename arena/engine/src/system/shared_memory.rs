//! Memory that two processes use by turns.

#![expect(unsafe_code, reason = "memory shared between processes")]

use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::Path;

use memmap2::{MmapMut, MmapOptions};

/// A part of a [`SharedFile`](super::SharedFile).
pub(crate) struct SharedMemory(MmapMut);

impl SharedMemory {
    /// No two that this process opens may overlap.
    pub(crate) fn open(path: &Path, bytes: Range<usize>) -> io::Result<Self> {
        let file = File::options().read(true).write(true).open(path)?;
        // SAFETY: a `SharedFile` keeps its size, and the other process waits while `bytes` are lent.
        unsafe { MmapOptions::new().offset(bytes.start as u64).len(bytes.len()).map_mut(&file) }
            .map(Self)
    }

    /// For this process's turn.
    pub(crate) fn bytes(&mut self) -> &mut [u8] {
        &mut self.0
    }
}
