//! One run of a league.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};

use arena_core::referee::Stop;
use arena_results::analysis::SummaryOptions;
use arena_results::{BotId, BotStatus, League, MatchId, RunningTotals, Store, Summary};
use arena_scoring::Score;

use super::budget;
use super::fault_count::{FaultCount, Offender};
use super::fixtures::{Fixtures, headcount};
use super::plan::{Fixture, Plan};
use super::prepare::{self, Prepared};
use super::returning::ReturningBots;
use super::review::{self, Review};
use super::rounds::{self, Next, Rounds};
use super::source::{self, AlwaysRecorded, MissingMatches, Stage};
use super::spec::LeagueSpec;
use super::time_budget::TimeBudget;
use super::timing::Timing;
use crate::bots::Bot;
use crate::context::MatchContext;
use crate::engine::Engine;
use crate::error::{Error, Repeat, Result};
use crate::event::{Notice, Task};
use crate::games::GameChoice;
use crate::limits::TimeLimit;
use crate::play::{self, Pool};
use crate::remote::{Account, Forecast};
use crate::roster::{self, Entrant, Entry};
use crate::seeds;
use crate::seeds::LeagueLuck;
use crate::sync::lock;

/// A league that is ready to play what its database lacks.
pub struct LeagueRun {
    engine: Engine,
    spec: LeagueSpec,
    prepared: Prepared,
    store: Store,
    /// What its matches are announced as.
    task: Task,
    /// Whether it measures exploitability.
    probes: bool,
    played: u64,
    /// Of the league as it was last played or checked.
    totals: Option<RunningTotals>,
    /// If it has a remote bot.
    paid: Option<(Arc<Account>, Forecast)>,
    /// Once the budget has stopped it, the leading cycles that need no more paid match.
    paid_cycles: u32,
    returning: ReturningBots,
}

impl LeagueRun {
    /// Finds and tries the bots, and claims the database. Nothing is created or changed until all
    /// the input has been checked. A remote bot [needs a budget](Error::NeedsBudget).
    pub fn prepare(engine: &Engine, spec: &LeagueSpec) -> Result<Self> {
        Self::claim(engine, spec, prepare::prepare(engine, spec)?, true)
    }

    /// The same for bots and entries that have been tried in `game` already. Nobody is probed.
    pub(crate) fn among(
        engine: &Engine,
        spec: &LeagueSpec,
        game: &GameChoice,
        field: (&[Entrant], &[Entry]),
    ) -> Result<Self> {
        Self::claim(engine, spec, prepare::prepare_among(engine, spec, game, field)?, false)
    }

    fn claim(
        engine: &Engine,
        spec: &LeagueSpec,
        (mut prepared, existing): (Prepared, Option<Store>),
        probes: bool,
    ) -> Result<Self> {
        let paid = budget::open_account(engine, spec, &prepared, existing.as_ref())?;
        let store = prepare::claim_store(engine, spec, &mut prepared, existing)?;
        let (engine, spec) = (engine.clone(), spec.clone());
        Ok(Self {
            engine,
            spec,
            prepared,
            returning: ReturningBots::in_store(&store)?,
            store,
            task: Task::Matches,
            probes,
            played: 0,
            totals: None,
            paid,
            paid_cycles: 0,
        })
    }

    /// The database, from which the standings are read.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// The settings that hold.
    pub fn settings(&self) -> &League {
        &self.prepared.league
    }

    /// The bots, in the order of their labels.
    pub fn roster(&self) -> &[Entrant] {
        &self.prepared.roster
    }

    /// What its remote bots are expected to spend in all its cycles, if it has any.
    pub fn forecast(&self) -> Option<&Forecast> {
        self.paid.as_ref().map(|(_, forecast)| forecast)
    }

    /// The matches that this run has added, also if it was stopped.
    pub fn played(&self) -> u64 {
        self.played
    }

    /// The standings, by `score` or else by the league's own.
    pub fn summary(&mut self, score: Option<Score>, options: &SummaryOptions) -> Result<Summary> {
        Ok(match self.totals.take() {
            Some(totals) => totals.finish(&self.store, score, options),
            None => Summary::read_with(&self.store, score, options),
        }?)
    }

    /// Plays to the end, or until it is [over its budget](Error::OverBudget). It is then cut to its whole
    /// cycles, if it has any.
    pub fn play(&mut self) -> Result<()> {
        let played = match self.spec.duration {
            Some(duration) => self.play_for(duration),
            None => self.play_whole(Self::announce_disqualifications),
        };
        let league = &mut self.prepared.league;
        let may_be_cut = self.paid_cycles > 0 && league.pairing.is_none() && league.shard.is_none();
        if matches!(played, Err(Error::OverBudget(_))) && may_be_cut {
            league.planned_cycles = self.spec.duration.is_none().then_some(league.cycles);
            league.cycles = self.paid_cycles;
            self.play_whole(Self::announce_disqualifications)?;
        }
        played.and_then(|()| Ok(self.store.require_in_place()?))
    }

