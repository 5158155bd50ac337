//! What the means hide: cycles of wins, Nash averages and the fate of populations.

use std::collections::HashMap;

use super::LeagueReport;
use super::chart::{Chart, Curve};
use super::figures::{Compact, Precision};
use crate::analysis::{CycleLine, Dynamics, NashLine, Takeovers};
use crate::render::percent;

const MOST_CYCLES: usize = 5;

pub(super) struct Analyses<'a> {
    /// Each bot beats the next, by the figure beside it, and the last beats the first.
    pub(super) cycles: Vec<Vec<(&'a str, String)>>,
    pub(super) more_cycles: usize,
    pub(super) nash: Option<Shares<'a>>,
    pub(super) replicator: Option<Chart>,
    pub(super) moran: Option<Shares<'a>>,
}

/// A table that gives each bot a share of something, as a bar, and further figures.
pub(super) struct Shares<'a> {
    /// The share's, then the figures'.
    pub(super) headings: Vec<&'static str>,
    pub(super) rows: Vec<(&'a str, String, Vec<String>)>,
}

/// Finds the bots that an analysis names by label.
struct NameIndex<'a> {
    names: &'a [String],
    rows: HashMap<&'a str, usize>,
}

impl<'a> Analyses<'a> {
    pub(super) fn of(report: &'a LeagueReport) -> Self {
        let rows = report.bots.iter().map(|bot| bot.label.as_str()).zip(0..).collect();
        let (index, analysis) =
            (NameIndex { names: &report.names, rows }, &report.summary.analysis);
        let cycles = analysis.cycles.as_ref().map_or(&[][..], |cycles| &cycles.found);
        Self {
            cycles: cycles.iter().take(MOST_CYCLES).map(|cycle| index.cycle(cycle)).collect(),
            more_cycles: cycles.len().saturating_sub(MOST_CYCLES),
            nash: analysis.nash.as_ref().map(|lines| index.nash(lines)),
            replicator: analysis.replicator.as_ref().map(|dynamics| index.replicator(dynamics)),
            moran: analysis.moran.as_ref().map(|takeovers| index.moran(takeovers)),
        }
    }
}

impl<'a> NameIndex<'a> {
    fn name(&self, label: &str) -> &'a str {
        &self.names[self.rows[label]]
    }

    fn cycle(&self, CycleLine { bots, leads }: &CycleLine) -> Vec<(&'a str, String)> {
        let precision = Precision::of(leads.iter().copied(), 3);
        bots.iter().zip(leads).map(|(bot, &lead)| (self.name(bot), precision.write(lead))).collect()
    }

    fn nash(&self, lines: &[NashLine]) -> Shares<'a> {
        let precision = Precision::of(lines.iter().map(|line| line.score), 4);
        let row = |line: &NashLine| {
            let figures =
                [precision.write(line.score)].into_iter().chain(line.support.map(percent));
            (self.name(&line.bot), percent(line.weight), figures.collect())
        };
        let mut headings = vec!["Weight in the mix", "Score against it"];
        if lines.iter().any(|line| line.support.is_some()) {
            headings.push("In resampled mixes");
        }
        Shares { headings, rows: lines.iter().map(row).collect() }
    }

    /// Most happens early, so time is on a logarithmic scale, which has no 0.
    fn replicator(&self, Dynamics { times, bots }: &Dynamics) -> Chart {
        let peak = |shares: &[f64]| shares.iter().copied().fold(0.0, f64::max);
        let mut bots: Vec<_> = bots.iter().collect();
        bots.sort_by(|a, b| peak(&b.shares).total_cmp(&peak(&a.shares)));
        let visible = |share: &f64| Some(Compact((share * 1e4).round() / 1e4));
        let lines = bots.into_iter().map(|line| Curve {
            name: self.name(&line.bot).to_owned(),
            row: self.rows[&*line.bot],
            y: line.shares.iter().skip(1).map(visible).collect(),
        });
        Chart {
            x_label: "Time".to_owned(),
            y_label: "Share of the population".to_owned(),
            is_share: true,
            is_logarithmic: true,
            is_time: false,
            x: times.iter().skip(1).copied().map(Compact).collect(),
            lines: lines.collect(),
        }
    }

    fn moran(&self, takeovers: &Takeovers) -> Shares<'a> {
        let mut lines: Vec<_> = takeovers.bots.iter().collect();
        lines.sort_by(|a, b| b.share.total_cmp(&a.share));
        let rows = lines.into_iter().map(|line| {
            let figures = [line.invades, line.invaded_by].map(|bots| bots.to_string());
            (self.name(&line.bot), percent(line.share), figures.into())
        });
        Shares { headings: vec!["Time held", "Invades", "Invaded by"], rows: rows.collect() }
    }
}
