//! The standings with their error bars, and the finishing places.

use arena_scoring::Pairing;

use super::LeagueReport;
use super::figures::{Axis, Precision, heat};
use super::short_names::{self, Parts};
use crate::render::grouped;
use crate::{GauntletRole, Line};

/// More would crowd out the error bars.
const MOST_SIDES_SHOWN: usize = 3;

pub(super) struct Standings<'a> {
    pub(super) axis: Axis,
    /// Of the further columns. A narrow screen has only the first `tie_breaks`, which decide the order.
    pub(super) headings: Vec<String>,
    tie_breaks: usize,
    pub(super) rows: Vec<Row<'a>>,
}

pub(super) struct Row<'a> {
    pub(super) line: &'a Line,
    pub(super) name: &'a str,
    pub(super) score: String,
    pub(super) margin: String,
    /// Whether more cycles could put it behind the next bot.
    pub(super) is_open: bool,
    /// Places on the axis.
    pub(super) dot: Option<String>,
    pub(super) bar: Option<(String, String)>,
    pub(super) details: Vec<String>,
}

impl<'a> Standings<'a> {
    pub(super) fn of(report: &'a LeagueReport) -> Self {
        let lines = report.summary.ranked();
        let [precision, of_details] = report.summary.standings_decimals().map(Precision);
        let ends = lines.flat_map(|line| [line.low, line.score, line.high]);
        let axis = Axis::around(ends.flatten());
        let (headings, columns): (_, Vec<_>) = details(report, of_details).into_iter().unzip();
        let row = |(index, line): (usize, &'a Line)| {
            let interval = line.low.zip(line.high).filter(|_| !line.exact);
            let margin = match line.margin() {
                _ if line.exact => "exact".to_owned(),
                Some(margin) => format!("± {}", precision.write(margin)),
                None => String::new(),
            };
            Row {
                line,
                name: &report.names[index],
                score: format!("{}{}", line.bound_sign(), precision.write(line.score)),
                margin,
                is_open: line.has_open_lead(),
                dot: line.score.map(|score| axis.place(score)),
                bar: interval.map(|(low, high)| (axis.place(low), axis.place(high))),
                details: columns.iter().map(|column| column[index].clone()).collect(),
            }
        };
        let lines = report.summary.standings.iter().enumerate();
        Self {
            rows: lines.filter(|(_, line)| line.rank.is_some()).map(row).collect(),
            axis,
            headings,
            tie_breaks: if report.summary.pairing == Some(Pairing::Swiss) { 2 } else { 0 },
        }
    }

    /// The class in the style sheet of one of the further columns.
    pub(super) fn class_of(&self, column: &usize) -> &'static str {
        if *column < self.tie_breaks { "tie-break" } else { "detail" }
    }

    pub(super) fn has_intervals(&self) -> bool {
        self.rows.iter().any(|row| row.line.low.is_some())
    }

    pub(super) fn has_open_leads(&self) -> bool {
        self.rows.iter().any(|row| row.is_open)
    }
}

/// The further columns that say something, each with its heading.
fn details(report: &LeagueReport, precision: Precision) -> Vec<(String, Vec<String>)> {
    let (lines, sides) = (&report.summary.standings, &report.league.sides);
    let mut columns = Vec::new();
    let mut add = |heading: &str, cell: &dyn Fn(&Line) -> String| {
        columns.push((heading.to_owned(), lines.iter().map(cell).collect()));
    };
    if report.summary.pairing == Some(Pairing::Swiss) {
        add("Buchholz", &|line| Precision(1).write(line.buchholz));
        add("SB", &|line| Precision(2).write(line.sonneborn_berger));
    }
    if let Some(shown) = lines.iter().find_map(|line| line.displayed.as_ref()) {
        add(&shown.unit, &|line| Precision(0).write(line.displayed.as_ref().map(|it| it.figure)));
    }
    if lines.iter().any(|line| line.group.is_some()) {
        add("Group", &|line| line.group.map(|group| group.to_string()).unwrap_or_default());
    }
    for (index, side) in sides.iter().enumerate().filter(|_| sides.len() <= MOST_SIDES_SHOWN) {
        let score = |line: &Line| line.sides.get(index)?.score;
        add(&format!("As {side}"), &|line| precision.write(score(line)));
    }
    if lines.iter().any(|line| line.exploitability.is_some()) {
        add("Exploitable", &|line| precision.write(line.exploitability));
    }
    add("Matches", &|line| grouped(line.matches));
    add("Wins", &|line| grouped(line.wins));
    if lines.iter().any(|line| line.repairs > 0) {
        add("Repairs", &|line| grouped(line.repairs));
    }
    if lines.iter().any(|line| line.faults > 0) {
        add("Faults", &|line| grouped(line.faults));
    }
    columns
}

/// A gauntlet's results by opponent.
pub(super) struct GauntletTable<'a> {
    pub(super) candidates: Vec<&'a str>,
    /// Each opponent, with each candidate's score against it.
    pub(super) rows: Vec<(&'a str, Vec<String>)>,
}

impl<'a> GauntletTable<'a> {
    /// `None` without candidates.
    pub(super) fn of(report: &'a LeagueReport) -> Option<Self> {
        let with_role = |role| {
            let named = report.names.iter().map(String::as_str).zip(&report.summary.standings);
            named.filter(move |(_, line)| line.role == Some(role) && !line.disqualified)
        };
        let (candidates, lines): (Vec<_>, Vec<_>) = with_role(GauntletRole::Candidate).unzip();
        let scores = lines.iter().flat_map(|line| &line.against).map(|against| against.score);
        let precision = Precision::of(scores, 4);
        let rows = with_role(GauntletRole::Opponent).map(|(name, opponent)| {
            let scores =
                lines.iter().map(|line| precision.write(line.score_against(&opponent.bot)));
            (name, scores.collect())
        });
        (!lines.is_empty()).then(|| Self { candidates, rows: rows.collect() })
    }
}

/// How often one bot took each place.
pub(super) struct Places {
    pub(super) name: Parts,
    pub(super) mean: f64,
    /// For each place, its percentage and its class in the style sheet.
    pub(super) shares: Vec<(f64, String)>,
}

impl Places {
    /// Empty unless the matches are tournaments or have more than two seats.
    pub(super) fn of(report: &LeagueReport) -> Vec<Self> {
        let LeagueReport { stats, league, names, .. } = report;
        if stats.seats <= 2 && league.buy_in.is_none() {
            return Vec::new();
        }
        let shares = |counts: &Vec<u64>| {
            let total = counts.iter().sum::<u64>();
            let share = |place| counts.get(place).map_or(0.0, |&n| n as f64 / total as f64);
            (total > 0).then(|| (0..stats.seats).map(share).collect::<Vec<_>>())
        };
        let names = short_names::parts(&Vec::from_iter(names.iter().map(String::as_str)));
        let bots: Vec<_> = (names.into_iter().zip(&report.ids).zip(&report.summary.standings))
            .filter(|(_, line)| line.rank.is_some())
            .filter_map(|((name, &bot), _)| Some((name, shares(&stats.of(bot).places)?)))
            .collect();
        let largest = bots.iter().flat_map(|(_, shares)| shares).copied().fold(0.0, f64::max);
        let places = |(name, shares): (Parts, Vec<f64>)| Self {
            name,
            mean: (1..).zip(&shares).map(|(place, share)| f64::from(place) * share).sum(),
            shares: shares.iter().map(|share| (100.0 * share, heat(share / largest))).collect(),
        };
        bots.into_iter().map(places).collect()
    }
}
