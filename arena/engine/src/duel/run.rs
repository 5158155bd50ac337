//! From a specification to a duel's verdict.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::Arc;
use std::time::Instant;

use arena_core::{Info, Measure};
use arena_scoring::{Evidence, Method, Score};

use super::pairing::{BOT, Pairing, RIVAL};
use super::standing::{self, DuelStanding, DuelTerms};
use super::tally::{Cycles, DuelTally, FaultTally};
use crate::bots::Bot;
use crate::check::require_conformance;
use crate::context::MatchContext;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::games::GameFinder;
use crate::input::InputText;
use crate::limits::Limits;
use crate::play::Pool;
use crate::roster::{self, BotSources, IfItFails, KnownBots, RosterBuilder};
use crate::{job, seeds};

/// The game is built as for a league of two.
const HEADCOUNT: usize = 2;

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
}

/// Two bots that are ready to play until it is clear which is better.
pub struct Duel {
    context: MatchContext,
    /// The bot, the rival, and any common opponents.
    bots: Arc<[Bot]>,
    terms: DuelTerms,
    pairing: Pairing,
    tally: DuelTally,
    cycles: u32,
    jobs: Option<NonZero<u16>>,
}

impl Duel {
    /// Finds and tries the bots. One that never starts is an error.
    pub fn prepare(engine: &Engine, spec: &DuelSpec) -> Result<Self> {
        let game = GameFinder::new(engine, &spec.sources.plugins, spec.limits).find(&spec.game)?;
        require_conformance(engine, &game, spec.limits)?;
        let context = MatchContext::new(engine, &game, HEADCOUNT, spec.limits)?;
        let info = context.game.info();
        let score = score(spec, info)?;
        job::require_score(&*context.game, score)?;
        let bots = enter_bots(spec, &context)?;
        let seed = seeds::given_or_fresh(spec.seed)?;
        let pairing = Pairing::new(info, &bots, score, seed)?;
        let terms = DuelTerms {
            game: game.name.clone(),
            bot: bots[BOT].label.to_string(),
            rival: bots[RIVAL].label.to_string(),
            against: bots[RIVAL + 1..].iter().map(|bot| bot.label.to_string()).collect(),
            score,
            method: spec.method,
            confidence: spec.confidence,
            margin: spec.margin.unwrap_or_else(|| usual_margin(score, info, pairing.limit())),
            seed,
            title: game.caption(),
            unit: info.unit,
            zero_sum: info.zero_sum,
            big_blind: info.big_blind.filter(|_| score.is_payoff()),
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
        Ok(Self { context, bots, terms, pairing, tally, cycles: spec.cycles, jobs: spec.jobs })
    }

    /// Plays until there is a verdict or the cycles run out. It calls `show` a few times a second.
    pub fn play(&mut self, mut show: impl FnMut(DuelStanding<'_>) + Send) -> Result<()> {
        let Self { context, bots, terms, pairing, tally, cycles, jobs } = self;
        let mut source = Cycles {
            unasked: tally.evidence.samples() as u32 + 1..=*cycles,
            tally,
            pairing,
            open: BTreeMap::new(),
            is_decided: false,
            shown: Instant::now(),
            show: |tally: &DuelTally| show(DuelStanding::of(terms, tally)),
        };
        Pool::new(context, *jobs)?
            .run(bots, &mut source, |&(cycle, index)| pairing.job(cycle, index))
    }

    /// How it stands now.
    pub fn standing(&self) -> DuelStanding<'_> {
        DuelStanding::of(&self.terms, &self.tally)
    }

    /// Each bot's label and forfeits.
    pub fn faults(&self) -> impl Iterator<Item = (&str, &FaultTally)> {
        self.bots.iter().map(|bot| &*bot.label).zip(&self.tally.faults)
    }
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

fn enter_bots(spec: &DuelSpec, context: &MatchContext) -> Result<Arc<[Bot]>> {
    let mut known = KnownBots::load(context.engine(), &spec.sources, spec.limits)?;
    let mut builder = RosterBuilder::new(&mut known, &context.config.game)?;
    let mut roster = Vec::new();
    for typed in [&spec.bot, &spec.rival] {
        roster.push(builder.only(typed)?);
    }
    roster.extend(builder.named(&spec.against)?);
    roster::number_labels(&mut roster);
    let entered = roster.len();
    let willing = roster::vet(context, roster, IfItFails::Refuse)?;
    if willing.len() < entered {
        return Err(Error::input("a duel cannot go on without any of its bots"));
    }
    Ok(roster::bots_of(&willing))
}
