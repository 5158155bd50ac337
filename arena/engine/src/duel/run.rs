//! From a specification to a duel's verdict.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use arena_core::{Info, Measure};
use arena_results::{Budget, Cost, Store};
use arena_scoring::{Evidence, Method, Score};

use super::cycles::Cycles;
use super::file::DuelFile;
use super::pairing::{BOT, Pairing, RIVAL};
use super::standing::{self, DuelStanding, DuelTerms};
use super::tally::{DuelTally, FaultTally};
use crate::bots::Bot;
use crate::check::require_conformance;
use crate::context::MatchContext;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::games::GameFinder;
use crate::input::InputText;
use crate::job::Job;
use crate::league::{self, LeagueSpec};
use crate::limits::Limits;
use crate::play::Pool;
use crate::remote::{Account, Forecast, RemoteSpec};
use crate::roster::{self, BotSources, Entrant, IfItFails, KnownBots, RosterBuilder};
use crate::{job, seeds};

/// The game is built as for a league of two.
const HEADCOUNT: usize = 2;

/// How far the threads may run ahead of a slow match, where none is paid for.
const MOST_MATCHES_AHEAD: usize = 1 << 16;

/// The sample for a forecast.
const REHEARSED_MATCHES: usize = 8;

/// What a duel is asked to be. What is left out is chosen by the game.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the fields are those of `DuelTerms` and `LeagueSpec`")]
pub struct DuelSpec {
    pub game: InputText,
    pub bot: InputText,
    pub rival: InputText,
    pub against: Vec<InputText>,
    pub sources: BotSources,
    pub score: Option<Score>,
    pub method: Method,
    pub confidence: f64,
    pub margin: Option<f64>,
    /// The most to play.
    pub cycles: u32,
    pub seed: Option<u64>,
    pub jobs: Option<NonZero<u16>>,
    pub max_faults: u32,
    pub limits: Limits,
    pub out: Option<PathBuf>,
    pub remote: RemoteSpec,
}

/// Two bots that are ready to play until it is clear which is better.
pub struct Duel {
    context: MatchContext,
    /// The bot, the rival, and any common opponents.
    bots: Arc<[Bot]>,
    terms: DuelTerms,
    pairing: Pairing,
    tally: DuelTally,
    file: Option<DuelFile>,
    /// If any bot is remote, for one cycle.
    forecast: Option<Forecast>,
    cycles: u32,
    jobs: Option<NonZero<u16>>,
}

impl Duel {
    /// Finds and tries the bots. One that never starts is an error. A duel with a remote bot is always stored.
    pub fn prepare(engine: &Engine, spec: &DuelSpec) -> Result<Self> {
        let finder = GameFinder::new(engine, &spec.sources.plugins, spec.limits);
        let mut game = finder.find(&spec.game)?;
        require_conformance(engine, &game, spec.limits)?;
        let mut context = MatchContext::new(engine, &game, HEADCOUNT, spec.limits)?;
        let score = score(spec, context.game.info())?;
        job::require_score(&*context.game, score)?;
        let roster = enter_bots(spec, &context)?;
        let (bots, is_paid) = (roster::bots_of(&roster), roster.iter().any(Entrant::is_remote));
        // A verdict needs about as many cycles of one hand as of a hundred.
        if let Some(hands) = context.game.hands_setting().filter(|_| is_paid)
            && let Some(shorter) = spec.game.with_default(hands, "1")?
        {
            game = finder.find(&shorter)?;
            context = MatchContext::new(engine, &game, HEADCOUNT, spec.limits)?;
        }
        let pairing = Pairing::new(context.game.info(), &bots, score)?;
        let forecast = is_paid.then(|| rehearse(spec, &context, &bots, &pairing)).transpose()?;
        let file = (is_paid || spec.out.is_some()).then(|| {
            let stored = as_league(spec, &roster, &pairing, score)?;
            DuelFile::new(league::claim_for_duel(engine, &stored, &game, roster.clone())?, &pairing)
        });
        let file = file.transpose()?;
        if let Some((DuelFile { store, league, .. }, forecast)) =
            file.as_ref().zip(forecast.as_ref())
        {
            let account = league::resume_account(&spec.remote, league, Some(store), &roster)?;
            account.expect(forecast, pairing.size() as f64);
            context = context.paid_by(&account.into());
        }
        let info = context.game.info();
        let terms = DuelTerms {
            game: game.name.clone(),
            bot: bots[BOT].label.to_string(),
            rival: bots[RIVAL].label.to_string(),
            against: bots[RIVAL + 1..].iter().map(|bot| bot.label.to_string()).collect(),
            score,
            method: spec.method,
            confidence: spec.confidence,
            margin: spec.margin.unwrap_or_else(|| usual_margin(score, info, pairing.limit())),
            seed: seeds::given_or_fresh(file.as_ref().map(|it| it.league.seed).or(spec.seed))?,
            title: game.caption(),
            unit: info.unit,
            zero_sum: info.zero_sum,
            display_unit: info.display_unit.filter(|_| score.is_payoff()).map(Into::into),
        };
        let margin =
            if score == Score::Elo { standing::lead_at(terms.margin) } else { terms.margin };
        let risk = 1.0 - spec.confidence / 100.0;
        let tally = DuelTally {
            evidence: Evidence::new(terms.method, pairing.limit(), margin, risk),
            max_faults: spec.max_faults.into(),
            matches: 0,
            faults: vec![FaultTally::default(); bots.len()],
        };
        let (cycles, jobs) = (spec.cycles, spec.jobs);
        Ok(Self { context, bots, terms, pairing, tally, file, forecast, cycles, jobs })
    }

