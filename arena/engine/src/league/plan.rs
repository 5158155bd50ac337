//! Compares the schedule with the database, one cycle at a time, to find what is missing.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use arena_results::{BotId, MatchId, MatchRecord, Store};

use super::fault_count::Position;
use super::fixtures::Fixtures;
use crate::engine::Engine;
use crate::error::Result;
use crate::schedule::Lineup;

/// So many matches of a plan's first cycle are showcases.
const SHOWCASES: u32 = 1000;

/// A scheduled match that is not stored.
#[derive(Debug)]
pub(super) struct Fixture {
    pub(super) position: Position,
    pub(super) id: MatchId,
    pub(super) lineup: Lineup,
    /// Whether it is recorded in any league, so that a report has some to show and runs no bot.
    pub(super) is_showcase: bool,
}

#[derive(Clone)]
pub(super) struct Plan<'a> {
    fixtures: Fixtures,
    cycles: RangeInclusive<u32>,
    /// By position in the roster.
    ids: &'a [BotId],
    /// The cycle that was read last.
    cycle: u32,
}

/// One cycle of the schedule beside its stored matches.
#[derive(Default)]
struct Comparison {
    missing: Vec<Fixture>,
    found: Vec<(Position, Lineup, MatchRecord)>,
    unscheduled: Vec<MatchRecord>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(fixtures: Fixtures, cycles: RangeInclusive<u32>, ids: &'a [BotId]) -> Self {
        Self { fixtures, cycle: cycles.start() - 1, cycles, ids }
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
            let Comparison { found, unscheduled, .. } = self.compare(cycle, store)?;
            for (position, lineup, played) in found {
                stored += 1;
                visit(position, &lineup, &played);
                if !played.counted {
                    store.set_counted(played.id, true)?;
                }
            }
            for played in unscheduled.iter().filter(|played| played.counted) {
                store.set_counted(played.id, false)?;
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
        mut visit: impl FnMut(Position, &[usize], &MatchRecord),
    ) -> Result<Option<Vec<Fixture>>> {
        if self.cycle >= *self.cycles.end() {
            return Ok(None);
        }
        let Comparison { mut missing, found, .. } = self.compare(self.cycle + 1, store)?;
        found.iter().for_each(|(position, lineup, played)| visit(*position, lineup, played));
        missing.sort_unstable_by_key(|fixture| fixture.position);
        Ok(Some(missing))
    }

    /// What `cycle` lacks, which must come after the one that was read last.
    pub(super) fn missing_in(&mut self, cycle: u32, store: &Store) -> Result<Vec<Fixture>> {
        Ok(self.compare(cycle, store)?.missing)
    }

    fn compare(&mut self, cycle: u32, store: &Store) -> Result<Comparison> {
        self.cycle = cycle;
        let mut comparison = Comparison::default();
        let mut stored: HashMap<Vec<BotId>, MatchRecord> = HashMap::new();
        let mut taken = Vec::new();
        store.each_match(cycle..=cycle, |played| {
            taken.push(played.id.number);
            let bots = played.seats.iter().map(|seat| seat.bot).collect();
            comparison.unscheduled.extend(stored.insert(bots, played.clone()));
        })?;
        let mut spare = self.fixtures.breadth().max(taken.last().copied().unwrap_or(0));
        let listed =
            if self.cycles.contains(&cycle) { self.fixtures.list(cycle) } else { Vec::new() };
        for (position, lineup) in listed {
            let bots = || lineup.iter().map(|&bot| self.ids[bot]).collect::<Vec<_>>();
            match if stored.is_empty() { None } else { stored.remove(&bots()) } {
                Some(played) => comparison.found.push((position, lineup, played)),
                None => {
                    // Its place in the cycle, unless a match of another roster has that number.
                    let mut number = position.index + 1;
                    if taken.binary_search(&number).is_ok() {
                        spare += 1;
                        number = spare;
                    }
                    let id = MatchId { cycle, number };
                    let is_showcase = cycle == *self.cycles.start() && position.index < SHOWCASES;
                    comparison.missing.push(Fixture { position, id, lineup, is_showcase });
                }
            }
        }
        comparison.unscheduled.extend(stored.into_values());
        Ok(comparison)
    }
}
