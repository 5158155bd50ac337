//! The page of a league.

use arena_scoring::{Pairing, Score};
use askama::Template;
use serde_json::{Value, json};

use super::analyses::Analyses;
use super::chart::{Chart, Curve};
use super::crosstable::Crosstable;
use super::figures::{Compact, Precision, grouped};
use super::rounds::RoundView;
use super::standings::{GauntletTable, Places, Standings};
use super::{Extras, LeagueReport, Replay, RunningTotals};
use crate::render::{FORFEITED_ALL, count, measure, printable, round_notes};
use crate::{BotRecord, Line, MatchRecord, Origin, Summary};

#[derive(Template)]
#[template(path = "league.html")]
struct Page<'a> {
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
    places: Vec<Places<'a>>,
    offenders: Vec<Offender<'a>>,
}

/// A bot with faults.
struct Offender<'a> {
    name: &'a str,
    line: &'a Line,
    kinds: String,
    /// Where its first fault was, and what.
    first: Option<(String, String)>,
}

impl LeagueReport {
    /// The whole HTML page.
    pub fn page(&self, extras: &Extras<'_>) -> String {
        super::page::render(&Page {
            report: self,
            summary: &self.summary,
            extras,
            game: self.redactor.text(&self.summary.title),
            standings: Standings::of(self),
            rounds: RoundView::of(self),
            against: GauntletTable::of(self),
            crosstable: Crosstable::of(self).filter(|_| !self.summary.is_gauntlet()),
            history: self.history(),
            analyses: Analyses::of(self),
            places: Places::of(self),
            offenders: self.offenders(),
        })
    }

    /// What the standings' scores are.
    fn measure(&self) -> String {
        measure(self.summary.score, &self.summary.unit)
    }

    /// What the scores of a pair or a side are.
    fn pair_measure(&self) -> String {
        match self.summary.score {
            Score::Elo => "share of the points".to_owned(),
            _ => self.measure(),
        }
    }

    fn history(&self) -> Option<Chart> {
        let history = &self.stats.history;
        let curve = |row: usize| Curve {
            name: self.names[row].clone(),
            row,
            y: history.iter().map(|(_, scores)| scores[row].map(Compact)).collect(),
        };
        let is_ranked = |row: &usize| self.summary.standings[*row].rank.is_some();
        Some(Chart {
            x_label: "Cycle".to_owned(),
            y_label: self.measure(),
            x: history.iter().map(|&(cycle, _)| Compact(cycle.into())).collect(),
            lines: (0..history.first()?.1.len()).filter(is_ranked).map(curve).collect(),
            ..Chart::default()
        })
    }

    fn offenders(&self) -> Vec<Offender<'_>> {
        let lines = self.summary.standings.iter().enumerate().filter(|(_, line)| line.faults > 0);
        let offenders = lines.map(|(row, line)| {
            let kinds = self.stats.faults.get(row).into_iter().flatten();
            let kinds: Vec<_> =
                kinds.map(|(kind, &n)| format!("{kind} × {}", grouped(n))).collect();
            let first = line.first_fault.as_ref().map(|note| {
                let what = format!("{}: {}", note.fault.kind, note.fault.detail);
                (note.id.to_string(), self.redactor.text(&what))
            });
            Offender { name: &self.names[row], line, kinds: kinds.join(", "), first }
        });
        offenders.collect()
    }
}

impl Page<'_> {
    /// Who is first, in a sentence.
    fn verdict(&self) -> String {
        let rows = &self.standings.rows;
        let firsts =
            rows.iter().take_while(|row| row.line.rank == Some(1) && row.line.score.is_some());
        let verb = if self.summary.complete { "finishes first" } else { "leads so far" };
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
        let notes: [(Applies, _); 5] = [
            (|line| line.forfeited_all, FORFEITED_ALL),
            (|line| line.exact, "Exact: every cycle repeated the same play and score."),
            (
                |line| line.bound.is_some(),
                "≥, ≤: it won or lost every match, so its rating could be far more extreme.",
            ),
            (
                |line| line.group.is_some(),
                "Ratings compare only within a group, since no match connects the groups.",
            ),
            (
                |line| line.matches > 0 && line.sides.iter().any(|side| side.matches == 0),
                "A bot that played one side only has that side's advantage in its score.",
            ),
        ];
        let is_partial = self.summary.is_partial();
        let partial =
            "Bots have met different opponents here, so their scores compare only roughly.";
        let notes = notes.into_iter().filter(|&(applies, _)| self.any(applies));
        notes
            .map(|(_, note)| note)
            .chain((is_partial || self.summary.has_uneven_panel()).then_some(partial))
            .chain(round_notes(self.summary))
    }

    /// Seeds follow from labels, so a bot that the page has renamed would meet other luck.
    fn has_renamed(&self) -> bool {
        self.named_bots().any(|(name, bot)| *name != printable(&bot.label))
    }

    fn named_bots(&self) -> impl Iterator<Item = (&String, &BotRecord)> {
        self.report.names.iter().zip(&self.report.bots)
    }

    /// A bot's own name and version, where its code is, and its parameters.
    fn build(&self, bot: &BotRecord) -> String {
        let redactor = &self.report.redactor;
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

    fn lineup(&self, played: &MatchRecord) -> String {
        let names: Vec<_> = played.seats.iter().map(|seat| self.report.name(seat.bot)).collect();
        format!("{} (match {})", names.join(if names.len() == 2 { " v " } else { ", " }), played.id)
    }

    fn courses(&self) -> Value {
        let course = |RunningTotals { played, totals }: &RunningTotals<'_>| {
            let curve = |seat: usize| {
                let bot = played.seats[seat].bot;
                let y = totals.iter().map(|(_, totals)| Some(Compact(totals[seat]))).collect();
                Curve { name: self.report.name(bot).to_owned(), row: self.report.rows[&bot], y }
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
        let replay = |Replay { played, frames, is_cut, .. }: &Replay<'_>| {
            let precision = Precision::of(played.seats.iter().filter_map(|seat| seat.payoff), 3);
            let names = played.seats.iter().map(|seat| self.report.name(seat.bot));
            let mut seats: Vec<_> = played.seats.iter().zip(names.clone()).collect();
            seats.sort_by_key(|(seat, _)| seat.place);
            let result = seats.into_iter().map(|(seat, name)| {
                let forfeit = if seat.fault.is_some() { " (forfeit)" } else { "" };
                format!("{}. {name}: {}{forfeit}", seat.place, precision.write(seat.payoff))
            });
            json!({
                "id": played.id.to_string(),
                "names": names.collect::<Vec<_>>(),
                "frames": frames,
                "is_cut": is_cut,
                "result": result.collect::<Vec<_>>().join("\n"),
                "unit": self.summary.unit,
            })
        };
        self.extras.replays.iter().map(replay).collect()
    }
}
