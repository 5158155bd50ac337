//! The page of a bot.

use std::collections::HashMap;

use askama::Template;
use serde_json::{Value, json};

use super::address::{Address, Links};
use super::figures::{Precision, grouped};
use super::matches::MatchRow;
use super::shortlist::{Listed, Shortlist, Shortlists};
use super::standings::Standings;
use super::{LeagueReport, Site};
use crate::{BotRecord, Line, MatchId};

#[derive(Template)]
#[template(path = "bot.html")]
struct Page<'a> {
    links: Option<Links<'a>>,
    title: &'a str,
    report: &'a LeagueReport,
    name: &'a str,
    line: &'a Line,
    score: String,
    /// Its worst matches, and the worst that can be watched if those are others.
    worst: Vec<MatchRow>,
    worst_recorded: Vec<MatchRow>,
    opponents: Vec<Opponent<'a>>,
    fault_kinds: String,
    /// The match, its address, and what went wrong.
    faults: Vec<(MatchId, Option<String>, String)>,
    /// The present one first: what it is, and its hash.
    versions: Vec<(String, &'a str)>,
}

struct Opponent<'a> {
    name: &'a str,
    slug: &'a str,
    href: String,
    score: String,
    total: u64,
    matches: Vec<MatchRow>,
}

impl LeagueReport {
    fn shortlists(&self, row: usize) -> &Shortlists {
        let lists = self.stats.of(self.ids[row]).matches.as_ref();
        lists.expect("the league was read for a site")
    }

    /// The page of the bot with this slug, if there is one.
    ///
    /// # Panics
    /// If the league was read for [one page](super::Purpose::Page).
    pub fn bot_page(&self, slug: &str, title: &str, site: &Site) -> Option<String> {
        let row = self.slugs.iter().position(|own| own == slug)?;
        let (links, line) = (Links { site, root: "../" }, &self.summary.standings[row]);
        let (stats, lists) = (self.stats.of(self.ids[row]), self.shortlists(row));
        let worths = lists.against.values().chain([&lists.worst]).flat_map(|list| &list.kept);
        let precision = Precision::of(worths.filter_map(|listed| listed.worth), 3);
        let rows = |list: &Shortlist| {
            Vec::from_iter(list.kept.iter().map(|it| MatchRow::of_bot(self, links, it, precision)))
        };
        let scores = self.scores_of(row);
        let of_scores = Precision::of(scores.iter().flatten().copied(), 4);
        let opponents = self.ids.iter().enumerate().filter_map(|(other, id)| {
            let list = lists.against.get(id);
            (list.is_some() || scores[other].is_some()).then(|| Opponent {
                name: &self.names[other],
                slug: &self.slugs[other],
                href: links.to(Address::Bot(self.slugs[other].clone())),
                score: of_scores.write(scores[other]),
                total: list.map_or(0, |list| list.total),
                matches: list.map(rows).unwrap_or_default(),
            })
        });
        let standings = Standings::of(self);
        let own = standings.rows.iter().find(|own| std::ptr::eq(own.line, line));
        let faults = stats
            .first_faults
            .iter()
            .map(|note| (note.id, links.to_match(note.id), self.describe_fault(&note.fault)));
        let is_all_recorded = lists.worst.kept.iter().all(|listed| listed.is_recorded);
        Some(super::page::render(&Page {
            links: Some(links),
            title,
            report: self,
            name: &self.names[row],
            line,
            score: own.map(|own| format!("{} {}", own.score, own.margin)).unwrap_or_default(),
            worst: rows(&lists.worst),
            worst_recorded: if is_all_recorded { Vec::new() } else { rows(&lists.worst_recorded) },
            opponents: opponents.collect(),
            fault_kinds: self.fault_kinds(row),
            faults: faults.collect(),
            versions: self
                .versions(row)
                .map(|bot| (self.describe_build(bot), &*bot.identity))
                .collect(),
        }))
    }

    /// The same as JSON.
    ///
    /// # Panics
    /// As [`LeagueReport::bot_page`].
    pub fn bot_json(&self, slug: &str) -> Option<Value> {
        let row = self.slugs.iter().position(|own| own == slug)?;
        let (lists, scores) = (self.shortlists(row), self.scores_of(row));
        let listed = |listed: &Listed| {
            let (id, seat) = (listed.played.id.to_string(), listed.seat);
            json!({ "id": id, "seat": seat, "score": listed.worth, "recorded": listed.is_recorded })
        };
        let matches = |list: &Shortlist| Value::from_iter(list.kept.iter().map(listed));
        let opponents = self.ids.iter().enumerate().filter_map(|(other, id)| {
            let list = lists.against.get(id)?;
            let (name, score) = (&self.names[other], scores[other]);
            Some(json!({ "bot": name, "score": score, "matches": list.total, "listed": matches(list) }))
        });
        let versions = self.versions(row).map(
            |bot| json!({ "version": self.redactor.text(&bot.version), "hash": bot.identity }),
        );
        Some(json!({
            "bot": self.names[row],
            "worst": matches(&lists.worst),
            "worst_recorded": matches(&lists.worst_recorded),
            "opponents": Value::from_iter(opponents),
            "faults": self.stats.of(self.ids[row]).fault_kinds,
            "versions": Value::from_iter(versions),
        }))
    }

    /// A bot's recorded matches that its page lists first, from its worst on.
    ///
    /// # Panics
    /// As [`LeagueReport::bot_page`].
    pub fn worst_recorded(&self, row: usize) -> impl Iterator<Item = MatchId> {
        self.shortlists(row).worst_recorded.kept.iter().map(|listed| listed.played.id)
    }

    /// The score of the bot in `row` against the bot in each row, or else at the tables that they shared.
    fn scores_of(&self, row: usize) -> Vec<Option<f64>> {
        let pairs = self.summary.pairs.iter().filter(|pair| pair.bot == self.bots[row].label);
        let scores: HashMap<_, _> = pairs.map(|it| (&*it.opponent, it.score)).collect();
        let against = &self.shortlists(row).against;
        let at_tables = |id| against.get(id).filter(|_| self.seats() > 2)?.mean_worth();
        let score = |(bot, id): (&BotRecord, _)| {
            scores.get(&*bot.label).copied().unwrap_or_else(|| at_tables(id))
        };
        self.bots.iter().zip(&self.ids).map(score).collect()
    }

    fn versions(&self, row: usize) -> impl Iterator<Item = &BotRecord> {
        let earlier = self.withdrawn.iter().map(|(_, bot)| bot);
        [&self.bots[row]]
            .into_iter()
            .chain(earlier.filter(move |bot| bot.label == self.bots[row].label))
    }
}

impl Page<'_> {
    /// Where it stands, in a sentence.
    fn verdict(&self) -> String {
        let ranked = self.report.summary.ranked().count();
        match self.line.rank {
            _ if self.line.disqualified => "Disqualified".to_owned(),
            Some(rank) if self.line.score.is_some() => {
                let time = if self.report.summary.complete { "" } else { " so far" };
                format!("Ranked {rank} of {ranked}{time}, with a score of {}", self.score.trim())
            }
            Some(_) => "No results yet".to_owned(),
            None => "One of the gauntlet's opponents".to_owned(),
        }
    }
}
