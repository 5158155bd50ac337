//! Joins the model to the planner, and counts the cost of defecting first.

use crate::context::{self, OUTCOMES, Outcome, PEACE};
use crate::model::Model;
use crate::params::Params;
use crate::planner::Planner;

pub(crate) struct Player {
    model: Model,
    planner: Planner,
    context: usize,
    /// What defecting is expected to cost in each later round. It is 0 once anybody has defected.
    risk: f64,
}

impl Player {
    /// `payoffs` has ours and the opponent's, for each outcome.
    pub(crate) fn new(params: Params, payoffs: [[f64; 2]; OUTCOMES], noise: f64) -> Self {
        let [[peace, _], .., [feud, _]] = payoffs;
        Self {
            model: Model::new(params, noise),
            planner: Planner::new(params, payoffs, noise),
            context: PEACE,
            risk: params.grudge * (peace - feud).max(0.0),
        }
    }

    /// With `later` rounds to come after this one.
    pub(crate) fn defects(&mut self, later: u32) -> bool {
        self.planner.gain_by_defecting(&self.model.outlooks, self.context, later)
            > self.risk * f64::from(later)
    }

    pub(crate) fn record(&mut self, outcome: Outcome) {
        self.model.record(self.context, outcome.is_multiple_of(2));
        self.context = context::after(self.context, outcome);
        if self.context != PEACE {
            self.risk = 0.0;
        }
    }
}
