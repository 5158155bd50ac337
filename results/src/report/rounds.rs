//! The ties of a league that is played in rounds.

use std::collections::HashMap;

use arena_scoring::Pairing;

use super::LeagueReport;
use super::figures::Precision;
use crate::TieLine;

pub(super) struct RoundView<'a> {
    pub(super) title: String,
    pub(super) ties: Vec<TieView<'a>>,
}

pub(super) struct TieView<'a> {
    /// Each bot's name and score, and whether it won.
    pub(super) sides: Vec<(&'a str, String, bool)>,
    /// What the scores do not show.
    pub(super) remark: String,
}

impl<'a> RoundView<'a> {
    /// Empty unless the league has rounds.
    pub(super) fn of(report: &'a LeagueReport) -> Vec<Self> {
        let summary = &report.summary;
        let rounds = summary.rounds.as_deref().unwrap_or_default();
        let labels = summary.standings.iter().map(|line| &line.bot);
        let names: HashMap<_, _> = labels.zip(&report.names).collect();
        let scores = rounds.iter().flat_map(|round| &round.ties).flat_map(|tie| tie.scores);
        let precision = Precision::of(scores.flatten(), 4);
        let view = |tie: &TieLine| {
            let bots = [&tie.bot].into_iter().chain(&tie.opponent).zip(tie.scores);
            let side = |(bot, score): (&String, Option<f64>)| {
                let score = score.map(|score| precision.write(score)).unwrap_or_default();
                (names[bot].as_str(), score, tie.winner.as_ref() == Some(bot))
            };
            TieView { sides: bots.map(side).collect(), remark: tie.remark(summary.cycles) }
        };
        let title =
            |round: u32| match (summary.pairing, summary.planned_rounds.saturating_sub(round)) {
                (Some(Pairing::Knockout), 0) => "Final".to_owned(),
                (Some(Pairing::Knockout), 1) => "Semi-finals".to_owned(),
                (Some(Pairing::Knockout), 2) => "Quarter-finals".to_owned(),
                _ => format!("Round {round}"),
            };
        let views = rounds.iter().map(|round| Self {
            title: title(round.round),
            ties: round.ties.iter().map(view).collect(),
        });
        views.collect()
    }
}
