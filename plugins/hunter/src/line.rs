//! The positions of the match and of the line being searched, for finding repetitions.

use arena_sdk::onca::Position;

use crate::transpositions::slot;

const BITS: u32 = 12;

pub(crate) struct Line {
    positions: Vec<Position>,
    /// How many of the positions have each hash. Most searches for a repetition end here.
    hashes: Box<[u16; 1 << BITS]>,
}

impl Line {
    pub(crate) fn new() -> Self {
        Self { positions: Vec::new(), hashes: Box::new([0; _]) }
    }

    pub(crate) fn reset(&mut self, history: impl Iterator<Item = Position>) {
        self.positions.clear();
        self.hashes.fill(0);
        history.for_each(|position| self.push(position));
    }

    pub(crate) fn push(&mut self, position: Position) {
        self.hashes[slot(position, BITS)] += 1;
        self.positions.push(position);
    }

    pub(crate) fn pop(&mut self) {
        if let Some(position) = self.positions.pop() {
            self.hashes[slot(position, BITS)] -= 1;
        }
    }

    /// Whether `position` is there `times` times or more.
    pub(crate) fn holds(&self, position: Position, times: usize) -> bool {
        usize::from(self.hashes[slot(position, BITS)]) >= times
            && self.positions.iter().filter(|&&other| other == position).count() >= times
    }
}
