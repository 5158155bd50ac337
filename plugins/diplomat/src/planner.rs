//! Lookahead by dynamic programming over the contexts, with noise on both players' moves. As in
//! EDKS, nothing is learnt inside the plan.

use crate::context::{CONTEXTS, OUTCOMES, after};
use crate::model::Outlook;
use crate::params::Params;

/// Each round goes on from the last one's values, for so many sweeps.
const SWEEPS: u32 = 8;

/// With no more rounds than this to come, the plan is exact and ends with the match.
const ENDGAME: u32 = 16;

/// Curiosity is in full with this many rounds left in which to use what it finds.
const LONG_RUN: f64 = 200.0;

pub(crate) struct Planner {
    /// Of each outcome.
    worth: [f64; OUTCOMES],
    noise: f64,
    discount: f64,
    curiosity: f64,
    values: [f64; CONTEXTS],
}

impl Planner {
    /// `payoffs` has ours and the opponent's, for each outcome.
    pub(crate) fn new(params: Params, payoffs: [[f64; 2]; OUTCOMES], noise: f64) -> Self {
        let worth = payoffs.map(|[mine, theirs]| mine - params.fairness * (theirs - mine).max(0.0));
        let range =
            worth.into_iter().fold(f64::MIN, f64::max) - worth.into_iter().fold(f64::MAX, f64::min);
        let (discount, curiosity) = (1.0 - params.impatience, params.curiosity * range);
        Self { worth, noise, discount, curiosity, values: [0.0; _] }
    }

    /// How much better it is to defect than to cooperate, with `later` rounds to come after this one.
    pub(crate) fn gain_by_defecting(
        &mut self,
        outlooks: &[Outlook; CONTEXTS],
        context: usize,
        later: u32,
    ) -> f64 {
        let curiosity = self.curiosity * (f64::from(later) / LONG_RUN).min(1.0);
        if later <= ENDGAME {
            self.values = [0.0; _];
        }
        for _ in 0..if later <= ENDGAME { later } else { SWEEPS } {
            self.values = std::array::from_fn(|context| {
                let [cooperating, defecting] = self.choices(outlooks[context], context);
                curiosity * outlooks[context].novelty
                    + if defecting > cooperating { defecting } else { cooperating }
            });
        }
        let [cooperating, defecting] = self.choices(outlooks[context], context);
        defecting - cooperating
    }

    /// The values of meaning to cooperate and to defect.
    #[inline]
    fn choices(&self, outlook: Outlook, context: usize) -> [f64; 2] {
        let blur = |meant: f64, other: f64| meant + self.noise * (other - meant);
        let kindness = blur(outlook.kindness, 1.0 - outlook.kindness);
        let value =
            |outcome| self.worth[outcome] + self.discount * self.values[after(context, outcome)];
        let [kind, harsh] =
            [0, 2].map(|mine| kindness * value(mine) + (1.0 - kindness) * value(mine + 1));
        [blur(kind, harsh), blur(harsh, kind)]
    }
}
