//! Decides who is disqualified, in the same way however the matches were shared out.
//!
//! The bot to go is the first whose faults pass the limit in the order of the schedule. The league
//! is then planned afresh without it, so its matches count for nothing, not even as faults.

use std::collections::{BTreeMap, BinaryHeap};

use arena_results::MatchRecord;

/// A match's place in the schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Position {
    pub(super) cycle: u32,
    pub(super) index: u32,
}

pub(super) struct FaultCount {
    max_faults: usize,
    /// Each offender's earliest known faults, up to the one that passes the limit.
    earliest: BTreeMap<usize, BinaryHeap<Position>>,
    /// The earliest known passing of the limit, and by whom.
    cutoff: Option<(Position, usize)>,
}

impl FaultCount {
    pub(super) fn new(max_faults: u32) -> Self {
        Self { max_faults: max_faults as usize, earliest: BTreeMap::new(), cutoff: None }
    }

    pub(super) fn note_match(
        &mut self,
        position: Position,
        lineup: &[usize],
        played: &MatchRecord,
    ) {
        for (&bot, _) in lineup.iter().zip(&played.seats).filter(|(_, seat)| seat.fault.is_some()) {
            self.note_fault(bot, position);
        }
    }

    fn note_fault(&mut self, bot: usize, position: Position) {
        let earliest = self.earliest.entry(bot).or_default();
        earliest.push(position);
        if earliest.len() > self.max_faults + 1 {
            earliest.pop();
        }
        if earliest.len() > self.max_faults {
            let passing = earliest.peek().map(|&last| (last, bot));
            self.cutoff = self.cutoff.into_iter().chain(passing).min();
        }
    }

    /// Whether the match at `position` must be played before the plan changes.
    pub(super) fn needs(&self, position: Position) -> bool {
        self.cutoff.is_none_or(|(cutoff, _)| position <= cutoff)
    }

    /// The bot to disqualify. It is certain once every match that is needed has been noted.
    pub(super) fn offender(&self) -> Option<usize> {
        self.cutoff.map(|(_, bot)| bot)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_schedule_decides_and_not_the_order_of_arrival() {
        let at = |index| Position { cycle: 1, index };
        let mut faults = FaultCount::new(1);
        faults.note_fault(0, at(1));
        assert_eq!(faults.offender(), None);
        faults.note_fault(0, at(9));
        faults.note_fault(1, at(12));
        faults.note_fault(1, at(5));
        assert_eq!(faults.offender(), Some(0));
        faults.note_fault(1, at(3));
        assert_eq!(faults.offender(), Some(1));
        assert!(faults.needs(at(5)) && !faults.needs(at(6)));
    }
}
