//! All that a report takes from a league's file.

use std::collections::{HashMap, HashSet};

use arena_scoring::Score;

use super::Redactor;
use super::stats::MatchStats;
use crate::analysis::{SummaryOptions, Topic};
use crate::{BotId, BotRecord, Error, League, Problem, Store, Summary};

/// The analyses of more bots would take long, and `show` has them.
const MOST_ANALYSED: usize = 300;

/// A league, read for its report.
pub struct LeagueReport {
    /// Its settings.
    pub league: League,
    /// The bots, in the order of the standings.
    pub bots: Vec<BotRecord>,
    /// Knows the bots' folders.
    pub redactor: Redactor,
    /// The labels of `bots` without folders, and still distinct.
    pub(super) names: Vec<String>,
    pub(super) rows: HashMap<BotId, usize>,
    pub(super) summary: Summary,
    pub(super) stats: MatchStats,
}

impl LeagueReport {
    /// Reads the league in `store`, ranked by `score` or else by its own.
    pub fn read(store: &Store, score: Option<Score>) -> Result<Self, Error> {
        let is_analysed =
            store.settings()?.pairing.is_none() && store.roster()?.len() <= MOST_ANALYSED;
        let topics = if is_analysed { Topic::ALL.into() } else { Vec::new() };
        let summary = Summary::read_with(
            store,
            score,
            &SummaryOptions { topics, ..SummaryOptions::default() },
        )?;
        let league = store.settings()?;
        let mut roster: HashMap<_, _> = store
            .roster()?
            .into_iter()
            .map(|(id, bot, _)| (bot.label.clone(), (id, bot)))
            .collect();
        // A bot can only be missing if a run has changed the roster since the summary was read.
        let ranked = summary.standings.iter().map(|line| roster.remove(&line.bot));
        let (ids, bots): (Vec<_>, Vec<_>) =
            ranked.collect::<Option<_>>().ok_or_else(|| store.error(Problem::InUse))?;
        let rows = ids.into_iter().zip(0..).collect();
        let redactor = Redactor::about(bots.iter());
        let mut stats = MatchStats::read(store, &league, &summary, &rows)?;
        let seats = stats.recorded.iter_mut().flat_map(|played| &mut played.seats);
        for fault in seats.filter_map(|seat| seat.fault.as_mut()) {
            fault.detail = redactor.text(&fault.detail);
        }
        let names = distinct(bots.iter().map(|bot| redactor.text(&bot.label)));
        Ok(Self { league, bots, redactor, names, rows, summary, stats })
    }

    /// How the bots are ranked.
    pub fn score(&self) -> Score {
        self.summary.score
    }

    /// What population dynamics need, if this is a finished league of duels that has none.
    pub fn lack(&self) -> Option<&str> {
        let mut missing = self.summary.analysis.missing.iter();
        let missing = missing.find(|missing| missing.topic == Topic::Replicator)?;
        let is_expected =
            self.summary.complete && self.stats.seats == 2 && !self.summary.is_gauntlet();
        is_expected.then_some(&missing.reason)
    }

    /// The label of a bot of a match that this report gave, from which its seeds follow.
    pub fn label(&self, bot: BotId) -> &str {
        &self.bots[self.rows[&bot]].label
    }

    /// What the page calls that bot.
    pub fn name(&self, bot: BotId) -> &str {
        &self.names[self.rows[&bot]]
    }
}

fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut taken = HashSet::new();
    let unique = |name: String| {
        let (mut unique, mut number) = (name.clone(), 1);
        while !taken.insert(unique.clone()) {
            number += 1;
            unique = format!("{name} ({number})");
        }
        unique
    };
    names.map(unique).collect()
}
