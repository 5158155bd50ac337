//! Gives the pool the matches that a league lacks, and stores their results.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use arena_results::{
    BotId, BotRecord, KeptMove, League, MatchId, MatchRecord, RunningTotals, Store, Trace,
};

use super::fault_count::{FaultCount, Offender, Position};
use super::fixtures::Fixtures;
use super::plan::{Fixture, Plan};
use super::returning::ReturningBots;
use super::timing::Timing;
use crate::bots::Bot;
use crate::context::MatchContext;
use crate::engine::RunningTask;
use crate::error::Result;
use crate::job::Job;
use crate::play::{self, JobSource, Played};
use crate::recording;
use crate::remote::Payment;
use crate::schedule::BySeat;
use crate::seeds::LeagueLuck;

/// Of the showcases, the nth is kept only if it has at most an nth of this many decisions.
const MOST_RECORDED_DECISIONS: u64 = 2_000_000;

/// The same for the tape of an outside game.
const MOST_TAPED_BYTES: usize = 4 << 20;

/// The matches whose actions are always stored: all that no page could play again, since they need
/// more than the arena's own code.
pub(super) struct AlwaysRecorded {
    /// By position in the roster.
    bots: Vec<bool>,
}

impl AlwaysRecorded {
    pub(super) fn new(league: &League, roster: &[&BotRecord]) -> Self {
        let has_own_game = play::has_own_game(league);
        Self { bots: roster.iter().map(|bot| !has_own_game || !play::is_own_bot(bot)).collect() }
    }

    fn has(&self, fixture: &Fixture) -> bool {
        fixture.lineup.iter().any(|&bot| self.bots[bot])
    }
}

/// Some cycles of the same fixtures: a whole league, or the open ties of a round.
pub(super) struct Stage {
    pub(super) fixtures: Fixtures,
    pub(super) cycles: RangeInclusive<u32>,
    /// It has seen the faults before those cycles.
    pub(super) faults: FaultCount,
    /// The matches of the whole league that are stored, and that are to be.
    pub(super) stored: u64,
    pub(super) scheduled: u64,
}

pub(super) struct MissingMatches<'a> {
    pub(super) context: &'a MatchContext,
    pub(super) returning: &'a mut ReturningBots,
    pub(super) store: &'a mut Store,
    pub(super) plan: Plan<'a>,
    /// It has seen the faults before the plan, and is shown the others as their cycles come.
    pub(super) faults: FaultCount,
    /// By position in the roster.
    pub(super) ids: &'a [BotId],
    pub(super) bots: &'a [Bot],
    /// The version of each bot's list of files that is stored.
    pub(super) stored_files: HashMap<usize, u64>,
    pub(super) records_all: bool,
    pub(super) always: &'a AlwaysRecorded,
    pub(super) timing: Timing,
    /// It is shown every match of the plan, stored before or not.
    pub(super) totals: Option<&'a mut RunningTotals>,
    pub(super) task: RunningTask,
    /// The matches that have been added.
    pub(super) played: &'a mut u64,
    /// The cycles that a match of their own or an earlier one could still put past a
    /// disqualification, or has.
    pub(super) open: BTreeMap<u32, OpenCycle>,
}

#[derive(Default)]
pub(super) struct OpenCycle {
    unplayed: usize,
    /// Less those that were paid for, which are never deleted.
    added: Vec<(Position, MatchId)>,
}

/// The job of a scheduled match between `bots`.
pub(super) fn job(
    league: &League,
    bots: &[Bot],
    always: &AlwaysRecorded,
    fixture: &Fixture,
) -> Job {
    let labels = BySeat::from_iter(fixture.lineup.iter().map(|&bot| &*bots[bot].label));
    let is_taped = league.record || fixture.is_showcase;
    // All bots advance together, so each has about four of these.
    let is_early = fixture.id.cycle == 1 && (fixture.position.index as usize) < 2 * bots.len();
    Job {
        is_recorded: is_taped || always.has(fixture),
        is_taped,
        weighing: league.luck_for.and_then(crate::job::weighing_for),
        keeps_output: league.keep_output && is_early,
        ..Job::in_league(
            (LeagueLuck::of(league), fixture.id.cycle),
            fixture.lineup.iter().copied(),
            &labels,
        )
    }
}

