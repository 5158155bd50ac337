//! Asks for a duel's cycles, and counts them in their order, however they were shared out.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use arena_results::{BotId, KeptMove, MatchId, MatchRecord};

use super::file::DuelFile;
use super::pairing::Pairing;
use super::tally::DuelTally;
use crate::error::Result;
use crate::play::{JobSource, Played};
use crate::remote::Payment;

/// An interval takes far longer to work out than a quick match to play.
const SHOWN_EVERY: Duration = Duration::from_millis(250);

/// A cycle, and a match of it.
type Ticket = (u32, usize);

pub(super) struct Cycles<'a, F> {
    pub(super) tally: &'a mut DuelTally,
    pub(super) pairing: &'a Pairing,
    pub(super) file: Option<&'a mut DuelFile>,
    /// Those that are still to be asked for.
    pub(super) unasked: RangeInclusive<u32>,
    /// The matches of those that have been asked for and not counted.
    pub(super) open: BTreeMap<u32, Vec<Option<MatchRecord>>>,
    /// How many matches the threads may run ahead of a slow one. None past the verdict counts.
    pub(super) most_ahead: usize,
    pub(super) is_decided: bool,
    /// It is given the tally now and then.
    pub(super) show: F,
    pub(super) shown: Instant,
}

impl<F: FnMut(&DuelTally) + Send> Cycles<'_, F> {
    fn count_whole_cycles(&mut self) -> Result<()> {
        while let Some(first) = self.open.first_entry().filter(|_| !self.is_decided)
            && first.get().iter().all(Option::is_some)
        {
            let matches = Vec::from_iter(first.remove().into_iter().flatten());
            self.file.iter().try_for_each(|file| file.count(&matches))?;
            self.tally.add_cycle(self.pairing, &matches);
            self.is_decided = self.tally.is_decided();
        }
        if self.shown.elapsed() >= SHOWN_EVERY {
            (self.show)(self.tally);
            self.shown = Instant::now();
        }
        Ok(())
    }
}

impl<F: FnMut(&DuelTally) + Send> JobSource for Cycles<'_, F> {
    type Ticket = Ticket;

    fn next(&mut self) -> Result<Vec<Ticket>> {
        let size = self.pairing.size();
        while !self.is_decided
            && self.open.len() * size < self.most_ahead
            && let Some(cycle) = self.unasked.next()
        {
            let stored = self.file.as_ref().map(|file| file.stored(self.pairing, cycle));
            let matches = self.open.entry(cycle).or_insert(stored.unwrap_or(Ok(vec![None; size]))?);
            let missing = Vec::from_iter((0..size).filter(|&index| matches[index].is_none()));
            if !missing.is_empty() {
                return Ok(missing.into_iter().map(|index| (cycle, index)).collect());
            }
            self.count_whole_cycles()?;
        }
        Ok(Vec::new())
    }

    fn needs(&self, _: &Ticket) -> bool {
        !self.is_decided
    }

    fn kept_moves(&self, &(cycle, index): &Ticket) -> Result<Vec<KeptMove>> {
        let Some(file) = &self.file else { return Ok(Vec::new()) };
        Ok(file.store.kept_moves(cycle, &file.ids_in(self.pairing, index))?)
    }

    fn pay(&mut self, &(cycle, index): &Ticket, payment: &Payment) -> Result<()> {
        let Some(file) = &self.file else { return Ok(()) };
        payment.store(&file.store, cycle, &file.ids_in(self.pairing, index))
    }

    fn finish(&mut self, results: Vec<(Ticket, Played)>) -> Result<()> {
        for ((cycle, index), played) in results {
            let Some(matches) = self.open.get_mut(&cycle) else { continue };
            // Numbers follow the matches' order, unless an earlier run had the bots the other way round.
            let is_free = |number: &u32| matches.iter().flatten().all(|it| it.id.number != *number);
            let number = (0..matches.len())
                .map(|it| ((index + it) % matches.len()) as u32 + 1)
                .find(is_free);
            let id = MatchId { cycle, number: number.expect("a match is missing") };
            matches[index] = Some(match &mut self.file {
                Some(file) => file.add(id, &file.ids_in(self.pairing, index), played)?,
                None => played.into_record(
                    id,
                    std::iter::repeat(BotId::default()),
                    (false, None),
                    &mut Vec::new(),
                ),
            });
        }
        self.count_whole_cycles()
    }
}
