//! WoLF policy hill-climbing (Bowling and Veloso 2002), with one state and no discount.

use arena_algorithms::prediction::{any_best, weighted_sum};
use arena_sdk::matrix::{Matrix, Move, View};
use arena_sdk::{Bot, Refusal, Rng, Setup};

arena_sdk::params! {
    pub(crate) struct Params {
        /// Chance of a uniformly random move.
        exploration: f64 = 0.05, in 0.0..=1.0;
        /// How far a move's estimated value goes towards each payoff.
        learning_rate: f64 = 0.1, in 0.0..=1.0;
        /// The probability moved to the best move in a round, while winning.
        win_step: f64 = 0.01, in 0.0..=1.0;
        /// The same while losing.
        lose_step: f64 = 0.04, in 0.0..=1.0;
    }
}

pub(crate) struct Wolf {
    params: Params,
    values: Vec<f64>,
    policy: Vec<f64>,
    mean_policy: Vec<f64>,
    rounds: f64,
}

impl Bot for Wolf {
    const NAME: &str = "wolf";
    const ABOUT: &str = "Win or learn fast: climbs towards its best move, faster when losing.";
    type Game = Matrix;
    type Params = Params;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        Ok(Self::uniform(setup.params.clone(), setup.rules.side(setup.seat).move_count()))
    }

    fn act(&mut self, _: &View, rng: &mut Rng) -> Move {
        let explores = rng.chance(self.params.exploration);
        Move::new(if explores { rng.below(self.policy.len()) } else { rng.weighted(&self.policy) })
    }

    fn observe(&mut self, view: &View, rng: &mut Rng) {
        if let Some(round) = view.last() {
            self.learn(round.mine, view.side().payoff(round.mine, round.theirs), rng);
        }
    }
}

impl Wolf {
    fn uniform(params: Params, moves: usize) -> Self {
        let policy = vec![1.0 / moves as f64; moves];
        Self { params, values: vec![0.0; moves], mean_policy: policy.clone(), policy, rounds: 0.0 }
    }

    fn learn(&mut self, played: Move, payoff: f64, rng: &mut Rng) {
        let value = &mut self.values[played.index()];
        *value += self.params.learning_rate * (payoff - *value);
        self.rounds += 1.0;
        for (mean, chance) in self.mean_policy.iter_mut().zip(&self.policy) {
            *mean += (chance - *mean) / self.rounds;
        }
        let worth = |policy| weighted_sum(&self.values, policy);
        let winning = worth(&self.policy) > worth(&self.mean_policy);
        let step = if winning { self.params.win_step } else { self.params.lose_step };
        let (best, moves) = (any_best(&self.values, |count| rng.below(count)), self.policy.len());
        for other in (0..moves).filter(|&other| other != best) {
            let moved = self.policy[other].min(step / (moves - 1) as f64);
            self.policy[other] -= moved;
            self.policy[best] += moved;
        }
    }
}

#[cfg(test)]
mod tests {
    use arena_sdk::matrix::{PAPER, ROCK};

    use super::*;

    #[test]
    fn learns_fast_only_while_losing() {
        let params =
            Params { exploration: 0.0, learning_rate: 0.1, win_step: 0.01, lose_step: 0.04 };
        let mut wolf = Wolf::uniform(params, 3);
        // The policy is first no better than its mean, then better, and then worse.
        for (played, payoff, shifts) in [
            (ROCK, 1.0, [0.04, -0.02, -0.02]),
            (ROCK, 1.0, [0.05, -0.025, -0.025]),
            (PAPER, 9.0, [0.03, 0.015, -0.045]),
        ] {
            wolf.learn(played, payoff, &mut Rng::new(1));
            for (chance, shift) in wolf.policy.iter().zip(shifts) {
                assert!((chance - 1.0 / 3.0 - shift).abs() < 1e-12, "{:?}", wolf.policy);
            }
        }
    }
}
