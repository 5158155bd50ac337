//! The page of a league.

use arena_scoring::Pairing;
use askama::Template;
use serde_json::{Value, json};

use super::address::{Address, Links, slug};
use super::analyses::Analyses;
use super::chart::{Chart, Curve, MOST_LINES};
use super::crosstable::Crosstable;
use super::figures::{Compact, Precision};
use super::matches::MatchRow;
use super::public_fault::PublicFault;
use super::rounds::{RoundView, TieView};
use super::standings::{GauntletTable, Places, Standings};
use super::{Extras, LeagueReport, Replay, RunningTotals, Site};
use crate::render::{
    BOUNDED, FORFEITED_ALL, ONE_SIDED, PARTIAL, PROVISIONAL, count, grouped, printable, round_notes,
};
use crate::{BotRecord, Line, MatchId, MatchRecord, PastScores, StyleLine, Styles, Summary};

const MOST_TIES_SHOWN: usize = 32;

#[derive(Template)]
#[template(path = "league.html")]
struct Page<'a> {
    /// `None` for a page that stands alone.
    links: Option<Links<'a>>,
    report: &'a LeagueReport,
    summary: &'a Summary,
    extras: &'a Extras<'a>,
    game: String,
    standings: Standings<'a>,
    rounds: Vec<RoundView<'a>>,
    against: Option<GauntletTable<'a>>,
    crosstable: Option<Crosstable<'a>>,
    history: Option<Chart>,
    analyses: Analyses<'a>,
    places: Vec<Places>,
    offenders: Vec<Offender<'a>>,
}

/// A bot's faults that the standings count, or those that they do not.
struct Offender<'a> {
    are_counted: bool,
    name: &'a str,
    line: &'a Line,
    kinds: String,
    /// Where its first fault was, and what.
    first: Option<(MatchId, PublicFault)>,
}

impl LeagueReport {
    /// The league's page, which stands alone unless it is part of a `site`.
    pub fn page(&self, extras: &Extras<'_>, site: Option<&Site>) -> String {
        super::page::render(&Page {
            links: site.map(|site| Links { site, root: "" }),
            report: self,
            summary: &self.summary,
            extras,
            game: self.redactor.text(&self.summary.title),
            standings: Standings::of(self),
            rounds: RoundView::of(self),
            against: GauntletTable::of(self),
            crosstable: Crosstable::of(self, site.is_some())
                .filter(|_| !self.summary.is_gauntlet()),
            history: self.history(),
            analyses: Analyses::of(self),
            places: Places::of(self),
            offenders: self.offenders(),
        })
    }

    /// What the standings' scores are.
    pub(super) fn measure(&self) -> String {
        self.summary.measure()
    }

    /// What the scores of a pair or a side are.
    pub(super) fn pair_measure(&self) -> String {
        self.summary.pair_measure()
    }

    fn history(&self) -> Option<Chart> {
        let is_charted = |row: &usize| {
            let line = &self.summary.standings[*row];
            line.rank.is_some() && !line.disqualified
        };
        let rows = Vec::from_iter((0..self.ids.len()).filter(is_charted).take(MOST_LINES));
        if self.league.ladder.is_some() {
            return self.chart_over_time(&rows);
        }
        let history = self.stats.history(&Vec::from_iter(rows.iter().map(|&row| self.ids[row])));
        let curve = |(index, &row): (usize, &usize)| Curve {
            name: self.names[row].clone(),
            row,
            y: history.iter().map(|(_, scores)| scores[index].map(Compact)).collect(),
        };
        (!history.is_empty()).then(|| Chart {
            x_label: "Cycle".to_owned(),
            y_label: self.measure(),
            x: history.iter().map(|&(cycle, _)| Compact(cycle.into())).collect(),
            lines: rows.iter().enumerate().map(curve).collect(),
            ..Chart::default()
        })
    }

    /// A ladder's scores of the bots in `rows`, from the first on. `None` until there are two moments.
    pub(super) fn chart_over_time(&self, rows: &[usize]) -> Option<Chart> {
        let score = |past: &PastScores, row: usize| past.scores.get(&self.bots[row].label).copied();
        let first = self
            .past_scores
            .iter()
            .position(|past| rows.iter().any(|&row| score(past, row).is_some()));
        let moments = &self.past_scores[first?..];
        let curve = |&row: &usize| {
            let y = moments.iter().map(|past| score(past, row).map(Compact)).collect();
            Curve { name: self.names[row].clone(), row, y }
        };
        (moments.len() > 1).then(|| Chart {
            x_label: "Time".to_owned(),
            y_label: self.measure(),
            is_time: true,
            x: moments.iter().map(|past| Compact(past.time as f64)).collect(),
            lines: rows.iter().map(curve).collect(),
            ..Chart::default()
        })
    }

