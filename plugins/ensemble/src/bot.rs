//! The player.

use arena_algorithms::prediction::all_best;
use arena_sdk::matrix::{Matrix, Move, View};
use arena_sdk::{Bot, Refusal, Rng, Setup};

use crate::panel::{Forecasts, Panel};
use crate::predictors::Predictors;
use crate::selectors::{Rule, Selector};
use crate::stakes::{Stakes, Whose};
use crate::{p, pl};

const MOST_MOVES: usize = 16;

pub(crate) struct Ensemble {
    stakes: Stakes,
    predictors: Predictors,
    experts: Panel,
    selectors: Vec<Selector>,
    selected: [Forecasts; 1],
    finalists: Panel,
    judges: Vec<Selector>,
    advice: usize,
    form: f32,
    retreat: [f32; 2],
}

fn rules(name: &str, default: &str) -> Vec<Rule> {
    pl(name, default)
        .iter()
        .map(|v| {
            if v[0] == 0.0 {
                Rule::Leaders { decay: v[1], sharpness: v[2], drop: v[3] }
            } else {
                Rule::Blend { decay: v[1], rate: v[2], floor: v[3] }
            }
        })
        .collect()
}

impl Bot for Ensemble {
    const NAME: &str = "ensemble";
    const ABOUT: &str = "Second-guesses many predictors, and follows those that have been winning.";
    type Game = Matrix;
    type Params = ();

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        let (side, other) = (setup.rules.side(setup.seat), setup.rules.other_side(setup.seat));
        if side.move_count().max(other.move_count()) > MOST_MOVES {
            return Err(Refusal::new(format!("the limit is {MOST_MOVES} moves a seat")));
        }
        let stakes = Stakes::new(side, other)?;
        let predictors = Predictors::new(&stakes);
        let experts = Panel::new(&stakes, predictors.len());
        let selectors: Vec<_> =
            rules("S", "0,1,0.5,0 0,0.98,0.7,0 0,0.9,1,0 0,0.7,2,0 1,1,0.1,-9 1,0.98,0.1,-9")
                .into_iter()
                .map(|rule| Selector::new(rule, &experts))
                .collect();
        let finalists = Panel::new(&stakes, selectors.len());
        Ok(Self {
            selected: [Forecasts::new(&stakes, Whose::Theirs, selectors.len())],
            judges: rules("J", "0,0.99,0.3,0")
                .into_iter()
                .map(|rule| Selector::new(rule, &finalists))
                .collect(),
            stakes,
            predictors,
            experts,
            selectors,
            finalists,
            advice: 0,
            form: 0.0,
            retreat: [p("RD", 0.98), p("RT", -3.0)],
        })
    }

    fn act(&mut self, view: &View, rng: &mut Rng) -> Move {
        if let Some(round) = view.last() {
            let theirs = round.theirs.index();
            self.form = self.retreat[0] * self.form + self.stakes.gains[self.advice][theirs];
            self.experts.judge(&self.stakes, theirs);
            self.finalists.judge(&self.stakes, theirs);
            self.selectors.iter_mut().for_each(|it| it.learn(&self.experts, theirs));
            self.judges.iter_mut().for_each(|it| it.learn(&self.finalists, theirs));
            self.predictors.advance(view.history());
        }
        self.experts.second_guess(&self.stakes, &self.predictors.forecasts);
        for (column, selector) in self.selectors.iter_mut().enumerate() {
            selector.forecast(&self.experts);
            for (theirs, &chance) in selector.odds.iter().enumerate() {
                self.selected[0].set(column, theirs, chance);
            }
        }
        self.finalists.second_guess(&self.stakes, &self.selected);
        self.judges.iter_mut().for_each(|it| it.forecast(&self.finalists));
        let mut values = [f64::MIN; 16];
        for (v, gains) in values.iter_mut().zip(&self.stakes.gains) {
            *v = self
                .judges
                .iter()
                .map(|j| j.odds.iter().zip(gains).map(|(a, b)| a * b).sum::<f32>())
                .sum::<f32>()
                .into();
        }
        let best = || all_best(values[..self.stakes.gains.len()].iter().copied());
        self.advice = best().nth(rng.below(best().count())).unwrap_or(0);
        Move::new(if self.form < self.retreat[1] {
            rng.weighted(&self.stakes.safe)
        } else {
            self.advice
        })
    }
}
