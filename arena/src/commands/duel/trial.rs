//! Plays cycles until the evidence settles the question.

use std::time::{Duration, Instant};

use arena_games::referee::{Fault, Verdict};
use arena_scoring::{Conclusion, Evidence};

use super::pairing::{BOT, Pairing, RIVAL};
use crate::error::Result;
use crate::evolve::Ring;
use crate::interrupt;
use crate::worker::{BotSource, Job};

/// Batches grow until they last about this long. What they play past the verdict is thrown away,
/// so their size changes no result.
const BATCH_TIME: Duration = Duration::from_millis(150);
const MOST_MATCHES_IN_A_BATCH: usize = 8192;

pub(super) struct Trial {
    pub(super) evidence: Evidence,
    /// In the units of the evidence.
    margin: f64,
    max_faults: u64,
    pub(super) matches: u64,
    /// By position in the roster.
    pub(super) conduct: Vec<Conduct>,
}

#[derive(Clone, Default)]
pub(super) struct Conduct {
    /// The matches that it forfeited.
    pub(super) faults: u64,
    /// The first fault, after its cycle.
    pub(super) first: Option<(u64, Fault)>,
}

impl Trial {
    pub(super) fn new(evidence: Evidence, margin: f64, max_faults: u32, bots: usize) -> Self {
        let conduct = vec![Conduct::default(); bots];
        Self { evidence, margin, max_faults: max_faults.into(), matches: 0, conduct }
    }

    /// The first in the roster with too many faults.
    pub(super) fn disqualified(&self) -> Option<usize> {
        self.conduct.iter().position(|conduct| conduct.faults > self.max_faults)
    }

    pub(super) fn conclusion(&self) -> Conclusion {
        match self.disqualified() {
            Some(BOT) => Conclusion::Worse,
            Some(RIVAL) => Conclusion::Better,
            Some(_) => Conclusion::Undecided,
            None => self.evidence.conclusion(self.margin),
        }
    }

    /// Plays up to `cycles` cycles on `threads` threads, and calls `show` now and then.
    pub(super) fn play(
        &mut self,
        (ring, threads): (&Ring<'_>, usize),
        bots: &[BotSource],
        pairing: &Pairing<'_>,
        cycles: u32,
        show: impl Fn(&Self),
    ) -> Result<()> {
        let (mut played, mut batch) = (0, threads.div_ceil(pairing.size()) as u32);
        while played < cycles {
            interrupt::check()?;
            let (started, last) = (Instant::now(), cycles.min(played + batch));
            let jobs: Vec<_> = (played + 1..=last).flat_map(|cycle| pairing.jobs(cycle)).collect();
            let verdicts = ring.play(bots, &jobs)?;
            for (jobs, verdicts) in jobs.chunks(pairing.size()).zip(verdicts.chunks(pairing.size()))
            {
                self.evidence.add(pairing.sample(verdicts));
                jobs.iter().zip(verdicts).for_each(|(job, verdict)| self.note_match(job, verdict));
                if self.disqualified().is_some() || self.conclusion() != Conclusion::Undecided {
                    return Ok(());
                }
            }
            show(self);
            played = last;
            match started.elapsed() {
                time if time > 4 * BATCH_TIME => {
                    batch = (batch / 2).max(threads.div_ceil(pairing.size()) as u32)
                }
                time if time < BATCH_TIME && jobs.len() < MOST_MATCHES_IN_A_BATCH => batch *= 2,
                _ => {}
            }
        }
        Ok(())
    }

    fn note_match(&mut self, job: &Job, verdict: &Verdict) {
        self.matches += 1;
        for (bot, conduct) in self.conduct.iter_mut().enumerate() {
            let mut own =
                job.seats.iter().zip(&verdict.seats).filter(|((sitter, _), _)| *sitter == bot);
            if let Some(fault) = own.find_map(|(_, seat)| seat.fault.as_ref()) {
                conduct.faults += 1;
                conduct.first.get_or_insert_with(|| (self.evidence.samples(), fault.clone()));
            }
        }
    }
}
