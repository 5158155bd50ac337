//! The ties of a league that is played in rounds.

use std::collections::HashMap;

use arena_scoring::Pairing;

use super::LeagueReport;
use super::figures::Precision;
use crate::{Summary, TieLine};

pub(super) struct RoundView<'a> {
    pub(super) number: u32,
    pub(super) title: String,
    pub(super) ties: Vec<TieView<'a>>,
}

pub(super) struct TieView<'a> {
    /// Each bot's name and score, and whether it won.
    pub(super) sides: Vec<(&'a str, String, bool)>,
    /// What the scores do not show.
    pub(super) remark: String,
}

/// A tie from one bot's side.
pub(super) struct OwnTie<'a> {
    pub(super) round: u32,
    pub(super) title: String,
    /// `None` for a bye.
    pub(super) opponent: Option<&'a str>,
    pub(super) result: String,
    /// Its own first.
    pub(super) scores: String,
}

impl<'a> OwnTie<'a> {
    /// Those of the bot in `row`.
    pub(super) fn all_of(report: &'a LeagueReport, row: usize) -> Vec<Self> {
        let (summary, label) = (&report.summary, &report.bots[row].label);
        let precision = precision(summary);
        let own = summary.rounds.iter().flatten().filter_map(|round| {
            let is_own = |tie: &&TieLine| tie.bot == *label || tie.opponent.as_ref() == Some(label);
            let tie = round.ties.iter().find(is_own)?;
            let ([first, second], is_first) = (tie.scores, tie.bot == *label);
            let (opponent, scores) = match is_first {
                true => (tie.opponent.as_ref(), [first, second]),
                false => (Some(&tie.bot), [second, first]),
            };
            let opponent = report.bots.iter().position(|bot| Some(&bot.label) == opponent);
            let scores = first.or(second).map(|_| scores.map(|it| precision.write(it)).join(" : "));
            Some(Self {
                round: round.round,
                title: title(summary, round.round),
                opponent: opponent.map(|row| report.names[row].as_str()),
                result: tie.result_for(label, summary.cycles),
                scores: scores.unwrap_or_default(),
            })
        });
        own.collect()
    }
}

impl<'a> RoundView<'a> {
    /// Empty unless the league has rounds.
    pub(super) fn of(report: &'a LeagueReport) -> Vec<Self> {
        let summary = &report.summary;
        let rounds = summary.rounds.as_deref().unwrap_or_default();
        let labels = summary.standings.iter().map(|line| &line.bot);
        let names: HashMap<_, _> = labels.zip(&report.names).collect();
        let precision = precision(summary);
        let view = |tie: &TieLine| {
            let bots = [&tie.bot].into_iter().chain(&tie.opponent).zip(tie.scores);
            let side = |(bot, score): (&String, Option<f64>)| {
                let score = score.map(|score| precision.write(score)).unwrap_or_default();
                (names[bot].as_str(), score, tie.winner.as_ref() == Some(bot))
            };
            TieView { sides: bots.map(side).collect(), remark: tie.remark(summary.cycles) }
        };
        let views = rounds.iter().map(|round| Self {
            number: round.round,
            title: title(summary, round.round),
            ties: round.ties.iter().map(view).collect(),
        });
        views.collect()
    }
}

fn precision(summary: &Summary) -> Precision {
    Precision::of(summary.ties().flat_map(|tie| tie.scores).flatten(), 4)
}

fn title(summary: &Summary, round: u32) -> String {
    match (summary.pairing, summary.planned_rounds.saturating_sub(round)) {
        (Some(Pairing::Knockout), 0) => "Final".to_owned(),
        (Some(Pairing::Knockout), 1) => "Semi-finals".to_owned(),
        (Some(Pairing::Knockout), 2) => "Quarter-finals".to_owned(),
        _ => format!("Round {round}"),
    }
}