    /// Plays until there is a verdict, the cycles run out, or it is [over its budget](Error::OverBudget). It calls
    /// `show` a few times a second.
    pub fn play(&mut self, mut show: impl FnMut(DuelStanding<'_>) + Send) -> Result<()> {
        let Self { context, bots, terms, pairing, tally, file, cycles, jobs, .. } = self;
        let (is_recorded, account) = (file.is_some(), context.account.as_deref());
        let mut source = Cycles {
            unasked: tally.evidence.samples() as u32 + 1..=*cycles,
            tally,
            pairing,
            file: file.as_mut(),
            open: BTreeMap::new(),
            most_ahead: account.map_or(MOST_MATCHES_AHEAD, |it| 2 * it.concurrency),
            is_decided: false,
            shown: Instant::now(),
            show: |tally: &DuelTally| show(DuelStanding::of(terms, tally)),
        };
        let job = |&ticket: &_| Job { is_recorded, ..pairing.job(terms.seed, ticket) };
        let played = match Pool::new(context, *jobs)?.run(bots, &mut source, job) {
            Err(Error::OverBudget(_)) if tally.is_decided() => Ok(()),
            played => played,
        };
        played.and(file.as_mut().map_or(Ok(()), |file| file.close(tally.evidence.samples() as u32)))
    }

    /// How it stands now.
    pub fn standing(&self) -> DuelStanding<'_> {
        DuelStanding::of(&self.terms, &self.tally)
    }

    /// Each bot's label and forfeits.
    pub fn faults(&self) -> impl Iterator<Item = (&str, &FaultTally)> {
        self.bots.iter().map(|bot| &*bot.label).zip(&self.tally.faults)
    }

    /// Its database, if it is stored.
    pub fn store(&self) -> Option<&Store> {
        self.file.as_ref().map(|file| &file.store)
    }

    /// If it has a remote bot: what a cycle is expected to take, and the budget.
    pub fn forecast(&self) -> Option<(&Forecast, &Budget)> {
        self.forecast.as_ref().zip(self.file.as_ref()?.league.budget.as_ref())
    }

    /// If it is stored, what its bots have spent in all its runs.
    pub fn costs(&self) -> Result<Vec<Cost>> {
        let costs = self.file.as_ref().map(|file| file.store.costs(&file.league.prices));
        Ok(costs.transpose()?.unwrap_or_default())
    }
}

/// The league as which it is stored.
fn as_league(
    spec: &DuelSpec,
    roster: &[Entrant],
    pairing: &Pairing,
    score: Score,
) -> Result<LeagueSpec> {
    let earlier =
        spec.out.as_deref().filter(|path| path.exists()).map(Store::open_or_blank).transpose()?;
    let earlier = earlier.flatten().map(|store| store.settings()).transpose()?;
    let mut remote = spec.remote.clone();
    if roster.iter().any(Entrant::is_remote) && earlier.is_none_or(|it| it.budget.is_none()) {
        remote.budget.get_or_insert_with(RemoteSpec::usual_budget);
    }
    let compared = roster[..=RIVAL].iter().filter(|_| !spec.against.is_empty());
    Ok(LeagueSpec {
        cycles: Some(spec.cycles),
        seed: spec.seed,
        jobs: spec.jobs,
        gauntlet: compared.map(|bot| bot.label().to_owned()).collect(),
        out: spec.out.clone(),
        remote,
        limits: spec.limits.into(),
        score: Some(score),
        common_luck: pairing.needs_common_luck(),
        ..LeagueSpec::default()
    })
}

/// What a cycle would take.
fn rehearse(
    spec: &DuelSpec,
    context: &MatchContext,
    bots: &Arc<[Bot]>,
    pairing: &Pairing,
) -> Result<Forecast> {
    let (account, size) = (Account::new(&spec.remote).rehearsal(), pairing.size());
    let cycles = REHEARSED_MATCHES.div_ceil(size);
    let jobs = Vec::from_iter(
        (0..cycles * size).map(|it| pairing.job(0, ((it / size) as u32, it % size))),
    );
    Pool::new(&context.paid_by(&account), spec.jobs)?.play_all(bots, &jobs, |_| {})?;
    Ok(account.forecast(1.0 / cycles as f64).unwrap_or_default())
}

fn score(spec: &DuelSpec, info: &Info) -> Result<Score> {
    match (spec.score, spec.against.is_empty()) {
        (Some(Score::Elo), false) => Err(Error::input("--against compares payoffs, not Elo")),
        (Some(score), _) => Ok(score),
        (None, true) if info.measure != Measure::Payoff => Ok(Score::Elo),
        (None, _) => Ok(Score::Payoff),
    }
}

/// A difference that a few thousand cycles can rule out. A mean over many rounds or hands is far
/// steadier than the result of one game.
fn usual_margin(score: Score, info: &Info, limit: f64) -> f64 {
    match (score, info.measure) {
        (Score::Elo, _) => 20.0,
        (_, Measure::Payoff) => limit / 1000.0,
        _ => limit / 40.0,
    }
}

fn enter_bots(spec: &DuelSpec, context: &MatchContext) -> Result<Vec<Entrant>> {
    let mut known = KnownBots::load(context.engine(), &spec.sources, spec.limits)?;
    let mut builder = RosterBuilder::new(&mut known, &context.config.game)?;
    let mut roster = Vec::new();
    for typed in [&spec.bot, &spec.rival] {
        roster.push(builder.only(typed)?);
    }
    roster.extend(builder.named(&spec.against)?);
    roster::number_labels(&mut roster);
    let entered = roster.len();
    let willing = roster::vet_for_pay(context, roster, IfItFails::Refuse)?;
    if willing.len() < entered {
        return Err(Error::input("a duel needs all of its bots, and one of them sits out"));
    }
    spec.remote.require_known(willing.iter().map(Entrant::label)).map(|()| willing)
}
