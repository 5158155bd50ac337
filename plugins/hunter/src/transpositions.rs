//! The transposition table: what earlier searches learned about a position.

use arena_sdk::onca::{Move, Position};

/// How a stored value relates to the true one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bound {
    Exact,
    AtLeast,
    AtMost,
}

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) position: Position,
    pub(crate) best: Move,
    /// A win's distance is counted from this position, not from the root.
    pub(crate) value: i32,
    pub(crate) depth: i16,
    pub(crate) bound: Bound,
    /// The ply of the match at which it was searched. Later its move is still a good guess, but its
    /// value misses the repetitions since then.
    pub(crate) ply: u32,
}

/// Entries hold their whole position, so two positions are never mistaken for each other.
pub(crate) struct TranspositionTable {
    entries: Vec<Option<Entry>>,
    bits: u32,
}

impl TranspositionTable {
    /// A table that suits searches of `nodes` positions, of at most 32 MiB.
    pub(crate) fn new(nodes: u32) -> Self {
        let bits = nodes.ilog2().clamp(8, 20);
        Self { entries: vec![None; 1 << bits], bits }
    }

    pub(crate) fn get(&self, position: Position) -> Option<Entry> {
        self.entries[slot(position, self.bits)].filter(|entry| entry.position == position)
    }

    pub(crate) fn put(&mut self, entry: Entry) {
        self.entries[slot(entry.position, self.bits)] = Some(entry);
    }
}

/// A hash of `bits` bits, by multiplication with 2^64 over the golden ratio.
pub(crate) fn slot(position: Position, bits: u32) -> usize {
    (position.key().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - bits)) as usize
}
