//! One deal, played with each of its bots in each seat, and stored when all of that is over.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Instant;

use arena_results::{BotId, League, MatchId, MatchRecord, Setback, Store, Trace};

use super::field::Field;
use crate::error::Result;
use crate::job::Job;
use crate::play::Played;
use crate::recording;
use crate::seeds::LeagueLuck;

/// A longer tape of an outside game is not stored, so that match cannot be watched.
const MOST_TAPED_BYTES: usize = 1 << 20;

/// One meeting in so many is taped in any game, for the highlights on the ladder's page.
const SHOWCASE_STEP: u32 = 50;

/// Of each version's losses, and of its faults, the last so many keep what it printed.
const MOST_OUTPUTS: usize = 10;

/// Its matches are played one after another, so that it takes only one thread.
pub(super) struct Meeting {
    /// No other meeting has it, so no other has its deal.
    pub(super) cycle: u32,
    pub(super) field: Arc<Field>,
    /// Positions in the field, by seat in the next match.
    pub(super) table: Vec<usize>,
    /// The id of the challenge that it is.
    pub(super) challenge: Option<i64>,
    /// When the next match was handed to the pool.
    pub(super) started: Instant,
    pub(super) matches: Vec<MatchRecord>,
    traces: Vec<Trace>,
}

/// By version, the matches whose output is stored, the oldest first.
#[derive(Default)]
pub(super) struct KeptOutputs(HashMap<(BotId, Setback), VecDeque<(MatchId, u8)>>);

impl Meeting {
    pub(super) fn new(
        cycle: u32,
        field: Arc<Field>,
        table: Vec<usize>,
        challenge: Option<i64>,
    ) -> Self {
        Self {
            cycle,
            field,
            table,
            challenge,
            started: Instant::now(),
            matches: Vec::new(),
            traces: Vec::new(),
        }
    }

    /// Its next match. If the game `is_own`, a page can play that again, and so needs no tape.
    pub(super) fn job(&self, league: &League, is_own: bool) -> Job {
        let labels = Vec::from_iter(self.table.iter().map(|&bot| &self.field.bots[bot].label));
        Job {
            is_recorded: true,
            is_taped: !is_own || self.cycle % SHOWCASE_STEP == 1,
            keeps_output: true,
            weighing: league.luck_for.and_then(crate::job::weighing_for),
            ..Job::in_league(
                (LeagueLuck::of(league), self.cycle),
                self.table.iter().copied(),
                &labels,
            )
        }
    }

    /// Takes the result of that, and moves each bot one seat on.
    pub(super) fn add(&mut self, played: Played) {
        let id = MatchId { cycle: self.cycle, number: self.matches.len() as u32 + 1 };
        let tape = played.outcome.tape.as_deref().map(recording::encode_tape);
        let (ids, first) = (self.table.iter().map(|&bot| self.field.ids[bot]), self.traces.len());
        let tape = tape.filter(|tape| tape.len() <= MOST_TAPED_BYTES);
        // Other teams can watch the match, so a note would reach an opponent.
        let played = Played { notes: Vec::new(), ..played };
        let mut record = played.into_record(id, ids, (true, tape), &mut self.traces);
        for trace in &mut self.traces[first..] {
            let seat = &mut record.seats[usize::from(trace.seat)];
            if let Some(copy) = self.field.copies.get(self.table[usize::from(trace.seat)]) {
                let texts =
                    trace.output.iter_mut().chain(seat.fault.iter_mut().map(|it| &mut it.detail));
                texts.for_each(|text| *text = copy.hide_place(text));
            }
        }
        self.matches.push(record);
        self.table.rotate_left(1);
    }

    pub(super) fn is_over(&self) -> bool {
        self.matches.len() == self.table.len()
    }

    /// Call it within a transaction. Nothing of a deal can be seen before this, so no bot meets one that it knows.
    pub(super) fn store(
        &mut self,
        store: &Store,
        counts: bool,
        kept: &mut KeptOutputs,
    ) -> Result<()> {
        self.matches.iter_mut().for_each(|played| played.counted = counts);
        if self.challenge.is_some() {
            store.set_challenge(self.cycle)?;
        }
        let mut stale = Vec::new();
        for trace in
            self.traces.iter_mut().filter(|it| it.output.is_some() && self.challenge.is_none())
        {
            let seat = &self.matches[trace.id.number as usize - 1].seats[usize::from(trace.seat)];
            let setback = seat
                .fault
                .as_ref()
                .map(|_| Setback::Fault)
                .or((seat.place > 1).then_some(Setback::Loss));
            let Some(setback) = setback else {
                trace.output = None;
                continue;
            };
            let own = kept.0.entry((seat.bot, setback)).or_default();
            own.push_back((trace.id, trace.seat));
            stale.extend(own.drain(..own.len().saturating_sub(MOST_OUTPUTS)));
        }
        store.add_matches(&self.matches, &self.traces)?;
        Ok(stale.into_iter().try_for_each(|(id, seat)| store.remove_output(id, seat))?)
    }
}
