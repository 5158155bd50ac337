//! The page of a bot.

use std::collections::HashMap;

use askama::Template;
use serde_json::{Value, json};

use super::address::{Address, Links};
use super::chart::Chart;
use super::faults::FaultList;
use super::figures::Precision;
use super::matches::MatchRow;
use super::public_fault::PublicFault;
use super::rounds::OwnTie;
use super::shortlist::{Listed, Shortlist, Shortlists};
use super::standings::Standings;
use super::{LeagueReport, Site};
use crate::render::grouped;
use crate::{BotId, BotRecord, Line, MatchId};

#[derive(Template)]
#[template(path = "bot.html")]
struct Page<'a> {
    links: Option<Links<'a>>,
    title: &'a str,
    report: &'a LeagueReport,
    name: &'a str,
    line: &'a Line,
    verdict: String,
    /// On a ladder.
    history: Option<Chart>,
    /// Its worst matches that can be watched here, and how many of the very worst cannot.
    worst: Vec<MatchRow>,
    unwatchable: usize,
    ties: Vec<(OwnTie<'a>, u64, Vec<MatchRow>)>,
    opponents: Vec<Opponent<'a>>,
    /// Those that the standings count, and then the others.
    faults: Vec<FaultTable<'a>>,
    /// The present one first: when it came, what it is, and its hash.
    versions: Vec<(Option<&'a String>, String, &'a str)>,
}

struct FaultTable<'a> {
    are_counted: bool,
    list: &'a FaultList,
    /// The match, its address, and what went wrong.
    rows: Vec<(MatchId, Option<String>, PublicFault)>,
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
    pub fn bot_page<'a>(&'a self, slug: &str, title: &str, site: &Site) -> Option<String> {
        let row = self.slugs.iter().position(|own| own == slug)?;
        let (links, line) = (Links { site, root: "../" }, &self.summary.standings[row]);
        let lists = self.shortlists(row);
        let listed = lists.against.values().chain(lists.ties.values()).flat_map(|list| &list.kept);
        let worths = listed.chain(lists.worst.iter()).filter_map(|listed| listed.worth);
        let precision = Precision::of(worths, 3);
        let match_row = |listed: &Listed| MatchRow::of_bot(self, links, listed, precision);
        let rows = |list: &Shortlist| Vec::from_iter(list.kept.iter().map(match_row));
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
        let faults = [true, false].into_iter().filter_map(|are_counted| {
            let first = self.first_faults(row, are_counted);
            let rows = first.map(|(id, fault)| (id, links.to_match(id), fault)).collect();
            Some(FaultTable { are_counted, list: self.faults_of(row, are_counted)?, rows })
        });
        let ties = OwnTie::all_of(self, row).into_iter().map(|tie| {
            let list = lists.ties.get(&tie.round);
            (tie, list.map_or(0, |list| list.total), list.map(rows).unwrap_or_default())
        });
        let is_here = |it: &&Listed| it.is_watchable() && links.to_match(it.played.id).is_some();
        let version = |(id, bot): (BotId, &'a BotRecord)| {
            (self.arrivals.get(&id), self.describe_build(bot), &*bot.identity)
        };
        Some(super::page::render(&Page {
            links: Some(links),
            title,
            report: self,
            name: &self.names[row],
            line,
            verdict: self.verdict_on(row),
            history: self.chart_over_time(&[row]),
            worst: lists.worst_watchable.iter().filter(is_here).map(match_row).collect(),
            unwatchable: lists.worst.iter().filter(|listed| !is_here(listed)).count(),
            ties: ties.collect(),
            opponents: opponents.collect(),
            faults: faults.collect(),
            versions: self.versions(row).map(version).collect(),
        }))
    }

    /// The score of the bot in `row` and its margin, as the standings write them.
    fn score_in_words(&self, row: usize) -> String {
        let (standings, line) = (Standings::of(self), &self.summary.standings[row]);
        let own = standings.rows.iter().find(|own| std::ptr::eq(own.line, line));
        own.map(|own| format!("{} {}", own.score, own.margin).trim().to_owned()).unwrap_or_default()
    }

    /// Where the bot in `row` stands, in a sentence.
    pub(super) fn verdict_on(&self, row: usize) -> String {
        let (line, ranked) = (&self.summary.standings[row], self.summary.ranked().count());
        match line.rank {
            _ if line.disqualified => "Disqualified".to_owned(),
            Some(rank) if line.score.is_some() => {
                let time = if self.summary.complete { "" } else { " so far" };
                let kind =
                    if line.provisional == Some(true) { "provisional score" } else { "score" };
                format!(
                    "Ranked {rank} of {ranked}{time}, with a {kind} of {}",
                    self.score_in_words(row)
                )
            }
            Some(_) => "No results yet".to_owned(),
            None => "One of the gauntlet's opponents".to_owned(),
        }
    }

    /// What its page says, as JSON.
    ///
    /// # Panics
    /// As [`LeagueReport::bot_page`].
    pub fn bot_json(&self, slug: &str) -> Option<Value> {
        let row = self.slugs.iter().position(|own| own == slug)?;
        let (lists, scores) = (self.shortlists(row), self.scores_of(row));
        let listed = |listed: &Listed| {
            let (id, seat) = (listed.played.id, listed.seat);
            json!({ "id": id, "seat": seat, "score": listed.worth, "recorded": listed.is_watchable() })
        };
        let matches = |list: &Shortlist| Value::from_iter(list.kept.iter().map(listed));
        let opponents = self.ids.iter().enumerate().filter_map(|(other, id)| {
            let list = lists.against.get(id)?;
            let (name, score) = (&self.names[other], scores[other]);
            Some(json!({ "bot": name, "score": score, "matches": list.total, "listed": matches(list) }))
        });
        let versions = self.versions(row).map(|(id, bot)| {
            let version = self.redactor.text(&bot.version);
            json!({ "version": version, "hash": bot.identity, "entered": self.arrivals.get(&id) })
        });
        let kinds = |counted| self.faults_of(row, counted).map_or(json!({}), |it| json!(it.kinds));
        Some(json!({
            "bot": self.names[row],
            "worst": Value::from_iter(lists.worst.iter().map(listed)),
            "worst_recorded": Value::from_iter(lists.worst_watchable.iter().map(listed)),
            "opponents": Value::from_iter(opponents),
            "faults": kinds(true),
            "uncounted_faults": kinds(false),
            "versions": Value::from_iter(versions),
        }))
    }

    /// The matches that a bot's page lists as its worst, which can all be watched.
    ///
    /// # Panics
    /// As [`LeagueReport::bot_page`].
    pub fn worst_recorded(&self, row: usize) -> impl Iterator<Item = MatchId> {
        self.shortlists(row).worst_watchable.iter().map(|listed| listed.played.id)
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

    /// None on a ladder, where each team's are its own affair.
    fn versions(&self, row: usize) -> impl Iterator<Item = (BotId, &BotRecord)> {
        let earlier = self.withdrawn.iter().map(|(id, bot)| (*id, bot));
        let earlier = earlier.filter(move |(_, bot)| bot.label == self.bots[row].label);
        let all = [(self.ids[row], &self.bots[row])].into_iter().chain(earlier);
        all.filter(|_| self.league.ladder.is_none())
    }
}
