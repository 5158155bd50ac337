//! Decides who is disqualified, in the same way however the matches were shared out.
//!
//! The bot to go is the first whose faults pass the limit in the order of the schedule. The league
//! is then planned afresh without it, so its matches count for nothing, not even as faults.

use std::collections::{BTreeMap, BinaryHeap};

use arena_results::MatchRecord;

/// A match's place in the schedule. Positions are ordered as their matches are played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Position {
    pub(super) cycle: u32,
    /// In one turn of an interleaved cycle, each bot meets one opponent. Other cycles are one turn.
    pub(super) turn: u32,
    /// Its place in the cycle's listing, from which its id and its shard follow.
    pub(super) index: u32,
}

impl Position {
    pub(super) fn start_of(cycle: u32) -> Self {
        Self { cycle, turn: 0, index: 0 }
    }

    pub(super) fn end_of(cycle: u32) -> Self {
        Self { cycle, turn: u32::MAX, index: u32::MAX }
    }
}

/// A bot that must be disqualified.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Offender {
    /// Its position in the roster.
    pub(super) bot: usize,
    /// One more than it was allowed.
    pub(super) faults: u64,
}

#[derive(Clone)]
pub(super) struct FaultCount {
    /// The faults that each bot may have.
    allowances: Vec<u64>,
    /// Each bot's faults in the cycles that are settled.
    settled: Vec<u64>,
    /// Each offender's earliest known faults after those, up to the one that passes the limit.
    earliest: BTreeMap<usize, BinaryHeap<Position>>,
    /// That of the latest match that was noted in order.
    latest_cycle: u32,
    /// The earliest known passing of the limit, and by whom.
    cutoff: Option<(Position, usize)>,
}

impl FaultCount {
    pub(super) fn new(allowances: Vec<u64>) -> Self {
        let settled = vec![0; allowances.len()];
        Self { allowances, settled, earliest: BTreeMap::new(), latest_cycle: 0, cutoff: None }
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

    /// The same for matches that come cycle by cycle, with none left to play before them.
    pub(super) fn note_in_order(
        &mut self,
        position: Position,
        lineup: &[usize],
        played: &MatchRecord,
    ) {
        if position.cycle > self.latest_cycle {
            self.latest_cycle = position.cycle;
            self.settle_before(position.cycle);
        }
        self.note_match(position, lineup, played);
    }

    fn note_fault(&mut self, bot: usize, position: Position) {
        if !self.needs(position) {
            return;
        }
        let (room, earliest) =
            (self.allowances[bot] - self.settled[bot], self.earliest.entry(bot).or_default());
        earliest.push(position);
        if earliest.len() as u64 > room + 1 {
            earliest.pop();
        }
        if earliest.len() as u64 > room {
            let passing = earliest.peek().map(|&last| (last, bot));
            self.cutoff = self.cutoff.into_iter().chain(passing).min();
        }
    }

    /// Keeps only the number of the faults before `cycle`, which must all have been noted.
    pub(super) fn settle_before(&mut self, cycle: u32) {
        if self.cutoff.is_some() {
            return;
        }
        self.earliest.retain(|&bot, earliest| {
            let known = earliest.len();
            earliest.retain(|position| position.cycle >= cycle);
            self.settled[bot] += (known - earliest.len()) as u64;
            !earliest.is_empty()
        });
    }

    /// Whether the match at `position` must be played before the plan changes.
    pub(super) fn needs(&self, position: Position) -> bool {
        self.cutoff.is_none_or(|(cutoff, _)| position <= cutoff)
    }

    /// The bot to disqualify. It is certain once every match that is needed has been noted.
    pub(super) fn offender(&self) -> Option<Offender> {
        self.cutoff.map(|(_, bot)| Offender { bot, faults: self.allowances[bot] + 1 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_schedule_decides_and_not_the_order_of_arrival() {
        let at = |index| Position { cycle: 1, turn: 0, index };
        let mut faults = FaultCount::new(vec![1; 2]);
        faults.note_fault(0, at(1));
        assert_eq!(faults.offender(), None);
        faults.note_fault(0, at(9));
        faults.note_fault(1, at(12));
        faults.note_fault(1, at(5));
        assert_eq!(faults.offender(), Some(Offender { bot: 0, faults: 2 }));
        faults.note_fault(1, at(3));
        assert_eq!(faults.offender(), Some(Offender { bot: 1, faults: 2 }));
        assert!(faults.needs(at(5)) && !faults.needs(at(6)));
    }

    #[test]
    fn settled_faults_still_count_and_take_no_room() {
        let mut faults = FaultCount::new(vec![500]);
        for cycle in 1..=600 {
            faults.settle_before(cycle);
            faults.note_fault(0, Position::start_of(cycle));
            assert_eq!(faults.earliest[&0].len(), 1);
        }
        assert!(faults.needs(Position::start_of(501)) && !faults.needs(Position::end_of(501)));
    }
}
