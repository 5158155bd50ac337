//! Plays a league into its database: whatever of the schedule is not there yet.

mod desk;
mod discipline;
mod fixtures;
pub(crate) mod merge;
mod pass;
mod plan;
mod probe;
pub(crate) mod terms;

use arena_results::render::count;
use arena_results::{BotId, BotRecord, BotStatus, GameFacts, League, Store};
use desk::Desk;
use discipline::Discipline;
pub(crate) use fixtures::{Fixtures, headcount};
use pass::Pass;
use plan::Plan;

use crate::error::{Error, Result};
use crate::game::GameChoice;
use crate::output;
use crate::roster::{self, Entrant};

/// One run of a league.
pub(crate) struct Run<'a> {
    pub(crate) store: &'a mut Store,
    pub(crate) league: League,
    pub(crate) game: &'a GameChoice,
    pub(crate) facts: &'a GameFacts,
    /// In the order of their labels, so that the order in which they were named does not matter.
    pub(crate) roster: &'a [Entrant],
    pub(crate) jobs: usize,
    /// Whether the stored forfeits are still to be removed, and so played again.
    pub(crate) retries_faults: bool,
    /// The matches that this run has added.
    pub(crate) played: u64,
}

impl Run<'_> {
    /// Plays to the end. Disqualifications are not taken from the file but found again, from the
    /// stored faults, so they follow any change to the roster.
    pub(crate) fn play(&mut self) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs).build();
        let pool = pool.map_err(|error| Error::failure("start threads", error))?;
        let mut statuses = vec![BotStatus::Active; self.roster.len()];
        while let Some(offender) = self.pass(&statuses, &pool)? {
            statuses[offender] = BotStatus::Disqualified;
            let faults = count(u64::from(self.league.max_faults) + 1, "fault", "faults");
            output::warn(format_args!(
                "{} is disqualified for {faults}",
                self.roster[offender].label()
            ));
        }
        Ok(self.store.require_in_place()?)
    }

    /// Plays the league of the active bots, until it is whole or one of them must go.
    fn pass(&mut self, statuses: &[BotStatus], pool: &rayon::ThreadPool) -> Result<Option<usize>> {
        let records: Vec<_> = self.roster.iter().map(|entrant| &entrant.record).collect();
        let retries_faults = std::mem::take(&mut self.retries_faults);
        let Review { fixtures, ids, discipline, stored, scheduled } = Review::new(
            self.store,
            &mut self.league,
            self.facts,
            &records,
            statuses,
            retries_faults,
        )?;
        let league = &self.league;
        let headcount = headcount(league, &records, statuses);
        let game = self.game.build(headcount)?;
        let pass = Pass {
            game: game.as_ref(),
            venue: roster::venue(self.game, headcount, self.roster),
            limits: terms::limits(league),
            seed: league.seed,
            records_all: league.record,
            labels: self.roster.iter().map(Entrant::label).collect(),
            ids: &ids,
        };
        let offender = if stored == scheduled {
            discipline.offender()
        } else {
            let bar = output::progress_bar(stored, scheduled, "matches");
            let plan = Plan::new(fixtures, league.cycles, &ids);
            let desk = Desk::new(self.store, plan, discipline, &bar);
            pool.broadcast(|_| pass.work(&desk));
            let offender = desk.close();
            self.played += bar.position() - stored;
            bar.finish_and_clear();
            offender?
        };
        if offender.is_none() {
            let is_ours =
                |bot| league.shard.is_none_or(|own| bot as u32 % own.count + 1 == own.index);
            let is_probed = |&bot: &usize| statuses[bot] == BotStatus::Active && is_ours(bot);
            let bots: Vec<_> = (0..statuses.len()).filter(is_probed).collect();
            probe::probe_missing(&pass, &bots, self.store, pool)?;
        }
        Ok(offender)
    }
}

/// A database beside the schedule of the bots that are still active.
struct Review {
    fixtures: Fixtures,
    /// By position in the roster.
    ids: Vec<BotId>,
    /// It has seen the stored faults.
    discipline: Discipline,
    stored: u64,
    scheduled: u64,
}

impl Review {
    /// Stores the settings and the roster, and makes exactly the scheduled matches count.
    fn new(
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
        let mut discipline = Discipline::new(league.max_faults);
        let (ids, stored) = store.transaction(|| {
            store.set_league(league)?;
            let ids = store.set_roster(roster.iter().copied().zip(statuses.iter().copied()))?;
            if removes_forfeits {
                store.remove_forfeits(league.cycles)?;
            }
            Plan::new(fixtures.clone(), league.cycles, &ids)
                .reconcile(store, |at, lineup, played| discipline.note_match(at, lineup, played))
                .map(|stored| (ids, stored))
        })?;
        let scheduled = fixtures.count(league.cycles)?;
        Ok(Self { fixtures, ids, discipline, stored, scheduled })
    }
}
