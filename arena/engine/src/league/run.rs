//! One run of a league.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use arena_core::referee::Stop;
use arena_results::{BotId, BotRecord, BotStatus, League, MatchId, Store};

use super::fixtures::{Fixtures, headcount};
use super::plan::{Fixture, Plan};
use super::prepare::{self, Prepared};
use super::review::Review;
use super::source::{self, MissingMatches};
use super::spec::LeagueSpec;
use crate::bots::Bot;
use crate::engine::Engine;
use crate::error::{Error, Repeat, Result};
use crate::event::{Notice, Task};
use crate::play::{self, MatchContext, Pool};
use crate::roster::{self, Entrant};
use crate::seeds;

/// A league that is ready to play what its database lacks.
pub struct LeagueRun {
    engine: Engine,
    spec: LeagueSpec,
    prepared: Prepared,
    played: u64,
}

impl LeagueRun {
    /// Finds and tries the bots, and claims the database. Nothing is created or changed until all
    /// the input has been checked.
    pub fn prepare(engine: &Engine, spec: &LeagueSpec) -> Result<Self> {
        let prepared = prepare::prepare(engine, spec)?;
        Ok(Self { engine: engine.clone(), spec: spec.clone(), prepared, played: 0 })
    }

    /// The database, from which the standings are read.
    pub fn store(&self) -> &Store {
        &self.prepared.store
    }

    /// The settings that hold.
    pub fn settings(&self) -> &League {
        &self.prepared.league
    }

    /// The bots, in the order of their labels.
    pub fn roster(&self) -> &[Entrant] {
        &self.prepared.roster
    }

    /// The matches that this run has added, also if it was stopped.
    pub fn played(&self) -> u64 {
        self.played
    }

    /// Plays to the end. Disqualifications are not taken from the file but found again, from the
    /// stored faults, so they follow any change to the roster.
    pub fn play(&mut self) -> Result<()> {
        let mut statuses = vec![BotStatus::Active; self.roster().len()];
        while let Some(offender) = self.play_active(&statuses)? {
            statuses[offender] = BotStatus::Disqualified;
            let bot = self.roster()[offender].label().to_owned();
            let faults = u64::from(self.settings().max_faults) + 1;
            self.engine.notify(Notice::Disqualified { bot, faults });
        }
        Ok(self.store().require_in_place()?)
    }

    /// Plays the league of the active bots, until it is whole or one of them must go.
    fn play_active(&mut self, statuses: &[BotStatus]) -> Result<Option<usize>> {
        let Self { engine, spec, prepared, played } = self;
        let Prepared { store, league, game, facts, roster } = prepared;
        let records = Vec::from_iter(roster.iter().map(Entrant::record));
        let retries_faults = std::mem::take(&mut spec.retry_faults);
        let Review { fixtures, ids, faults, stored, scheduled } =
            Review::new(engine, store, league, facts, &records, statuses, retries_faults)?;
        let headcount = headcount(league, &records, statuses);
        let context = MatchContext::new(engine, game, headcount, (&*league).into())?;
        let (pool, bots) = (Pool::new(&context, spec.jobs)?, roster::bots_of(roster));
        let offender = if stored == scheduled {
            faults.offender()
        } else {
            let mut missing = MissingMatches {
                engine,
                store,
                plan: Plan::new(fixtures.clone(), league.cycles, &ids),
                faults,
                ids: &ids,
                records_all: league.record,
                task: engine.start_task(Task::Matches, stored, scheduled),
                played,
                open: BTreeMap::new(),
            };
            let job = |fixture: &Fixture| source::job(league, &bots, fixture);
            match pool.run(&bots, &mut missing, job) {
                Err(Error::Game(mut error)) => {
                    let mut plan = Plan::new(fixtures, league.cycles, &ids);
                    for cycle in missing.open_cycles() {
                        let unplayed = plan.missing_in(cycle, store)?;
                        if let Some(failed) =
                            unplayed.iter().find(|it| Some(job(it).seats[0].1) == error.first_seed)
                        {
                            error.repeat = Repeat::Match(store.path().to_owned(), failed.id);
                        }
                    }
                    return Err(Error::Game(error));
                }
                ended => ended?,
            }
            missing.close()?
        };
        if offender.is_none() {
            let is_ours =
                |bot| league.shard.is_none_or(|own| bot as u32 % own.count + 1 == own.index);
            let is_probed = |&bot: &usize| statuses[bot] == BotStatus::Active && is_ours(bot);
            let probed = (0..bots.len()).filter(is_probed).map(|bot| (ids[bot], &bots[bot]));
            probe_missing(&pool, league.seed, probed.collect(), store)?;
        }
        Ok(offender)
    }
}

/// The bots, by seat, of a match that a stored league has on its schedule and has not played.
pub fn scheduled_match(store: &Store, id: MatchId) -> Result<Option<Vec<BotRecord>>> {
    let (league, roster) = (store.settings()?, store.roster()?);
    let Some(facts) = league.facts.as_ref().filter(|_| id.cycle > 0) else { return Ok(None) };
    let (ids, records, statuses): (Vec<_>, Vec<_>, Vec<_>) =
        roster.iter().map(|(id, bot, status)| (*id, bot, *status)).collect();
    let mut plan =
        Plan::new(Fixtures::new(&league, facts, &records, &statuses), league.cycles, &ids);
    let found = plan.missing_in(id.cycle, store)?.into_iter().find(|fixture| fixture.id == id);
    Ok(found.map(|fixture| fixture.lineup.iter().map(|&bot| records[bot].clone()).collect()))
}

/// Measures the exploitability of those of `bots` that have no stored figure, in games that can
/// tell. A bot that fails under the probe gets none; only its matches can give it faults.
fn probe_missing(
    pool: &Pool,
    seed: u64,
    mut bots: Vec<(BotId, &Bot)>,
    store: &mut Store,
) -> Result<()> {
    let (known, engine) = (store.exploitabilities()?, pool.context.engine());
    bots.retain(|(id, _)| !known.contains_key(id));
    let task = engine.start_task(Task::Probes, 0, bots.len() as u64);
    let shared = Mutex::new((bots.into_iter(), store));
    let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
    let next = || lock().0.next();
    pool.on_each_thread(|| {
        while let Some((id, bot)) = next() {
            match play::probe(&pool.context, bot, seeds::for_purpose(seed, "probe", &bot.label)) {
                Ok(Some(figure)) => lock().1.set_exploitability(id, figure)?,
                // A worker asks all that the game wants to, so the game cannot tell for any bot.
                Ok(None) if bot.kind.code().is_some() => break,
                Ok(None) => {}
                Err(Stop::Fault(fault)) => {
                    engine.notify(Notice::NotProbed { bot: bot.label.to_string(), fault });
                }
                Err(Stop::Abort(abort)) => return Err(abort.into()),
            }
            task.advance(1);
        }
        Ok(())
    })
}
