//! Counts a duel's cycles in their order, however they were shared out.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use arena_core::referee::{Fault, Verdict};
use arena_scoring::{Conclusion, Evidence};

use super::pairing::{BOT, Pairing, RIVAL};
use crate::error::Result;
use crate::play::{JobSource, Played};

/// How far the threads may run ahead of a slow match. What they play past the verdict is thrown
/// away, so this changes no result.
const MOST_MATCHES_AHEAD: usize = 1 << 16;

/// An interval takes far longer to work out than a quick match to play.
const SHOWN_EVERY: Duration = Duration::from_millis(250);

/// One bot's forfeits in a duel.
#[derive(Clone, Debug, Default)]
pub struct FaultTally {
    /// The matches that it forfeited.
    pub faults: u64,
    /// The first fault, after its cycle.
    pub first: Option<(u64, Fault)>,
}

pub(super) struct DuelTally {
    pub(super) evidence: Evidence,
    pub(super) max_faults: u64,
    pub(super) matches: u64,
    /// By position in the roster.
    pub(super) faults: Vec<FaultTally>,
}

impl DuelTally {
    /// The first in the roster with too many faults.
    pub(super) fn disqualified(&self) -> Option<usize> {
        self.faults.iter().position(|own| own.faults > self.max_faults)
    }

    pub(super) fn conclusion(&self) -> Conclusion {
        match self.disqualified() {
            Some(BOT) => Conclusion::Worse,
            Some(RIVAL) => Conclusion::Better,
            Some(_) => Conclusion::Undecided,
            None => self.evidence.conclusion(),
        }
    }

    fn add_cycle(&mut self, pairing: &Pairing, verdicts: &[Verdict]) {
        self.evidence.add(pairing.sample(verdicts));
        self.matches += verdicts.len() as u64;
        for (index, verdict) in verdicts.iter().enumerate().filter(|(_, it)| it.has_fault()) {
            let lineup = pairing.lineup(index);
            for (bot, tally) in self.faults.iter_mut().enumerate() {
                if let Some((_, fault)) = verdict.faults().find(|it| lineup[it.0.index()] == bot) {
                    tally.faults += 1;
                    tally.first.get_or_insert_with(|| (self.evidence.samples(), fault.clone()));
                }
            }
        }
    }
}

/// Asks for cycle after cycle, until the tally has a verdict.
pub(super) struct Cycles<'a, F> {
    pub(super) tally: &'a mut DuelTally,
    pub(super) pairing: &'a Pairing,
    /// Those that are still to be asked for.
    pub(super) unasked: std::ops::RangeInclusive<u32>,
    /// The verdicts of those that have been asked for and not counted.
    pub(super) open: BTreeMap<u32, Vec<Option<Verdict>>>,
    pub(super) is_decided: bool,
    /// It is given the tally now and then.
    pub(super) show: F,
    pub(super) shown: Instant,
}

impl<F: FnMut(&DuelTally) + Send> JobSource for Cycles<'_, F> {
    /// A cycle, and a match of it.
    type Ticket = (u32, usize);

    fn next(&mut self) -> Result<Vec<Self::Ticket>> {
        let size = self.pairing.size();
        let may_go_on = !self.is_decided && self.open.len() * size < MOST_MATCHES_AHEAD;
        let Some(cycle) = may_go_on.then(|| self.unasked.next()).flatten() else {
            return Ok(Vec::new());
        };
        self.open.insert(cycle, vec![None; size]);
        Ok((0..size).map(|index| (cycle, index)).collect())
    }

    fn needs(&self, _: &Self::Ticket) -> bool {
        !self.is_decided
    }

    fn finish(&mut self, results: Vec<(Self::Ticket, Played)>) -> Result<()> {
        for ((cycle, index), played) in results {
            self.open.entry(cycle).and_modify(|all| all[index] = Some(played.outcome.verdict));
        }
        while let Some(first) = self.open.first_entry().filter(|_| !self.is_decided)
            && first.get().iter().all(Option::is_some)
        {
            self.tally
                .add_cycle(self.pairing, &Vec::from_iter(first.remove().into_iter().flatten()));
            self.is_decided = self.tally.disqualified().is_some()
                || self.tally.conclusion() != Conclusion::Undecided;
        }
        if self.shown.elapsed() >= SHOWN_EVERY {
            (self.show)(self.tally);
            self.shown = Instant::now();
        }
        Ok(())
    }
}
