//! Sets a database beside its schedule.

use arena_results::{BotId, BotRecord, BotStatus, GameFacts, League, Store};

use super::fault_count::FaultCount;
use super::fixtures::Fixtures;
use super::plan::Plan;
use crate::engine::Engine;
use crate::error::Result;

/// A database beside the schedule of the bots that are still active.
pub(super) struct Review {
    pub(super) fixtures: Fixtures,
    /// By position in the roster.
    pub(super) ids: Vec<BotId>,
    /// It has seen the stored faults.
    pub(super) faults: FaultCount,
    pub(super) stored: u64,
    pub(super) scheduled: u64,
}

impl Review {
    /// Stores the settings and the roster, and makes exactly the scheduled matches count.
    pub(super) fn new(
        engine: &Engine,
        store: &Store,
        league: &mut League,
        game: &GameFacts,
        roster: &[&BotRecord],
        statuses: &[BotStatus],
        removes_forfeits: bool,
    ) -> Result<Self> {
        let fixtures = Fixtures::new(league, game, roster, statuses);
        league.facts = Some(game.clone());
        league.cycle_size = fixtures.cycle_size();
        let mut faults = FaultCount::new(league.max_faults);
        let (ids, stored) = store.transaction(|| {
            store.set_league(league)?;
            let ids = store.set_roster(roster.iter().copied().zip(statuses.iter().copied()))?;
            if removes_forfeits {
                store.remove_forfeits(league.cycles)?;
            }
            Plan::new(fixtures.clone(), league.cycles, &ids)
                .reconcile(engine, store, |at, lineup, played| {
                    faults.note_match(at, lineup, played)
                })
                .map(|stored| (ids, stored))
        })?;
        let scheduled = fixtures.count(engine, league.cycles)?;
        Ok(Self { fixtures, ids, faults, stored, scheduled })
    }
}
