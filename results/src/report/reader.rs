//! Reads a league again and again, each time from its new matches alone.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use arena_scoring::Score;

use super::LeagueReport;
use super::stats::MatchStats;
use crate::analysis::{SummaryOptions, Topic};
use crate::summary::Totals;
use crate::{BotId, BotRecord, BotStatus, Error, League, MatchId, Store, Summary};

/// The analyses of more bots would take long, and `show` has them.
const MOST_ANALYSED: usize = 300;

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
    kept: Option<(Basis, Totals, MatchStats)>,
}

/// All that the totals rest on, beside the matches that they have counted.
#[derive(PartialEq)]
struct Basis {
    revision: Option<i64>,
    /// With no cycles, since more of them change no total.
    league: League,
    roster: Vec<(BotId, BotRecord, BotStatus)>,
    exploitabilities: HashMap<BotId, f64>,
}

impl LeagueReader {
    /// It ranks by `score`, or else by the league's own.
    pub fn new(score: Option<Score>, purpose: Purpose) -> Self {
        Self { score, purpose, kept: None }
    }

    /// The league in `store` as it is now.
    pub fn read(&mut self, store: &Store) -> Result<LeagueReport, Error> {
        store.snapshot(|| {
            let league = store.settings()?;
            let basis = Basis {
                revision: store.revision()?,
                league: League { cycles: 0, ..league.clone() },
                roster: store.roster()?,
                exploitabilities: store.exploitabilities()?,
            };
            let (mut totals, mut stats) = match self.kept.take() {
                Some((earlier, totals, stats)) if earlier == basis => (totals, stats),
                _ => self.start(store, &basis)?,
            };
            let (stored, whole_cycles) = totals.progress(store, &league)?;
            let is_recorded = recorded(store, totals.lacking(whole_cycles))?;
            totals.add_up_to(store, whole_cycles, |played| {
                stats.add(played, is_recorded(played.id), whole_cycles > 0);
            })?;

            let is_server = self.purpose == Purpose::Server;
            let is_analysed = league.pairing.is_none()
                && basis.roster.len() <= MOST_ANALYSED
                && (!is_server || whole_cycles == league.cycles);
            let topics = if is_analysed { Topic::ALL.into() } else { Vec::new() };
            let roster = basis.roster.clone();
            if is_server && whole_cycles > 0 && basis.revision.is_some() {
                self.kept = Some((basis, totals.clone(), stats.clone()));
            }
            let options = SummaryOptions { topics, ..SummaryOptions::default() };
            let summary = Summary::of(store, &league, totals, stored, &options)?;
            Ok(LeagueReport::new(league, roster, store.withdrawn()?, summary, stats))
        })
    }

    fn start(&self, store: &Store, basis: &Basis) -> Result<(Totals, MatchStats), Error> {
        let totals = Totals::new(store, &basis.league, self.score)?;
        let lists_matches = self.purpose != Purpose::Page;
        let mut stats = MatchStats::new(&basis.league, &basis.roster, totals.score, lists_matches);
        // A disqualified bot plays no more, and its matches may lie beyond the whole cycles.
        if stats.has_disqualified() {
            let is_recorded = recorded(store, 1..=u32::MAX)?;
            store.each_match(1..=u32::MAX, |played| {
                stats.add_disqualified(played, is_recorded(played.id));
            })?;
        }
        Ok((totals, stats))
    }
}

/// Tells which matches of `cycles` are recorded.
fn recorded(
    store: &Store,
    cycles: RangeInclusive<u32>,
) -> Result<impl Fn(MatchId) -> bool + use<>, Error> {
    let ids = store.recorded(MatchId::all_of(cycles), u32::MAX)?;
    Ok(move |id| ids.binary_search(&id).is_ok())
}
