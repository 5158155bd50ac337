//! The player: two stages of selection, a best reply, and a retreat.

use arena_algorithms::prediction::any_best;
use arena_sdk::matrix::{Matrix, Move, Round, Side, View};
use arena_sdk::{Bot, Refusal, Rng, Setup};

use crate::lanes::fade;
use crate::predictors::{MOST_MOVES, Predictors};
use crate::selectors::{Rule, Stage};
use crate::stakes::{MINE, Stakes, THEIRS, moves_of};

const SELECTORS: &[Rule] = &[
    Rule::Leaders { player: MINE, kept: 1.0, sharpness: 0.5 },
    Rule::Leaders { player: MINE, kept: 0.95, sharpness: 1.0 },
    Rule::Leaders { player: THEIRS, kept: 0.998, sharpness: 2.0 },
    Rule::Leaders { player: THEIRS, kept: 0.9, sharpness: 2.0 },
    Rule::Blend { kept: 1.0, rate: 0.1 },
    Rule::Blend { kept: 0.98, rate: 0.15 },
];
const FINAL_SELECTOR: Rule = Rule::Leaders { player: MINE, kept: 0.99, sharpness: 0.3 };

/// The share of [`Ensemble::form`] that survives a round.
const FORM_KEPT: f32 = 0.98;
/// In a level match, the bot retreats while its form is below this.
const WORST_FORM: f32 = -6.0;
/// Each win of lead lowers that bar by this much, and each loss raises it.
const PATIENCE: f32 = 0.15;
/// A lead or deficit past this changes nothing more.
const LARGEST_LEAD: f32 = 80.0;

pub(crate) struct Ensemble {
    stakes: Stakes,
    predictors: Predictors,
    first: Stage,
    second: Stage,
    /// The best reply to the latest forecast.
    advice: usize,
    /// What the advice has gained of late. It is judged in retreat too, so it can win its way back.
    form: f32,
    /// What the moves that were played have gained.
    lead: f32,
}

impl Bot for Ensemble {
    const NAME: &str = "ensemble";
    const ABOUT: &str = "Second-guesses many predictors, and follows those that have been winning.";
    type Game = Matrix;
    type Params = ();

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        Self::for_sides(setup.rules.side(setup.seat), setup.rules.other_side(setup.seat))
    }

    fn act(&mut self, view: &View, rng: &mut Rng) -> Move {
        self.choose(view.history(), rng)
    }
}

impl Ensemble {
    fn for_sides(side: &Side, other: &Side) -> Result<Self, Refusal> {
        if side.move_count().max(other.move_count()) > MOST_MOVES {
            return Err(Refusal::new(format!("the limit is {MOST_MOVES} moves a seat")));
        }
        let stakes = Stakes::new(side, other)?;
        let predictors = Predictors::new(stakes.moves);
        let first = Stage::new(&stakes, &predictors.forecasts, SELECTORS);
        let second = Stage::new(&stakes, &first.forecasts, &[FINAL_SELECTOR]);
        Ok(Self { stakes, predictors, first, second, advice: 0, form: 0.0, lead: 0.0 })
    }

    /// `history` is one round longer at each call.
    fn choose(&mut self, history: &[Round], rng: &mut Rng) -> Move {
        let gains = &self.stakes.gains[MINE];
        if let Some(played) = history.last().copied().map(moves_of) {
            self.form = fade(self.form, FORM_KEPT) + gains[self.advice][played[THEIRS]];
            self.lead += gains[played[MINE]][played[THEIRS]];
            self.predictors.advance(history);
            self.first.advance(&self.stakes, played, &self.predictors.forecasts);
            self.second.advance(&self.stakes, played, &self.first.forecasts);
        }
        let mut values = [0.0; MOST_MOVES];
        for (value, reply) in values.iter_mut().zip(gains) {
            let odds = self.second.forecasts[0].rows().map(|row| row[0]);
            *value = odds.zip(reply).map(|(chance, gain)| chance * gain).sum::<f32>().into();
        }
        self.advice = any_best(&values[..gains.len()], |count| rng.below(count));
        let bar = WORST_FORM - PATIENCE * self.lead.clamp(-LARGEST_LEAD, LARGEST_LEAD);
        Move::new(if self.form < bar { rng.weighted(&self.stakes.safe) } else { self.advice })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stakes::rps;

    #[test]
    fn retreats_from_a_mind_reader_and_returns_when_it_leaves() {
        let (side, mut rng) = (rps(), Rng::new(1));
        let mut bot = Ensemble::for_sides(&side, &side).unwrap();
        let (mut history, mut totals) = (Vec::new(), [0.0; 2]);
        for round in 0..2000 {
            let mine = bot.choose(&history, &mut rng);
            let theirs = Move::new(if round < 1000 { bot.advice + 1 } else { round / 2 } % 3);
            totals[round / 1000] += side.payoff(mine, theirs);
            history.push(Round { mine, theirs });
        }
        // Without a retreat the first is -1000. Random play has a standard deviation of 26.
        assert!(totals[0] > -110.0 && totals[1] > 850.0, "{totals:?}");
    }
}
