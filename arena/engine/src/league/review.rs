//! Sets a database beside its schedule.

use arena_results::{BotId, BotRecord, BotStatus, GameFacts, League, RunningTotals, Store};

use super::fault_count::{FaultCount, Offender};
use super::fixtures::Fixtures;
use super::plan::Plan;
use crate::engine::Engine;
use crate::error::Result;

/// A database beside the schedule of the bots that are still active.
pub(super) struct Review {
    pub(super) fixtures: Fixtures,
    /// By position in the roster.
    pub(super) ids: Vec<BotId>,
    /// The faults that each bot may have.
    pub(super) allowances: Vec<u64>,
    /// The bot that the stored faults disqualify.
    pub(super) offender: Option<Offender>,
    pub(super) stored: u64,
    pub(super) scheduled: u64,
    /// Of the stored matches, if they may be all.
    pub(super) totals: Option<RunningTotals>,
}

impl Review {
    /// Stores the settings and the roster, and makes exactly the scheduled matches count.
    pub(super) fn new(
        engine: &Engine,
        store: &Store,
        league: &mut League,
        game: &GameFacts,
        roster: &[&BotRecord],
        removes_forfeits: bool,
    ) -> Result<Self> {
        let fixtures = Fixtures::new(league, game, roster, &statuses(league, roster));
        league.facts = Some(game.clone());
        league.cycle_size = fixtures.cycle_size();
        let allowances = fixtures.allowances(engine, league)?;
        let mut faults = FaultCount::new(allowances.clone());
        let mut totals = None;
        let (ids, stored) = store.transaction(|| {
            let ids = enrol(store, league, roster)?;
            if removes_forfeits {
                store.remove_forfeits(league.cycles)?;
            }
            store.discount(league.cycles.saturating_add(1)..=u32::MAX)?;
            if store.last_cycle()? >= league.cycles {
                totals = RunningTotals::new(store, league)?;
            }
            Plan::new(fixtures.clone(), 1..=league.cycles, &ids)
                .reconcile(engine, store, |at, lineup, played| {
                    faults.note_in_order(at, lineup, played);
                    totals.iter_mut().for_each(|totals| totals.add(played, at.cycle));
                })
                .map(|stored| (ids, stored))
        })?;
        let scheduled = fixtures.count(engine, league.cycles)?;
        Ok(Self {
            fixtures,
            ids,
            allowances,
            offender: faults.offender(),
            stored,
            scheduled,
            totals,
        })
    }
}

/// Whether each bot is active, or has been [disqualified](disqualify).
pub(super) fn statuses(league: &League, roster: &[&BotRecord]) -> Vec<BotStatus> {
    let status = |bot: &&BotRecord| match league.final_faults.get(&bot.label) {
        Some(_) => BotStatus::Disqualified,
        None => BotStatus::Active,
    };
    roster.iter().map(status).collect()
}

pub(super) fn disqualify(league: &mut League, roster: &[&BotRecord], offender: Offender) {
    league.final_faults.insert(roster[offender.bot].label.clone(), offender.faults);
}

/// Stores the settings and the roster, and returns the bots' ids. Call it within a transaction.
pub(super) fn enrol(store: &Store, league: &League, roster: &[&BotRecord]) -> Result<Vec<BotId>> {
    store.set_league(league)?;
    Ok(store.set_roster(roster.iter().copied().zip(statuses(league, roster)))?)
}
