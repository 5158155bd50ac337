//! All that a report takes from a league's file.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use arena_scoring::Score;
use serde::Serialize;
use serde_json::{Value, json};

use super::Redactor;
use super::address::slug;
use super::faults::Faults;
use super::shortlist::Viewing;
use super::stats::MatchStats;
use super::watchable::Watchable;
use crate::analysis::Topic;
use crate::render::printable;
use crate::{
    BotId, BotRecord, BotStatus, Error, League, MatchRecord, Origin, PairLine, PastScores, Store,
    Summary,
};

/// A league at one moment, read for its pages.
pub struct LeagueReport {
    /// Its settings.
    pub league: League,
    /// The bots, in the order of the standings. A bot's index here is its row.
    pub bots: Vec<BotRecord>,
    /// The labels of `bots` without folders, and still distinct.
    pub names: Vec<String>,
    /// What stands for each of `names` in an address.
    pub slugs: Vec<String>,
    /// Knows the bots' folders.
    pub redactor: Redactor,
    pub(super) ids: Vec<BotId>,
    pub(super) rows: HashMap<BotId, usize>,
    pub(super) withdrawn: Vec<(BotId, BotRecord)>,
    pub(super) summary: Summary,
    pub(super) stats: MatchStats,
    pub(super) faults: Faults,
    watchable: Watchable,
    /// When each build was first entered, if that is known.
    pub(super) arrivals: HashMap<BotId, String>,
    /// Of a ladder.
    pub(super) past_scores: Vec<PastScores>,
}

impl LeagueReport {
    /// All the arguments must be of the same moment.
    pub(super) fn new(
        store: &Store,
        league: League,
        roster: Vec<(BotId, BotRecord, BotStatus)>,
        summary: Summary,
        (stats, faults, watchable): (MatchStats, Faults, Watchable),
    ) -> Result<Self, Error> {
        let (withdrawn, arrivals) = (store.withdrawn()?, store.arrivals()?);
        let past_scores = if league.ladder.is_some() { store.past_scores()? } else { Vec::new() };
        let mut roster: HashMap<_, _> =
            roster.into_iter().map(|(id, bot, _)| (bot.label.clone(), (id, bot))).collect();
        let ranked = summary.standings.iter().filter_map(|line| roster.remove(&line.bot));
        let (ids, bots): (Vec<_>, Vec<_>) = ranked.unzip();
        let rows = ids.iter().copied().zip(0..).collect();
        crate::secrets::learn_from(&league.title);
        let redactor = Redactor::about(bots.iter().chain(withdrawn.iter().map(|it| &it.1)));
        let names = distinct(bots.iter().map(|bot| redactor.text(&bot.label)));
        let slugs = names.iter().map(|name| slug(name)).collect();
        Ok(Self {
            league,
            bots,
            names,
            slugs,
            redactor,
            ids,
            rows,
            withdrawn,
            summary,
            stats,
            faults,
            watchable,
            arrivals,
            past_scores,
        })
    }

    /// The seats at each of its matches.
    pub fn seats(&self) -> usize {
        self.stats.seats.max(2)
    }

    /// Whether the bot in `row` is.
    pub fn is_disqualified(&self, row: usize) -> bool {
        self.summary.standings[row].disqualified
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

    /// What the pages call a bot, also one that has been withdrawn or replaced.
    pub fn name(&self, bot: BotId) -> Cow<'_, str> {
        if let Some(&row) = self.rows.get(&bot) {
            return Cow::Borrowed(&self.names[row]);
        }
        Cow::Owned(self.redactor.text(self.record(bot).map_or("a new bot", |it| &it.label)))
    }

    /// `None` for a bot that has been entered since the league was read.
    pub(super) fn record(&self, bot: BotId) -> Option<&BotRecord> {
        let earlier = || self.withdrawn.iter().find(|it| it.0 == bot).map(|it| &it.1);
        self.rows.get(&bot).map(|&row| &self.bots[row]).or_else(earlier)
    }

    /// Whether `played` is recorded, or the host can play it again.
    pub fn is_watchable(&self, store: &Store, played: &MatchRecord) -> Result<bool, Error> {
        Ok(self.watchable.among(store, played.id..=played.id)?(played) != Viewing::Never)
    }

    /// What `show` prints as JSON, for anybody to read: labels have no folders, a rejected entry's
    /// reason is left out, since it may quote its code, and so is the seed unless `shows_seed`.
    pub fn public_standings(&self, shows_seed: bool) -> impl Serialize {
        let labels = self.bots.iter().map(|bot| bot.label.as_str());
        let renamed: HashMap<_, _> =
            labels.zip(&self.names).filter(|(label, name)| label != name).collect();
        // As values, the pairs of a large league would take many times their own size.
        let mut summary = self.summary.clone();
        let mut pairs = std::mem::take(&mut summary.pairs);
        for label in pairs.iter_mut().flat_map(|pair| [&mut pair.bot, &mut pair.opponent]) {
            renamed.get(label.as_str()).into_iter().for_each(|name| label.clone_from(name));
        }
        let mut standings = json!(summary);
        for key in ["analysis", "pairs"] {
            standings.as_object_mut().map(|fields| fields.shift_remove(key));
        }
        if !renamed.is_empty() {
            rename(&mut standings, &renamed);
        }
        if !shows_seed {
            standings["seed"] = Value::Null;
        }
        let rejected = standings.get_mut("rejected").and_then(Value::as_array_mut);
        for (entry, own) in rejected.into_iter().flatten().zip(self.summary.rejections()) {
            (entry["bot"], entry["reason"]) = (self.redactor.text(&own.bot).into(), Value::Null);
        }
        PublicStandings { standings, pairs }
    }

    /// A bot's own name and version, where its code is, and its parameters.
    pub(super) fn describe_build(&self, bot: &BotRecord) -> String {
        let redactor = &self.redactor;
        let origin = match &bot.origin {
            Origin::Shipped => "shipped".to_owned(),
            Origin::File(path) | Origin::Entry { path, .. } => {
                format!("from {}", redactor.path(path))
            }
            Origin::Command { .. } => "a program".to_owned(),
        };
        let own = redactor.text(format!("{} {}", bot.name, bot.version).trim());
        let params =
            bot.params.iter().map(|(key, value)| format!("{key}={}", redactor.path(value)));
        printable(&[own, origin].into_iter().chain(params).collect::<Vec<_>>().join(", "))
    }
}

#[derive(Serialize)]
struct PublicStandings {
    #[serde(flatten)]
    standings: Value,
    pairs: Vec<PairLine>,
}

fn rename(value: &mut Value, names: &HashMap<&str, &String>) {
    match value {
        Value::String(text) => {
            names.get(text.as_str()).into_iter().for_each(|name| text.clone_from(name))
        }
        Value::Array(items) => items.iter_mut().for_each(|item| rename(item, names)),
        Value::Object(fields) => fields.values_mut().for_each(|field| rename(field, names)),
        _ => {}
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
