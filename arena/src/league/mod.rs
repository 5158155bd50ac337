//! Plays a league into its database: whatever of the schedule is not there yet.

mod desk;
mod discipline;
mod pass;
mod plan;
mod probe;
pub(crate) mod terms;

use arena_games::Info;
use arena_results::render::count;
use arena_results::{BotStatus, League, Store};
use desk::Desk;
use discipline::Discipline;
use pass::Pass;
use plan::Plan;

use crate::error::{Error, Result};
use crate::game::GameChoice;
use crate::roster::{self, Entrant};
use crate::schedule::Schedule;
use crate::{output, seeds};

/// One run of a league.
pub(crate) struct Run<'a> {
    pub(crate) store: &'a mut Store,
    pub(crate) league: League,
    pub(crate) game: &'a GameChoice,
    /// In the order of their labels, so that the order in which they were named does not matter.
    pub(crate) roster: &'a [Entrant],
    pub(crate) jobs: usize,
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
        Ok(())
    }

    /// Plays the league of the active bots, until it is whole or one of them must go.
    fn pass(&mut self, statuses: &[BotStatus], pool: &rayon::ThreadPool) -> Result<Option<usize>> {
        let active: Vec<_> =
            (0..statuses.len()).filter(|&bot| statuses[bot] == BotStatus::Active).collect();
        let game = self.game.build(active.len())?;
        let schedule = schedule(&self.league, game.info(), self.roster, &active);
        self.league.cycle_size = schedule.cycle_size();
        let (store, league) = (&*self.store, &self.league);

        let mut discipline = Discipline::new(league.max_faults);
        let (ids, stored) = store.transaction(|| {
            store.set_league(league)?;
            let records = self.roster.iter().map(|entrant| &entrant.record);
            let ids = store.set_roster(records.zip(statuses.iter().copied()))?;
            let plan = Plan::new(schedule.clone(), league.cycles, &ids);
            plan.reconcile(store, &mut discipline).map(|stored| (ids, stored))
        })?;
        let scheduled = u64::from(league.cycle_size) * u64::from(league.cycles);

        let pass = Pass {
            game: game.as_ref(),
            venue: roster::venue(self.game, active.len(), self.roster),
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
            let plan = Plan::new(schedule, league.cycles, &ids);
            let desk = Desk::new(self.store, plan, discipline, &bar);
            pool.broadcast(|_| pass.work(&desk));
            self.played += bar.position() - stored;
            bar.finish_and_clear();
            desk.close()?
        };
        if offender.is_none() {
            probe::probe_missing(&pass, &active, self.store, pool)?;
        }
        Ok(offender)
    }
}

/// The schedule of the bots at the positions `active` in `roster`.
pub(crate) fn schedule(
    league: &League,
    game: &Info,
    roster: &[Entrant],
    active: &[usize],
) -> Schedule {
    let plays = |bot: usize, seat| roster[bot].source.plays_in(game, seat);
    let seed = seeds::for_purpose(league.seed, "tables", "");
    Schedule::new(active, game.seats(), league.self_play, plays, seed)
}
