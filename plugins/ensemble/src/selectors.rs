//! Ways to make one forecast out of a panel's.

use crate::lanes::{add_scaled, dot, higher, highest};
use crate::panel::Panel;

#[derive(Clone, Copy)]
pub(crate) enum Rule {
    /// Trusts the experts whose advice has gained most.
    Leaders { decay: f32, sharpness: f32, drop: f32 },
    /// Logistic regression on all the experts' forecasts.
    Blend { decay: f32, rate: f32, floor: f32 },
}

pub(crate) struct Selector {
    rule: Rule,
    /// By expert.
    memory: Vec<f32>,
    weights: Vec<f32>,
    scratch: Vec<f32>,
    /// By the opponent's move.
    pub(crate) odds: Vec<f32>,
}

impl Selector {
    pub(crate) fn new(rule: Rule, panel: &Panel) -> Self {
        let zeros = vec![0.0; panel.width()];
        let odds = vec![0.0; panel.forecasts.rows().count()];
        Self { rule, memory: zeros.clone(), weights: zeros.clone(), scratch: zeros, odds }
    }

    pub(crate) fn forecast(&mut self, panel: &Panel) {
        for (chance, row) in self.odds.iter_mut().zip(panel.forecasts.rows()) {
            *chance = dot(&self.weights, row);
        }
        if let Rule::Blend { .. } = self.rule {
            let top = self.odds.iter().copied().fold(f32::NEG_INFINITY, higher);
            self.odds.iter_mut().for_each(|logit| *logit = (*logit - top).max(-20.0).exp());
        }
        let scale = 1.0 / higher(self.odds.iter().sum(), 1e-9);
        self.odds.iter_mut().for_each(|chance| *chance *= scale);
    }

    pub(crate) fn learn(&mut self, panel: &Panel, theirs: usize) {
        match self.rule {
            Rule::Leaders { decay, sharpness, drop } => {
                for (score, &gain) in self.memory.iter_mut().zip(&panel.gains) {
                    *score = decay * *score + gain - drop * higher(-gain, 0.0) + 1e-12;
                }
                let (top, slope) = (highest(&self.memory), sharpness / 8.0);
                for (weight, score) in self.weights.iter_mut().zip(&self.memory) {
                    *weight = higher(1.0 + slope * (score - top), 0.01).powi(8);
                }
            }
            Rule::Blend { decay, rate, floor } => {
                self.scratch.fill(0.0);
                for (index, (chance, row)) in
                    self.odds.iter().zip(panel.forecasts.rows()).enumerate()
                {
                    add_scaled(&mut self.scratch, f32::from(index == theirs) - chance, row);
                }
                let experts = self.weights.iter_mut().zip(&mut self.memory);
                for ((weight, squares), slope) in experts.zip(&self.scratch) {
                    *squares = decay * *squares + slope * slope + 1e-12;
                    *weight = higher(
                        decay * *weight + rate * slope / (*squares + 1.0).sqrt() + 1e-12,
                        floor,
                    );
                }
            }
        }
    }
}