    fn offenders(&self) -> Vec<Offender<'_>> {
        let offenders = |are_counted| {
            self.summary.standings.iter().enumerate().filter_map(move |(row, line)| {
                let kinds = self.faults_of(row, are_counted)?.describe();
                let first = self.first_faults(row, are_counted).next();
                Some(Offender { are_counted, name: &self.names[row], line, kinds, first })
            })
        };
        offenders(true).chain(offenders(false)).collect()
    }
}

impl Page<'_> {
    /// Who is first, in a sentence.
    fn verdict(&self) -> String {
        let rows = &self.standings.rows;
        let firsts =
            rows.iter().take_while(|row| row.line.rank == Some(1) && row.line.score.is_some());
        let verb = match (self.summary.complete, self.summary.ladder) {
            (true, None) => "finishes first",
            (true, Some(_)) => "tops the ladder",
            (false, _) => "leads so far",
        };
        let mut left = self
            .summary
            .standings
            .iter()
            .zip(&self.report.names)
            .filter(|(line, _)| !line.disqualified);
        match (left.next(), left.next()) {
            (None, _) if self.summary.ladder.is_some() => {
                return "No team has a bot yet".to_owned();
            }
            (None, _) => return "Every bot is disqualified".to_owned(),
            (Some((_, name)), None) if self.summary.standings.len() > 1 => {
                return format!("Only {name} is not disqualified");
            }
            _ => {}
        }
        match (firsts.count(), &rows[..]) {
            (0, _) if self.summary.pairing.is_some() && !self.summary.complete => {
                "No round is over yet".to_owned()
            }
            (0, _) if self.summary.matches == 0 => "No results yet".to_owned(),
            _ if rows.iter().all(|row| row.line.score.is_none() || row.line.forfeited_all) => {
                "No match was played to its end".to_owned()
            }
            (_, [only]) if self.summary.is_gauntlet() => format!("{} runs the gauntlet", only.name),
            _ if self.any(|line| line.group.is_some()) => "Not all ratings can be compared".into(),
            (1, [first, ..]) if self.is_won_by_seed() => {
                format!("{} {verb} as the better seed, after a level final", first.name)
            }
            (1, [first, second, ..]) if first.is_open => {
                format!("{} {verb}, but is not yet separated from {}", first.name, second.name)
            }
            (1, [first, second, ..]) if first.line.lead.is_some_and(|lead| lead.separated) => {
                format!("{} {verb}, clear of {}", first.name, second.name)
            }
            (1, [first, ..]) => format!("{} {verb}", first.name),
            (2, [one, other, ..]) => format!("{} and {} share first place", one.name, other.name),
            (many, _) => format!("{many} bots share first place"),
        }
    }

    fn is_knockout(&self) -> bool {
        self.summary.pairing == Some(Pairing::Knockout)
    }

    fn is_won_by_seed(&self) -> bool {
        self.summary.complete && self.summary.ties().next_back().is_some_and(|tie| tie.by_seed)
    }

    /// The league's size, as figures with their nouns.
    fn extent(&self) -> Vec<(String, &'static str)> {
        let Summary { standings, matches, cycles, decisions, .. } = self.summary;
        let fact = |number, one, many| (grouped(number), if number == 1 { one } else { many });
        if self.summary.ladder.is_some() {
            return vec![
                fact(standings.len() as u64, "team", "teams"),
                fact(*matches, "match", "matches"),
            ];
        }
        vec![
            fact(standings.len() as u64, "bot", "bots"),
            fact(*matches, "match", "matches"),
            if self.summary.pairing.is_some() {
                fact(self.summary.planned_rounds.into(), "round", "rounds")
            } else if self.summary.complete {
                fact((*cycles).into(), "cycle", "cycles")
            } else {
                fact((*cycles).into(), "cycle planned", "cycles planned")
            },
            fact(*decisions, "decision", "decisions"),
        ]
    }

    fn shortfall(&self) -> String {
        let scheduled = count(self.summary.scheduled, "match", "matches");
        format!("{} of its {scheduled}", grouped(self.summary.matches))
    }

    fn any(&self, holds: fn(&Line) -> bool) -> bool {
        self.summary.ranked().any(holds)
    }

    /// Explains the marks that the standings have, and no others.
    fn notes(&self) -> impl Iterator<Item = &'static str> {
        type Applies = fn(&Line) -> bool;
        let notes: [(Applies, _); 6] = [
            (|line| line.provisional == Some(true), PROVISIONAL),
            (|line| line.forfeited_all, FORFEITED_ALL),
            (|line| line.exact, "Exact: every cycle repeated the same play and score."),
            (|line| line.bound.is_some(), BOUNDED),
            (
                |line| line.group.is_some(),
                "Ratings compare only within a group, since no match connects the groups.",
            ),
            (|line| line.is_one_sided(), ONE_SIDED),
        ];
        let is_partial = self.summary.is_partial();

        let notes = notes.into_iter().filter(|&(applies, _)| self.any(applies));
        notes
            .map(|(_, note)| note)
            .chain((is_partial || self.summary.has_uneven_panel()).then_some(PARTIAL))
            .chain(round_notes(self.summary))
    }

    /// Seeds follow from labels, so a bot that the page has renamed would meet other luck.
    fn has_renamed(&self) -> bool {
        self.named_bots().any(|(name, bot)| *name != printable(&bot.label))
    }

    fn named_bots(&self) -> impl Iterator<Item = (&String, &BotRecord)> {
        self.report.names.iter().zip(&self.report.bots)
    }

    fn lineup(&self, played: &MatchRecord) -> String {
        format!("{} (match {})", self.report.lineup(played), played.id)
    }

    /// Where the page of the bot with this name is, if it has one.
    fn bot_href(&self, name: &str) -> Option<String> {
        self.links.map(|links| links.to(Address::Bot(slug(name))))
    }

    fn match_href(&self, id: &MatchId) -> Option<String> {
        self.links?.to_match(*id)
    }

    /// Where a cell of the crosstable leads: the bot's matches against the opponent.
    fn pair_href(&self, bot: &usize, opponent: &usize) -> Option<String> {
        let [bot, opponent] = [bot, opponent].map(|&row| &self.report.slugs[row]);
        self.links.map(|links| format!("{}#v-{opponent}", links.to(Address::Bot(bot.clone()))))
    }

    /// Where a tie leads: its matches, on the page of its first bot.
    fn tie_href(&self, round: &RoundView<'_>, tie: &TieView<'_>) -> Option<String> {
        let [(bot, ..), _] = &tie.sides[..] else { return None };
        Some(format!("{}#round-{}", self.bot_href(bot)?, round.number))
    }

    /// Whether the ties are so many that they need a search, and Swiss rounds begin closed.
    fn has_many_ties(&self) -> bool {
        self.summary.ties().count() > MOST_TIES_SHOWN
    }

    /// On a site, the highlights that have a page.
    fn highlights(&self) -> Vec<(&'static str, MatchRow)> {
        let Some(links) = self.links else { return Vec::new() };
        let highlights = self.report.highlights().into_iter();
        let rows = highlights
            .map(|(reason, played)| (reason, MatchRow::of(self.report, links, played, true)));
        rows.filter(|(_, row)| row.href.is_some()).collect()
    }

    /// The bots' lines, then the pairings' unless they would say the same or be too many.
    fn tables(styles: &Styles) -> Vec<(&[StyleLine], &'static str)> {
        let pairs =
            (3..=2000).contains(&styles.pairs.len()).then_some((&styles.pairs[..], "pairings"));
        [(&styles.bots[..], "bots")].into_iter().chain(pairs).collect()
    }

    /// Whose counters a line has.
    fn subject(&self, line: &StyleLine) -> String {
        let name =
            |label: &String| match self.report.bots.iter().position(|bot| bot.label == *label) {
                Some(row) => self.report.names[row].clone(),
                None => self.report.redactor.text(label),
            };
        Vec::from_iter([&line.bot].into_iter().chain(&line.opponent).map(name)).join(" against ")
    }

    fn figure(&self, line: &StyleLine, counter: &str) -> String {
        Precision::of(line.mean(counter).into_iter(), 4).write(line.mean(counter))
    }

    fn courses(&self) -> Value {
        let course = |RunningTotals { played, totals }: &RunningTotals<'_>| {
            let curve = |seat: usize| {
                let bot = played.seats[seat].bot;
                let y = totals.iter().map(|(_, totals)| Some(Compact(totals[seat]))).collect();
                Curve { name: self.report.name(bot).into_owned(), row: self.report.rows[&bot], y }
            };
            let mut lines: Vec<_> = (0..played.seats.len()).map(curve).collect();
            lines.sort_by_key(|line| line.row);
            json!(Chart {
                x_label: if self.extras.pays_by_round { &self.summary.unit } else { "round" }
                    .into(),
                y_label: "Total payoff".to_owned(),
                x: totals.iter().map(|&(round, _)| Compact(round.into())).collect(),
                lines,
                ..Chart::default()
            })
        };
        self.extras.courses.iter().map(course).collect()
    }

    fn replays(&self) -> Value {
        let replays = self.extras.replays.iter();
        replays.map(|Replay { played, film, .. }| self.report.viewer_data(played, film)).collect()
    }
}