    /// Plays to the end of so many cycles, in place of those that it was prepared with.
    pub(crate) fn play_cycles(&mut self, cycles: u32) -> Result<()> {
        self.prepared.league.cycles = cycles;
        self.play()
    }

    /// Plays the league with more and more cycles, so that it is an ordinary one at every moment.
    fn play_for(&mut self, duration: TimeLimit) -> Result<()> {
        let most = self.spec.cycles.unwrap_or(LeagueSpec::MOST_CYCLES);
        let begun = match self.store.league()? {
            Some(stored) => stored.cycles.min(self.store.last_cycle()?),
            None => 0,
        };
        let mut budget = TimeBudget::start(duration.0);
        self.task = Task::MatchesUntil(budget.end());
        let mut next = Some(begun.clamp(1, most));
        while let Some(cycles) = next {
            self.prepared.league.cycles = cycles;
            // Under a rate, more cycles can bring a disqualified bot back.
            self.play_whole(|_| {})?;
            let has_matches = self.settings().cycle_size > 0;
            let more = budget.next_step().filter(|_| cycles < most && has_matches);
            next = more.map(|more| cycles.saturating_add(more).min(most));
        }
        self.announce_disqualifications();
        Ok(())
    }

    /// Disqualifications are not taken from the file but found again, from the stored faults, so
    /// they follow any change to the roster. `announce` is called after each.
    fn play_whole(&mut self, announce: fn(&Self)) -> Result<()> {
        self.prepared.league.final_faults.clear();
        loop {
            let offender = match self.play_active() {
                Err(error @ Error::BrokenTrust(_)) => return self.forget_trusted().and(Err(error)),
                played => played?,
            };
            let Some(offender) = offender else { return Ok(()) };
            let Prepared { league, roster, .. } = &mut self.prepared;
            let records = Vec::from_iter(roster.iter().map(Entrant::record));
            review::disqualify(league, &records, offender);
            announce(self);
        }
    }

    /// Deletes the matches that were played on trust, and all that followed from them.
    fn forget_trusted(&mut self) -> Result<()> {
        let Self { engine, store, prepared: Prepared { league, facts, roster, .. }, .. } = self;
        store.transaction(|| store.remove_trusted())?;
        league.final_faults.clear();
        let records = Vec::from_iter(roster.iter().map(Entrant::record));
        match league.pairing {
            Some(pairing) => {
                Rounds::start(engine, store, league, pairing, &records, false).map(drop)
            }
            None => Review::new(engine, store, league, facts, &records, false).map(drop),
        }
    }

    fn announce_disqualifications(&self) {
        for (bot, &faults) in &self.settings().final_faults {
            self.engine.notify(Notice::Disqualified { bot: bot.clone(), faults });
        }
    }

    /// Plays the league of the active bots, until it is whole or a bot must go.
    fn play_active(&mut self) -> Result<Option<Offender>> {
        let Self {
            engine,
            spec,
            prepared,
            store,
            task,
            probes,
            played,
            totals: last_totals,
            paid,
            paid_cycles,
            returning,
        } = self;
        let Prepared { league, game, facts, roster } = prepared;
        *last_totals = None;
        let records = Vec::from_iter(roster.iter().map(Entrant::record));
        let statuses = review::statuses(league, &records);
        let headcount = headcount(league, &records, &statuses);
        let mut context = MatchContext::new(engine, game, headcount, spec.limits_in(league))?;
        context.account = paid.as_ref().map(|(account, _)| account.clone());
        let (pool, bots) = (Pool::new(&context, spec.jobs)?, roster::bots_of(roster));
        let always = &AlwaysRecorded::new(league, &records);
        let mut stages = StageRunner {
            pool: &pool,
            bots: &bots,
            always,
            task: *task,
            played,
            paid_cycles,
            returning,
        };
        let retries_faults = std::mem::take(&mut spec.retry_faults);
        let (ids, offender) = if let Some(pairing) = league.pairing {
            league.facts = Some(facts.clone());
            let (mut rounds, mut next) =
                Rounds::start(engine, store, league, pairing, &records, retries_faults)?;
            let offender = loop {
                let stage = match next {
                    Next::Play(stage) => stage,
                    Next::End(offender) => break offender,
                };
                if let Some(offender) = stages.play(league, store, rounds.ids(), *stage, None)? {
                    break Some(offender);
                }
                next = store.transaction(|| rounds.advance(engine, store))?;
            };
            (rounds.ids().to_vec(), offender)
        } else {
            let Review { fixtures, ids, allowances, mut offender, stored, scheduled, mut totals } =
                Review::new(engine, store, league, facts, &records, retries_faults)?;
            if stored < scheduled {
                let (cycles, faults) = (1..=league.cycles, FaultCount::new(allowances));
                let stage = Stage { fixtures, cycles, faults, stored, scheduled };
                drop(totals);
                totals = RunningTotals::new(store, league)?;
                offender = stages.play(league, store, &ids, stage, totals.as_mut())?;
            }
            *last_totals = totals.filter(|_| offender.is_none());
            (ids, offender)
        };
        if offender.is_none() {
            let is_ours =
                |bot| league.shard.is_none_or(|own| bot as u32 % own.count + 1 == own.index);
            let is_probed =
                |&bot: &usize| *probes && statuses[bot] == BotStatus::Active && is_ours(bot);
            let probed = (0..bots.len()).filter(is_probed).map(|bot| (ids[bot], &bots[bot]));
            probe_missing(&pool, league.seed, probed.collect(), store)?;
            if !play::has_own_game(league) {
                play::tape_worst(&pool, LeagueLuck::of(league), store)?;
            }
        }
        Ok(offender)
    }
}

