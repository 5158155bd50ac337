//! Predicts how long a league takes and what it spends, from a sample of its matches.

use std::time::{Duration, Instant};

use arena_results::{BotStatus, League, MatchId};

use super::fixtures::{Fixtures, headcount};
use super::plan::Fixture;
use super::prepare::{self, Prepared};
use super::source::{self, AlwaysRecorded};
use super::spec::LeagueSpec;
use crate::context::MatchContext;
use crate::engine::Engine;
use crate::error::Result;
use crate::event::Task;
use crate::play::Pool;
use crate::remote::{Account, Forecast};
use crate::roster::{self, Entrant};

/// No batch of the sample is begun after this long.
const ENOUGH_TIME: Duration = Duration::from_secs(2);
const LARGEST_BATCH: usize = 20_000;

/// How long a league would take from its start, if no bot were disqualified.
pub struct Estimate {
    /// The settings that hold. With a time to play for, its cycles are those that would fit.
    pub league: League,
    /// The bots that take part.
    pub bots: usize,
    /// The matches of the whole league.
    pub matches: u64,
    /// The seconds that they would take.
    pub seconds: f64,
    /// The matches of the sample.
    pub sampled: u64,
    /// Those of them that were forfeited.
    pub forfeited: u64,
    /// What its remote bots would spend, in all shards together. The seconds leave out their services.
    pub forecast: Option<Forecast>,
    /// The matches of the whole league that have a remote bot.
    pub(super) paid_matches: f64,
}

/// Times the first matches of the league's schedule. No file is created or changed, and no service is asked.
pub fn estimate(engine: &Engine, spec: &LeagueSpec) -> Result<Estimate> {
    sample(engine, spec, &prepare::prepare(engine, spec)?.0)
}

pub(super) fn sample(engine: &Engine, spec: &LeagueSpec, prepared: &Prepared) -> Result<Estimate> {
    let (Prepared { game, facts, roster, .. }, mut league) = (prepared, prepared.league.clone());
    let records = Vec::from_iter(roster.iter().map(Entrant::record));
    let statuses = vec![BotStatus::Active; records.len()];
    let whole = League { shard: None, interleaved: true, ..league.clone() };
    let fixtures = Fixtures::new(&whole, facts, &records, &statuses);
    let cycle_size = u64::from(fixtures.cycle_size());
    if spec.duration.is_some() {
        league.cycles = spec.cycles.unwrap_or(LeagueSpec::MOST_CYCLES);
    }
    let matches = |league: &League| match (league.pairing, league.shard) {
        (Some(_), _) => league.matches_in_rounds(records.len(), &[]),
        (None, shard) => {
            (cycle_size * u64::from(league.cycles)).div_ceil(shard.map_or(1, |it| it.count.into()))
        }
    };

    let context = MatchContext::new(
        engine,
        game,
        headcount(&league, &records, &statuses),
        spec.limits_in(&league),
    )?;
    let account = Account::of_league(&spec.remote, &league, Default::default()).rehearsal();
    let (pool, bots) = (Pool::new(&context.paid_by(&account), spec.jobs)?, roster::bots_of(roster));
    let always = AlwaysRecorded::new(&whole, &records);
    let mut fixtures = in_order_of_play(fixtures);
    // A small league is sampled in whole cycles, and a large one in turns that have every bot.
    let mut batch =
        if cycle_size <= 8 * bots.len() as u64 { cycle_size as usize } else { 2 * bots.len() };
    let (started, mut timed) = (Instant::now(), Vec::new());
    let (mut sampled, mut forfeited, mut paid) = (0, 0, 0);
    while timed.is_empty() || started.elapsed() < ENOUGH_TIME && sampled < matches(&league) {
        let task = engine.start_task(Task::Matches, sampled, sampled + batch as u64);
        let begun = Instant::now();
        let fixtures = Vec::from_iter(fixtures.by_ref().take(batch));
        paid += fixtures.iter().filter(|fixture| fixture.is_paid(&bots)).count();
        let jobs =
            Vec::from_iter(fixtures.iter().map(|it| source::job(&whole, &bots, &always, it)));
        let played = pool.play_all(&bots, &jobs, |count| task.advance(count))?;
        timed.push((begun.elapsed().as_secs_f64(), batch as f64));
        sampled += batch as u64;
        forfeited += played.iter().filter(|it| it.outcome.verdict.has_fault()).count() as u64;
        batch *= if 2 * batch <= LARGEST_BATCH { 2 } else { 1 };
    }

    // The first batch also starts the workers, so it is used only if it is all there is.
    let steady = &timed[usize::from(timed.len() > 1)..];
    let pace =
        steady.iter().map(|it| it.0).sum::<f64>() / steady.iter().map(|it| it.1).sum::<f64>();
    if let Some(duration) = spec.duration {
        let fitting = duration.0.as_secs_f64() / (pace * cycle_size as f64);
        league.cycles = (fitting as u32).clamp(1, league.cycles);
    }
    let matches = matches(&league);
    let seconds = pace * matches as f64;
    let times = matches as f64 / sampled as f64;
    let in_all_shards = times * f64::from(league.shard.map_or(1, |shard| shard.count));
    let (forecast, paid_matches) = (account.forecast(in_all_shards), paid as f64 * in_all_shards);
    Ok(Estimate {
        league,
        bots: bots.len(),
        matches,
        seconds,
        sampled,
        forfeited,
        forecast,
        paid_matches,
    })
}

fn in_order_of_play(mut fixtures: Fixtures) -> impl Iterator<Item = Fixture> {
    (1..).flat_map(move |cycle| {
        let mut listed = Vec::from_iter(fixtures.list(cycle));
        listed.sort_unstable();
        listed.into_iter().map(move |(position, lineup)| {
            let id = MatchId { cycle, number: position.index + 1 };
            Fixture { position, id, lineup, is_showcase: false }
        })
    })
}
