//! Nash averaging (Balduzzi, Tuyls, Pérolat and Graepel, 2018): each bot's score against the
//! unbeatable mix of bots that has the greatest entropy.

use super::payoffs::{Obstacle, normalised, shares};
use crate::Meetings;
use crate::folds::Folds;
use crate::linear::{self, Matrix, add_scaled, dot, largest_size};

/// The work grows with the cube of the bots that are in the mix or close to it.
const MOST_CONTENDERS: usize = 300;

/// Weights below this are zero, and so are scores below this share of the largest edge.
const NEGLIGIBLE: f64 = 1e-6;

const RESAMPLES: usize = 200;
const MOST_BOTS_RESAMPLED: usize = 50;

/// An equilibrium of the game in which each side picks a bot. All lists are by bot.
#[derive(Clone, Debug, PartialEq)]
pub struct Nash {
    /// The mix.
    pub weights: Vec<f64>,
    /// What each scores against it, above an even result: 0 for its members, and never more.
    pub scores: Vec<f64>,
    /// How often each is in the mix when the cycles are resampled. It needs two cycles, and at
    /// most 50 bots.
    pub support: Option<Vec<f64>>,
}

impl Meetings {
    /// Nash averaging, for a zero-sum game.
    pub fn nash(&self) -> Result<Nash, Obstacle> {
        let edges = self.payoffs(true)?;
        let (weights, scores) = equilibrium(&edges)?;
        let is_resampled = self.can_test() && self.bots <= MOST_BOTS_RESAMPLED;
        let support = is_resampled.then(|| self.support(&edges)).transpose()?;
        Ok(Nash { weights, scores, support })
    }

    fn support(&self, overall: &Matrix) -> Result<Vec<f64>, Obstacle> {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut counts = vec![0_u32; self.bots];
        for _ in 0..RESAMPLES {
            let drawn: Vec<_> = (0..self.folds).map(|_| rng.u32(..self.folds as u32)).collect();
            let resample = |edge: &Folds| drawn.iter().map(|&fold| edge.get(fold as usize)).sum();
            let edges = self.table(|bot, opponent| {
                self.edge(bot, opponent, resample).or(Some(overall[bot][opponent]))
            })?;
            for (count, weight) in counts.iter_mut().zip(equilibrium(&edges)?.0) {
                *count += u32::from(weight > 0.0);
            }
        }
        Ok(counts.into_iter().map(|count| f64::from(count) / RESAMPLES as f64).collect())
    }
}

/// The weights and the scores. It solves among a few contenders, and lets in those that the mix
/// fails to beat. Once it beats all the rest, no equilibrium can include any of them.
fn equilibrium(edges: &Matrix) -> Result<(Vec<f64>, Vec<f64>), Obstacle> {
    let scale = edges.iter().map(|row| largest_size(row)).fold(f64::MIN_POSITIVE, f64::max);
    let bots = edges.len();
    let (mut weights, mut contenders) = (vec![1.0 / bots as f64; bots], Vec::new());
    loop {
        let scores: Vec<_> = edges.iter().map(|row| dot(row, &weights)).collect();
        let is_beaten = |bot: usize| scores[bot] < -NEGLIGIBLE * scale;
        let mut unbeaten: Vec<_> =
            (0..bots).filter(|&bot| !is_beaten(bot) && !contenders.contains(&bot)).collect();
        if unbeaten.is_empty() {
            let score = |bot| if is_beaten(bot) { scores[bot] } else { 0.0 };
            return Ok((weights, (0..bots).map(score).collect()));
        }
        let room = MOST_CONTENDERS - contenders.len();
        if room == 0 {
            return Err(Obstacle::TooManyContenders(MOST_CONTENDERS));
        }
        unbeaten.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        unbeaten.truncate((contenders.len() / 2).max(8).min(room));
        contenders.extend(unbeaten);

        let row =
            |&bot: &usize| contenders.iter().map(|&other| edges[bot][other] / scale).collect();
        let mix = most_even_mix(&contenders.iter().map(row).collect());
        weights.fill(0.0);
        contenders.iter().zip(mix).for_each(|(&bot, weight)| weights[bot] = weight);
    }
}

/// Maximises the entropy of `p` subject to `A p ≤ 0`, for an antisymmetric `A` within ±1.
///
/// No `p` meets that strictly, so the constraint is loosened to `A p ≤ ε`. The answer is then
/// `shares(A λ)` for the prices `λ` that minimise `ln Σ exp(A λ) + ε Σ (λ - ln λ)`, the dual with
/// a barrier. Newton's method follows them as `ε` shrinks.
fn most_even_mix(edges: &Matrix) -> Vec<f64> {
    const STAGES: usize = 10;
    const MOST_STEPS: usize = 50;
    let mut prices = vec![1.0; edges.len()];
    for stage in 1..=STAGES {
        let dual = Dual { edges, slack: num_traits::pow(0.1, stage) };
        for _ in 0..MOST_STEPS {
            if !dual.improve(&mut prices) {
                break;
            }
        }
    }
    let mix = shares(&times(edges, &prices)).into_iter();
    // Only what no score could notice is dropped.
    normalised(mix.map(|weight| if weight < NEGLIGIBLE / 10.0 { 0.0 } else { weight }).collect())
}

fn times(matrix: &Matrix, vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| dot(row, vector)).collect()
}

struct Dual<'a> {
    edges: &'a Matrix,
    slack: f64,
}

impl Dual<'_> {
    /// Takes a step, unless the prices are as good as they get.
    fn improve(&self, prices: &mut [f64]) -> bool {
        const SETTLED: f64 = 1e-6;
        const MOST_TRIALS: usize = 80;
        let mut step = self.descent(prices);
        let descent = step.clone();
        linear::solve(&self.curvature(prices), &mut step);
        let promise = dot(&descent, &step);
        if !promise.is_finite() || promise < SETTLED * self.slack {
            return false;
        }
        // The function is convex, so it has fallen wherever it is still falling. Its slope can be
        // trusted long after its values are lost in rounding.
        for size in std::iter::successors(Some(1.0), |size| Some(size * 0.7)).take(MOST_TRIALS) {
            let mut trial = prices.to_vec();
            add_scaled(&mut trial, size, &step);
            if trial.iter().all(|&price| price > 0.0)
                && dot(&self.descent(&trial), &step) > -0.1 * promise
            {
                prices.copy_from_slice(&trial);
                return true;
            }
        }
        false
    }

    /// Minus the gradient.
    fn descent(&self, prices: &[f64]) -> Vec<f64> {
        let scores = times(self.edges, &shares(&times(self.edges, prices)));
        scores
            .iter()
            .zip(prices)
            .map(|(score, price)| score - self.slack * (1.0 - 1.0 / price))
            .collect()
    }

    /// The lower triangle of the Hessian: the covariance of the rows under the mix, and the barrier.
    fn curvature(&self, prices: &[f64]) -> Matrix {
        let mix = shares(&times(self.edges, prices));
        let spread = |row: &Vec<f64>| {
            let mean = dot(row, &mix);
            row.iter().zip(&mix).map(|(edge, weight)| (edge - mean) * weight.sqrt()).collect()
        };
        let spreads: Matrix = self.edges.iter().map(spread).collect();
        let row = |(bot, price): (usize, &f64)| {
            let mut row: Vec<_> =
                spreads[..=bot].iter().map(|other| dot(&spreads[bot], other)).collect();
            row[bot] += self.slack / (price * price);
            row
        };
        prices.iter().enumerate().map(row).collect()
    }
}