/// What plays the stages of one run.
struct StageRunner<'a> {
    pool: &'a Pool,
    bots: &'a Arc<[Bot]>,
    always: &'a AlwaysRecorded,
    task: Task,
    played: &'a mut u64,
    paid_cycles: &'a mut u32,
    returning: &'a mut ReturningBots,
}

impl StageRunner<'_> {
    /// Plays what `store` lacks of `stage`, until it is whole or a bot must go.
    fn play(
        &mut self,
        league: &League,
        store: &mut Store,
        ids: &[BotId],
        stage: Stage,
        totals: Option<&mut RunningTotals>,
    ) -> Result<Option<Offender>> {
        let Stage { fixtures, cycles, faults, stored, scheduled } = stage;
        let (engine, mut plan) = (self.pool.context.engine(), Plan::new(fixtures, cycles, ids));
        let mut missing = MissingMatches {
            context: &self.pool.context,
            returning: self.returning,
            store,
            plan: plan.clone(),
            faults,
            ids,
            bots: self.bots,
            stored_files: HashMap::new(),
            records_all: league.record,
            always: self.always,
            timing: Timing::default(),
            totals,
            task: engine.start_task(self.task, stored, scheduled),
            played: self.played,
            open: BTreeMap::new(),
        };
        let job = |fixture: &Fixture| source::job(league, self.bots, self.always, fixture);
        match self.pool.run(self.bots, &mut missing, job) {
            Err(Error::Game(mut error)) => {
                for cycle in missing.open_cycles() {
                    let unplayed = plan.missing_in(cycle, store)?;
                    if let Some(failed) =
                        unplayed.iter().find(|it| Some(job(it).seats[0].1) == error.first_seed)
                    {
                        error.repeat = Repeat::Match(store.path().to_owned(), failed.id);
                    }
                }
                Err(Error::Game(error))
            }
            Err(Error::OverBudget(budget)) => {
                for cycle in missing.open_cycles() {
                    *self.paid_cycles = cycle - 1;
                    if plan.missing_in(cycle, store)?.iter().any(|it| it.is_paid(self.bots)) {
                        break;
                    }
                }
                Err(Error::OverBudget(budget))
            }
            ended => ended.and_then(|()| missing.close()),
        }
    }
}

/// The bots, by seat, of a match that a stored league has on its schedule and has not played.
pub fn scheduled_match(store: &Store, id: MatchId) -> Result<Option<Vec<BotId>>> {
    let (league, roster) = (store.settings()?, store.roster()?);
    let Some(facts) = league.facts.as_ref().filter(|_| id.cycle > 0) else { return Ok(None) };
    let (ids, records, statuses): (Vec<_>, Vec<_>, Vec<_>) =
        roster.iter().map(|(id, bot, status)| (*id, bot, *status)).collect();
    let (fixtures, cycles) = match league.pairing {
        Some(pairing) => rounds::open_stage(&league, pairing, &store.ties()?, &ids),
        None => (Fixtures::new(&league, facts, &records, &statuses), 1..=league.cycles),
    };
    let missing = Plan::new(fixtures, cycles, &ids).missing_in(id.cycle, store)?;
    let found = missing.into_iter().find(|fixture| fixture.id == id);
    Ok(found.map(|fixture| fixture.lineup.iter().map(|&bot| ids[bot]).collect()))
}

/// Measures the exploitability of those of `bots` that have no stored figure, in games that can
/// tell. An unrepeatable bot gets none, and nor does one that fails under the probe; only its
/// matches can give it faults.
fn probe_missing(
    pool: &Pool,
    seed: u64,
    mut bots: Vec<(BotId, &Bot)>,
    store: &mut Store,
) -> Result<()> {
    let (known, engine) = (store.exploitabilities()?, pool.context.engine());
    let thinking = store.thinking()?;
    bots.retain(|(id, bot)| {
        bot.service.is_none()
            && !known.contains_key(id)
            && thinking.get(id).is_none_or(|it| !it.is_unrepeatable)
    });
    if bots.is_empty() || !play::can_probe(&pool.context) {
        return Ok(());
    }
    let task = engine.start_task(Task::Probes, 0, bots.len() as u64);
    let shared = Mutex::new((bots.into_iter(), store));
    let next = || lock(&shared).0.next();
    pool.on_each_thread(|| {
        while let Some((id, bot)) = next() {
            match play::probe(&pool.context, bot, seeds::for_purpose(seed, "probe", &bot.label)) {
                Ok(Some(figure)) => lock(&shared).1.set_exploitability(id, figure)?,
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
