//! The heat map of every bot against every other.

use std::collections::HashMap;

use serde::Serialize;

use super::LeagueReport;
use super::figures::{Compact, Precision, heat};
use super::short_names::{self, Parts};

/// With more bots the cells are too small for figures, and `heat.js` paints them instead.
const MOST_TABULATED: usize = 40;
const MOST_PAINTED: usize = 300;

#[derive(Serialize)]
pub(super) struct Crosstable<'a> {
    pub(super) names: &'a [String],
    /// Empty unless the bots have pages.
    slugs: &'a [String],
    /// By bot, then by opponent.
    scores: Vec<Vec<Option<Compact>>>,
    /// The scores with the deepest colours. The extreme 2% at each end do not stretch the scale.
    low: f64,
    high: f64,
    decimals: usize,
    /// Whether the lowest-ranked bots were left out.
    pub(super) is_cut: bool,
}

/// A score, and the class of its colour.
pub(super) struct Cell {
    pub(super) score: String,
    pub(super) heat: String,
}

impl<'a> Crosstable<'a> {
    /// `None` without two-player matches.
    pub(super) fn of(report: &'a LeagueReport, is_linked: bool) -> Option<Self> {
        let summary = &report.summary;
        let active = summary.standings.iter().filter(|line| !line.disqualified);
        let rows: HashMap<&str, usize> =
            active.clone().map(|line| line.bot.as_str()).zip(0..MOST_PAINTED).collect();
        let mut scores = vec![vec![None; rows.len()]; rows.len()];
        for pair in &summary.pairs {
            if let Some((&bot, &opponent)) = rows.get(&*pair.bot).zip(rows.get(&*pair.opponent)) {
                scores[bot][opponent] = pair.score.map(Compact);
            }
        }
        let mut sorted: Vec<_> = scores.iter().flatten().flatten().map(|score| score.0).collect();
        sorted.sort_by(f64::total_cmp);
        let extreme = sorted.len() / 50;
        let (mut low, mut high) = (*sorted.get(extreme)?, sorted[sorted.len() - 1 - extreme]);
        if low == high {
            (low, high) = (sorted[0], sorted[sorted.len() - 1]);
        }
        Some(Self {
            names: &report.names[..rows.len()],
            slugs: &report.slugs[..if is_linked { rows.len() } else { 0 }],
            scores,
            low,
            high,
            decimals: summary.pair_decimals(Precision::of([low, high].into_iter(), 3).0),
            is_cut: active.count() > rows.len(),
        })
    }

    pub(super) fn is_painted(&self) -> bool {
        self.names.len() > MOST_TABULATED
    }

    pub(super) fn headings(&self) -> Vec<Parts> {
        short_names::parts(&Vec::from_iter(self.names.iter().map(String::as_str)))
    }

    /// The table's class in the style sheet.
    pub(super) fn density(&self) -> &'static str {
        match self.names.len() {
            ..=4 => "roomy",
            5..=12 => "close",
            _ => "dense",
        }
    }

    pub(super) fn row(&self, bot: &usize) -> Vec<Option<Cell>> {
        let reach = ((self.high - self.low) / 2.0).max(f64::MIN_POSITIVE);
        let cell = |Compact(score)| Cell {
            score: Precision(self.decimals).write(score),
            heat: heat(((score - self.low.midpoint(self.high)) / reach).clamp(-1.0, 1.0)),
        };
        self.scores[*bot].iter().map(|score| score.map(cell)).collect()
    }

    /// The ends and the middle of the colour scale.
    pub(super) fn key(&self) -> [String; 3] {
        let marks = [self.low, self.low.midpoint(self.high), self.high];
        marks.map(|mark| Precision(self.decimals).write(mark))
    }
}
