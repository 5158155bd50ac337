//! Reads a league again and again, each time from its new matches alone.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use arena_scoring::Score;

use super::LeagueReport;
use super::faults::Faults;
use super::stats::MatchStats;
use super::watchable::{OwnCode, Watchable};
use crate::analysis::{SummaryOptions, Topic};
use crate::summary::Totals;
use crate::{BotId, BotRecord, BotStatus, Error, League, MatchId, Store, Summary};

/// The analyses of more bots would take long, and `show` has them.
const MOST_ANALYSED: usize = 300;
/// The matches that are read in one transaction, unless a cycle has more.
const BATCH: u32 = 50_000;

/// What a league is read for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// One page.
    Page,
    /// A page for each bot too.
    Site,
    /// The same, again and again. The analyses wait until the league is complete.
    Server,
}

/// Keeps the totals of a league's whole cycles between readings.
///
/// It starts afresh if the roster, the settings or a stored match has changed, and while there is no
/// whole cycle, as in a shard or a league in rounds.
pub struct LeagueReader {
    score: Option<Score>,
    purpose: Purpose,
    own_code: OwnCode,
    kept: Option<Kept>,
    overhead: Duration,
}

#[derive(Clone)]
struct Kept {
    basis: Basis,
    totals: Totals,
    stats: MatchStats,
    faults: Faults,
    watchable: Watchable,
}

/// All that the totals rest on, beside the matches that they have counted.
#[derive(Clone, PartialEq)]
struct Basis {
    revision: Option<i64>,
    /// With no cycles, since more of them change no total, unless they say which round a match is in.
    league: League,
    roster: Vec<(BotId, BotRecord, BotStatus)>,
    exploitabilities: HashMap<BotId, f64>,
}

impl LeagueReader {
    /// It ranks by `score`, or else by the league's own.
    pub fn new(score: Option<Score>, purpose: Purpose) -> Self {
        Self { score, purpose, own_code: OwnCode::NONE, kept: None, overhead: Duration::ZERO }
    }

    /// The same, for a host that plays again with `own_code` what was not recorded.
    pub fn playing_again(self, own_code: OwnCode) -> Self {
        Self { own_code, ..self }
    }

    /// The league in `store` as it is now.
    pub fn read(&mut self, store: &Store) -> Result<LeagueReport, Error> {
        let (started, last) = (Instant::now(), store.last_cycle()?);
        let mut gained = Duration::ZERO;
        while store.snapshot(|| self.advance(store, last))? {
            gained = started.elapsed();
        }
        let report = store.snapshot(|| {
            let (league, mut kept) = self.resume(store)?;
            let adding = Instant::now();
            let (stored, whole_cycles) = kept.totals.progress(store, &league, u32::MAX)?;
            let is_server = self.purpose == Purpose::Server;
            if whole_cycles > 0 {
                kept.add_up_to(store, whole_cycles)?;
                if is_server && kept.basis.revision.is_some() {
                    gained += adding.elapsed();
                    self.kept = Some(kept.clone());
                }
            }
            match Totals::tail(&league, whole_cycles) {
                Some(end) => kept.add_up_to(store, end)?,
                None => kept.faults.add(store, whole_cycles.saturating_add(1)..=u32::MAX, false)?,
            }
            let Kept { basis: Basis { roster, .. }, totals, stats, faults, watchable } = kept;
            let is_analysed = league.pairing.is_none()
                && league.ladder.is_none()
                && roster.len() <= MOST_ANALYSED
                && (!is_server || whole_cycles == league.cycles);
            let topics = if is_analysed { Topic::ALL.into() } else { Vec::new() };
            let options = SummaryOptions { topics, ..SummaryOptions::default() };
            let summary = Summary::of(store, &league, totals, stored, &options)?;
            LeagueReport::new(store, league, roster, summary, (stats, faults, watchable))
        });
        self.overhead = started.elapsed().saturating_sub(gained);
        report
    }

    /// How much of the last reading's time the next will need again, however little is new.
    pub fn overhead(&self) -> Duration {
        self.overhead
    }

    /// Adds a batch of whole cycles, if there is one before the cycle `last`. A league cannot begin to
    /// write while its file is read, so no reading may be long.
    fn advance(&mut self, store: &Store, last: u32) -> Result<bool, Error> {
        if store.revision()?.is_none() {
            return Ok(false);
        }
        let (league, kept) = self.resume(store)?;
        let kept = self.kept.insert(kept);
        let end = kept.totals.whole_cycles.saturating_add(BATCH.div_ceil(league.cycle_size.max(1)));
        let is_whole = end < last && kept.totals.progress(store, &league, end)?.1 == end;
        if is_whole {
            kept.add_up_to(store, end).inspect_err(|_| self.kept = None)?;
        }
        Ok(is_whole)
    }

    /// The league's settings, and the totals that still hold.
    fn resume(&mut self, store: &Store) -> Result<(League, Kept), Error> {
        let league = store.settings()?;
        let basis = Basis {
            revision: store.revision()?,
            league: League {
                cycles: league.pairing.map_or(0, |_| league.cycles),
                ..league.clone()
            },
            roster: store.roster()?,
            exploitabilities: store.exploitabilities()?,
        };
        let kept = self.kept.take().filter(|kept| kept.basis == basis);
        Ok((league, kept.map_or_else(|| self.start(store, basis), Ok)?))
    }

    fn start(&self, store: &Store, basis: Basis) -> Result<Kept, Error> {
        let totals = Totals::new(store, &basis.league, self.score)?;
        let lists_matches = self.purpose != Purpose::Page;
        let mut stats = MatchStats::new(&basis.league, &basis.roster, totals.score, lists_matches);
        let watchable = Watchable::read(store, &basis.league, self.own_code)?;
        // A disqualified bot plays no more, and its matches may lie beyond the whole cycles.
        if lists_matches && stats.has_disqualified() {
            let viewing = watchable.among(store, MatchId::all_of(1..=u32::MAX))?;
            store.each_match(1..=u32::MAX, |played| {
                stats.add_disqualified(played, viewing(played))
            })?;
        }
        let out = basis.roster.iter().filter(|bot| bot.2 == BotStatus::Disqualified);
        let faults = Faults::new(out.map(|bot| bot.0).collect());
        Ok(Kept { basis, totals, stats, faults, watchable })
    }
}

impl Kept {
    fn add_up_to(&mut self, store: &Store, whole_cycles: u32) -> Result<(), Error> {
        let (cycles, mut has_fault) = (self.totals.lacking(whole_cycles), false);
        let viewing = self.watchable.among(store, MatchId::all_of(cycles.clone()))?;
        // A ladder stores its own past scores, and each team's faults are for that team alone.
        let is_league = self.basis.league.ladder.is_none();
        self.totals.add_up_to(store, whole_cycles, |played| {
            has_fault |= is_league && played.has_fault();
            self.stats.add(played, viewing(played), is_league && whole_cycles > 0);
        })?;
        if has_fault { self.faults.add(store, cycles, true) } else { Ok(()) }
    }
}
