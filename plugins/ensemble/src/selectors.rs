//! Ways to make one forecast out of a panel's.

use crate::lanes::{dot, fade, higher, highest};
use crate::panel::{Forecasts, Panel};
use crate::stakes::{Stakes, THEIRS};

/// How a selector weighs the experts. `kept` is the share of the past that survives a round, so
/// the horizon is about `1 / (1 - kept)` rounds.
#[derive(Clone, Copy)]
pub(crate) enum Rule {
    /// Trusts the experts that have gained most for `player`: an expert one win behind counts for
    /// about `exp(-sharpness)`. With the opponent as the player, this finds the strategy that it
    /// would switch to, were it choosing among experts too.
    Leaders { player: usize, kept: f32, sharpness: f32 },
    /// Logistic regression on all the experts at once, with AdaGrad's steps.
    Blend { kept: f32, rate: f32 },
}

struct Selector {
    rule: Rule,
    /// By expert: its gains so far or, in a blend, its squared slopes.
    totals: Vec<f32>,
    weights: Vec<f32>,
    /// The latest forecast.
    odds: Vec<f32>,
}

/// A panel and its selectors.
pub(crate) struct Stage {
    panel: Panel,
    selectors: Vec<Selector>,
    slopes: Vec<f32>,
    /// The selectors' forecasts of the opponent's move.
    pub(crate) forecasts: [Forecasts; 1],
}

impl Stage {
    pub(crate) fn new(stakes: &Stakes, sources: &[Forecasts], rules: &[Rule]) -> Self {
        let (panel, moves) = (Panel::new(stakes, sources), stakes.moves[THEIRS]);
        let zeros = || vec![0.0; panel.forecasts.width()];
        let selector =
            |&rule| Selector { rule, totals: zeros(), weights: zeros(), odds: vec![0.0; moves] };
        Self {
            selectors: rules.iter().map(selector).collect(),
            slopes: zeros(),
            forecasts: [Forecasts::new(moves, rules.len())],
            panel,
        }
    }

    /// Learns from the moves just played, then forecasts from the sources' new forecasts.
    pub(crate) fn advance(&mut self, stakes: &Stakes, played: [usize; 2], sources: &[Forecasts]) {
        self.panel.judge(stakes, played);
        for selector in &mut self.selectors {
            selector.learn(&self.panel, played[THEIRS], &mut self.slopes);
        }
        self.panel.second_guess(stakes, sources);
        for (column, selector) in self.selectors.iter_mut().enumerate() {
            selector.forecast(&self.panel);
            for (theirs, &chance) in selector.odds.iter().enumerate() {
                self.forecasts[0].set(column, theirs, chance);
            }
        }
    }
}

impl Selector {
    fn learn(&mut self, panel: &Panel, theirs: usize, slopes: &mut [f32]) {
        match self.rule {
            Rule::Leaders { player, kept, sharpness } => {
                for (total, gain) in self.totals.iter_mut().zip(&panel.gains[player]) {
                    *total = fade(*total, kept) + gain;
                }
                // (1 + x/8)^8 is near enough to exp(x), and far quicker.
                let (top, slope) = (highest(&self.totals), sharpness / 8.0);
                for (weight, total) in self.weights.iter_mut().zip(&self.totals) {
                    *weight = num_traits::pow(higher(1.0 + slope * (total - top), 0.01), 8);
                }
            }
            Rule::Blend { kept, rate } => {
                let error = |(index, chance): (usize, &f32)| f32::from(index == theirs) - chance;
                panel.forecasts.combine(self.odds.iter().enumerate().map(error), slopes);
                let experts = self.weights.iter_mut().zip(&mut self.totals);
                for ((weight, squares), slope) in experts.zip(slopes.iter()) {
                    *squares = fade(*squares, kept) + slope * slope;
                    *weight = fade(*weight, kept) + rate * slope / (*squares + 1.0).sqrt();
                }
            }
        }
    }

    fn forecast(&mut self, panel: &Panel) {
        for (chance, row) in self.odds.iter_mut().zip(panel.forecasts.rows()) {
            *chance = dot(&self.weights, row);
        }
        if let Rule::Blend { .. } = self.rule {
            let top = self.odds.iter().copied().fold(f32::NEG_INFINITY, higher);
            self.odds.iter_mut().for_each(|logit| *logit = libm::expf(higher(*logit - top, -20.0)));
        }
        let scale = 1.0 / higher(self.odds.iter().sum(), 1e-9);
        self.odds.iter_mut().for_each(|chance| *chance *= scale);
    }
}
