//! Replicator dynamics (Taylor and Jonker, 1978): in an endless population, each bot's share
//! grows at the rate by which it outscores the average.

use super::payoffs::shares;
use crate::linear::{Matrix, add_scaled};

/// Each lasts 1 over the spread of the payoffs, so that no log-share gains more than 1 on another.
const STEPS: usize = 1000;

/// Most happens early. After this many steps, only every tenth is kept.
const STEPS_ALL_KEPT: usize = 100;

/// The course of a population that starts with equal shares.
#[derive(Clone, Debug, PartialEq)]
pub struct Replicator {
    /// The moments that are kept, from 0. In one unit of time, a lead of 1 in payoff multiplies
    /// the ratio of two shares by e.
    pub times: Vec<f64>,
    /// For each bot, its share at those moments.
    pub shares: Vec<Vec<f64>>,
    /// For each bot, its mean share over the whole time, which says more where shares go round.
    pub means: Vec<f64>,
}

impl Replicator {
    /// Follows the dynamics of `payoffs`, a square of what each row scores against each column.
    pub fn of(payoffs: &[Vec<f64>]) -> Self {
        let bots = payoffs.len();
        let all = || payoffs.iter().flatten().copied();
        let spread = all().fold(f64::MIN, f64::max) - all().fold(f64::MAX, f64::min);
        let step = if spread > 1e-12 { 1.0 / spread } else { 1.0 };
        let column = |opponent: usize| payoffs.iter().map(|row| row[opponent]).collect();
        let columns: Matrix = (0..bots).map(column).collect();

        let mut course =
            Self { times: Vec::new(), shares: vec![Vec::new(); bots], means: vec![0.0; bots] };
        // In logarithms no share can turn negative, and one that has all but died can return.
        let mut logs = vec![0.0; bots];
        for index in 0..=STEPS {
            let now = shares(&logs);
            add_scaled(&mut course.means, 1.0 / (STEPS + 1) as f64, &now);
            if index <= STEPS_ALL_KEPT || index % 10 == 0 {
                course.times.push(index as f64 * step);
                course.shares.iter_mut().zip(now).for_each(|(kept, share)| kept.push(share));
            }
            advance(&columns, &mut logs, step);
        }
        course
    }
}

/// One step of the classical Runge-Kutta method.
fn advance(columns: &Matrix, logs: &mut [f64], step: f64) {
    let (start, mut rates) = (logs.to_vec(), vec![0.0; logs.len()]);
    for (ahead, weight) in [(0.0, 1.0), (0.5, 2.0), (0.5, 2.0), (1.0, 1.0)] {
        let mut trial = start.clone();
        add_scaled(&mut trial, ahead * step, &rates);
        rates.fill(0.0);
        for (column, share) in columns.iter().zip(shares(&trial)) {
            if share > f64::EPSILON * f64::EPSILON {
                add_scaled(&mut rates, share, column);
            }
        }
        add_scaled(logs, step * weight / 6.0, &rates);
    }
}