impl JobSource for MissingMatches<'_> {
    type Ticket = Fixture;

    fn next(&mut self) -> Result<Vec<Fixture>> {
        while self.faults.needs(self.plan.next_position()) {
            self.context.engine().check()?;
            let first_open = self.open.keys().next().copied();
            let first_open = first_open.unwrap_or(self.plan.next_position().cycle);
            self.faults.settle_before(first_open);
            let note = |at, lineup: &_, played: &_| {
                self.faults.note_match(at, lineup, played);
                self.totals.iter_mut().for_each(|totals| totals.add(played, first_open));
            };
            let Some(missing) = self.plan.next_missing(self.store, note)? else { break };
            if let Some(first) = missing.first() {
                self.open.entry(first.id.cycle).or_default().unplayed = missing.len();
                return Ok(missing);
            }
        }
        Ok(Vec::new())
    }

    fn needs(&self, fixture: &Fixture) -> bool {
        self.faults.needs(fixture.position)
    }

    fn bots(fixture: &Fixture) -> &[usize] {
        &fixture.lineup
    }

    fn kept_moves(&self, fixture: &Fixture) -> Result<Vec<KeptMove>> {
        Ok(self.store.kept_moves(fixture.id.cycle, &self.ids_in(fixture))?)
    }

    fn pay(&mut self, fixture: &Fixture, payment: &Payment) -> Result<()> {
        payment.store(self.store, fixture.id.cycle, &self.ids_in(fixture))
    }

    fn finish(&mut self, results: Vec<(Fixture, Played)>) -> Result<()> {
        let (mut records, mut traces) = (Vec::with_capacity(results.len()), Vec::new());
        let bots = self.bots;
        for (fixture, played) in results {
            self.timing.add(&played);
            let record = self.record(&fixture, played, &mut traces);
            let seats = fixture.lineup.iter().zip(&record.seats);
            for (&bot, seat) in seats.filter(|&(&bot, _)| !bots[bot].code.is_ours()) {
                if seat.fault.is_some() {
                    self.returning.check_fault(self.context, seat.bot, &bots[bot])?;
                }
                self.store_files(bot)?;
            }
            self.faults.note_match(fixture.position, &fixture.lineup, &record);
            let first_open = self.open.keys().next().copied().unwrap_or(fixture.id.cycle);
            self.totals.iter_mut().for_each(|totals| totals.add(&record, first_open));
            let cycle = self.open.entry(fixture.id.cycle).or_default();
            cycle.unplayed -= 1;
            cycle.added.extend((!fixture.is_paid(bots)).then_some((fixture.position, fixture.id)));
            self.close_cycles();
            records.push(record);
        }
        self.timing.store_if_due(self.store, self.ids)?;
        self.store.add_matches(&records, &traces)?;
        self.task.advance(records.len());
        *self.played += records.len() as u64;
        Ok(())
    }
}

impl MissingMatches<'_> {
    /// The bot that must be disqualified before the league can go on, if any. What other threads
    /// played beyond its last fault is deleted, so that the file is the same for any `--jobs`.
    pub(super) fn close(mut self) -> Result<Option<Offender>> {
        self.timing.store(self.store, self.ids)?;
        let added = self.open.into_values().flat_map(|cycle| cycle.added);
        let beyond = added.filter(|&(position, _)| !self.faults.needs(position));
        let mut beyond = beyond.inspect(|_| *self.played -= 1);
        self.store.transaction(|| beyond.try_for_each(|(_, id)| self.store.remove_match(id)))?;
        Ok(self.faults.offender())
    }

    fn ids_in(&self, fixture: &Fixture) -> BySeat<BotId> {
        fixture.lineup.iter().map(|&bot| self.ids[bot]).collect()
    }

    /// Stores which files `bot` has read, if that is news.
    fn store_files(&mut self, bot: usize) -> Result<()> {
        let files = self.bots[bot].code.files();
        let version = files.map_or(0, |files| files.version());
        if self.stored_files.insert(bot, version) != Some(version) {
            let hashes = files.map(|files| files.hashes()).unwrap_or_default();
            self.store.transaction(|| self.store.set_files(self.ids[bot], &hashes))?;
        }
        Ok(())
    }

    /// Forgets the leading cycles that are whole, and that no disqualification can cut short.
    fn close_cycles(&mut self) {
        while let Some(first) = self.open.first_entry()
            && first.get().unplayed == 0
            && self.faults.needs(Position::end_of(*first.key()))
        {
            first.remove();
        }
    }

    /// The cycles in which a match may have been begun and not stored.
    pub(super) fn open_cycles(&self) -> Vec<u32> {
        self.open.keys().copied().collect()
    }

    fn record(&self, fixture: &Fixture, played: Played, traces: &mut Vec<Trace>) -> MatchRecord {
        let is_taped = self.records_all || !played.unrepeatable.is_empty();
        // A fault, such as a time-out, need not come again.
        let is_needed = is_taped || self.always.has(fixture) || played.outcome.verdict.has_fault();
        let share = fixture.position.index as usize + 1;
        let tape = played.outcome.tape.as_deref().map(recording::encode_tape);
        let is_short = played.outcome.verdict.decisions <= MOST_RECORDED_DECISIONS / share as u64
            && tape.as_ref().is_none_or(|it| it.len() <= MOST_TAPED_BYTES / share);
        let kept = (is_needed || is_short, tape.filter(|_| is_taped || is_short));
        played.into_record(
            fixture.id,
            fixture.lineup.iter().map(|&bot| self.ids[bot]),
            kept,
            traces,
        )
    }
}
