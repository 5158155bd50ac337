//! What a duel's cycles have shown so far.

use arena_results::{FaultRecord, MatchRecord};
use arena_scoring::{Conclusion, Evidence};

use super::pairing::{BOT, Pairing, RIVAL};

/// One bot's forfeits in a duel.
#[derive(Clone, Debug, Default)]
pub struct FaultTally {
    /// The matches that it forfeited.
    pub faults: u64,
    /// The first fault, after its cycle.
    pub first: Option<(u64, FaultRecord)>,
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
            Some(BOT) if self.faults[RIVAL].faults > self.max_faults => Conclusion::Undecided,
            Some(BOT) => Conclusion::Worse,
            Some(RIVAL) => Conclusion::Better,
            Some(_) => Conclusion::Undecided,
            None => self.evidence.conclusion(),
        }
    }

    pub(super) fn is_decided(&self) -> bool {
        self.disqualified().is_some() || self.conclusion() != Conclusion::Undecided
    }

    pub(super) fn add_cycle(&mut self, pairing: &Pairing, matches: &[MatchRecord]) {
        self.evidence.add(pairing.sample(matches));
        self.matches += matches.len() as u64;
        for (index, played) in matches.iter().enumerate().filter(|(_, it)| it.has_fault()) {
            let lineup = pairing.lineup(index);
            for (bot, tally) in self.faults.iter_mut().enumerate() {
                let mut own = lineup.iter().zip(&played.seats).filter(|it| *it.0 == bot);
                if let Some(fault) = own.find_map(|(_, seat)| seat.fault.as_ref()) {
                    tally.faults += 1;
                    tally.first.get_or_insert_with(|| (self.evidence.samples(), fault.clone()));
                }
            }
        }
    }
}
