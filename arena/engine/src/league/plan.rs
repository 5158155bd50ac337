//! Compares the schedule with the database, one cycle at a time, to find what is missing.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use arena_results::{BotId, MatchId, MatchRecord, Store};

use super::fault_count::Position;
use super::fixtures::Fixtures;
use crate::bots::Bot;
use crate::engine::Engine;
use crate::error::Result;
use crate::schedule::Lineup;

/// So many matches of a plan's first cycle are showcases.
const SHOWCASES: u32 = 1000;

/// A larger cycle is played a [`band`] of turns at a time. The matches of one turn lie all over the
/// database, so each would have a page written for it alone.
const MOST_IN_SINGLE_TURNS: usize = 50_000;

/// The first turn of the band that holds `turn`. Bands are narrow at first, where a broken bot is found, and
/// what was played beyond its last fault is lost.
fn band(turn: u32) -> u32 {
    const WIDEST: u32 = 64;
    turn - turn % (turn.next_power_of_two() / 8).clamp(1, WIDEST)
}

/// A scheduled match that is not stored.
#[derive(Debug)]
pub(super) struct Fixture {
    pub(super) position: Position,
    pub(super) id: MatchId,
    pub(super) lineup: Lineup,
    /// Whether it is recorded in any league, so that a report has some to show and runs no bot.
    pub(super) is_showcase: bool,
}

impl Fixture {
    /// Whether any of its `bots` is remote.
    pub(super) fn is_paid(&self, bots: &[Bot]) -> bool {
        self.lineup.iter().any(|&bot| bots[bot].service.is_some())
    }
}

#[derive(Clone)]
pub(super) struct Plan<'a> {
    fixtures: Fixtures,
    cycles: RangeInclusive<u32>,
    /// By position in the roster.
    ids: &'a [BotId],
    /// The cycle that was read last.
    cycle: u32,
    /// The last cycle that had a stored match when the first was read.
    last_stored: Option<u32>,
}

/// What differs between one cycle of the schedule and its stored matches.
struct Comparison {
    missing: Vec<Fixture>,
    /// The matches that count and are not scheduled, or the reverse, each with whether it counts.
    miscounted: Vec<(MatchId, bool)>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(fixtures: Fixtures, cycles: RangeInclusive<u32>, ids: &'a [BotId]) -> Self {
        Self { fixtures, cycle: cycles.start() - 1, cycles, ids, last_stored: None }
    }

    /// Makes the plan's cycles count exactly the stored matches that are in the schedule, and
    /// returns their number. Each is shown to `visit`, cycle by cycle. Call it within a transaction.
    pub(super) fn reconcile(
        mut self,
        engine: &Engine,
        store: &Store,
        mut visit: impl FnMut(Position, &[usize], &MatchRecord),
    ) -> Result<u64> {
        let mut stored = 0;
        while let Some(cycle) = store.cycle_after(self.cycle)?.filter(|it| self.cycles.contains(it))
        {
            engine.check()?;
            let comparison = self.compare(cycle, store, |position, lineup, played| {
                stored += 1;
                visit(position, lineup, played);
            })?;
            for (id, counts) in comparison.miscounted {
                store.set_counted(id, !counts)?;
            }
        }
        Ok(stored)
    }

    /// Where the next cycle starts.
    pub(super) fn next_position(&self) -> Position {
        Position::start_of(self.cycle + 1)
    }

    /// What the next cycle lacks, in the order of play. What it has is shown to `visit`. `None`
    /// after the last cycle.
    pub(super) fn next_missing(
        &mut self,
        store: &Store,
        visit: impl FnMut(Position, &[usize], &MatchRecord),
    ) -> Result<Option<Vec<Fixture>>> {
        if self.cycle >= *self.cycles.end() {
            return Ok(None);
        }
        let mut missing = self.compare(self.cycle + 1, store, visit)?.missing;
        let is_large = missing.len() > MOST_IN_SINGLE_TURNS;
        missing.sort_unstable_by_key(|&Fixture { position, .. }| {
            (if is_large { band(position.turn) } else { position.turn }, position.index)
        });
        Ok(Some(missing))
    }

    /// What `cycle` lacks, which must come after the one that was read last.
    pub(super) fn missing_in(&mut self, cycle: u32, store: &Store) -> Result<Vec<Fixture>> {
        Ok(self.compare(cycle, store, |_, _, _| {})?.missing)
    }

    /// Goes through the schedule and the stored matches side by side, and shows `visit` those that are in
    /// both. Only what is not at its own number is kept in memory.
    fn compare(
        &mut self,
        cycle: u32,
        store: &Store,
        mut visit: impl FnMut(Position, &[usize], &MatchRecord),
    ) -> Result<Comparison> {
        self.cycle = cycle;
        let last_stored = self.last_stored.map_or_else(|| store.last_cycle(), Ok)?;
        self.last_stored = Some(last_stored);
        let (ids, breadth, is_planned) =
            (self.ids, self.fixtures.breadth(), self.cycles.contains(&cycle));
        let mut listed =
            is_planned.then(|| self.fixtures.list(cycle)).into_iter().flatten().peekable();
        let is_first_cycle = cycle == *self.cycles.start();
        let fixture = |(position, lineup): (Position, Lineup)| {
            let id = MatchId { cycle, number: position.index + 1 };
            Fixture {
                position,
                id,
                lineup,
                is_showcase: is_first_cycle && position.index < SHOWCASES,
            }
        };
        let (mut missing, mut miscounted, mut last_number) = (Vec::new(), Vec::new(), 0);
        let (mut displaced, mut taken) = (HashMap::<Vec<BotId>, MatchRecord>::new(), Vec::new());
        let mut unscheduled = Vec::new();
        let mut found = |position, lineup: &[usize], played: &MatchRecord| {
            visit(position, lineup, played);
            miscounted.extend((!played.counted).then_some((played.id, false)));
        };
        let side_by_side = |played: &MatchRecord| {
            last_number = played.id.number;
            while let Some(earlier) = listed.next_if(|it| it.0.index + 1 < played.id.number) {
                missing.push(fixture(earlier));
            }
            let bots = || played.seats.iter().map(|seat| seat.bot);
            let is_it = |(position, lineup): &(Position, Lineup)| {
                position.index + 1 == played.id.number
                    && bots().eq(lineup.iter().map(|&bot| ids[bot]))
            };
            if let Some((position, lineup)) = listed.next_if(is_it) {
                return found(position, &lineup, played);
            }
            taken.push(played.id.number);
            unscheduled.extend(displaced.insert(bots().collect(), played.clone()));
        };
        // What is added meanwhile is of cycles that have been read.
        if cycle <= last_stored {
            store.each_match(cycle..=cycle, side_by_side)?;
        }
        missing.extend(listed.map(fixture));
        if !taken.is_empty() {
            let mut spare = breadth.max(last_number);
            missing.retain_mut(|fixture| {
                let bots = Vec::from_iter(fixture.lineup.iter().map(|&bot| ids[bot]));
                let played = displaced.remove(&bots);
                played.iter().for_each(|played| found(fixture.position, &fixture.lineup, played));
                // It keeps its place in the cycle, unless a match of another roster has that number.
                if played.is_none() && taken.binary_search(&fixture.id.number).is_ok() {
                    spare += 1;
                    fixture.id.number = spare;
                }
                played.is_none()
            });
        }
        let unscheduled = unscheduled.into_iter().chain(displaced.into_values());
        miscounted
            .extend(unscheduled.filter(|played| played.counted).map(|played| (played.id, true)));
        Ok(Comparison { missing, miscounted })
    }
}
