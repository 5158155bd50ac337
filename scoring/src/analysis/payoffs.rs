//! The matrix of payoffs on which the analyses work.

use crate::Meetings;
use crate::folds::Folds;
use crate::linear::Matrix;
use crate::mean::Mean;

/// Why an analysis cannot be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// There is no two-player match.
    NoDuels,
    /// This bot has no match against itself.
    NoSelfPlay(usize),
    /// These two have no match that counts.
    NeverMet(usize, usize),
    /// More than this many bots contend for the equilibrium.
    TooManyContenders(usize),
    /// With so many bots, the population can be at most this.
    PopulationTooLarge(u32),
    /// A simulation may have only so many generations.
    TooManyGenerations(u64),
    /// Some chances of fixation are too small to compute with.
    SelectionTooStrong,
}

impl Meetings {
    /// What each bot (a row) scores against each. In a zero-sum game this is counted from an even
    /// result, which is also what a bot gets against itself, so self-play is not needed.
    pub fn payoffs(&self, is_zero_sum: bool) -> Result<Vec<Vec<f64>>, Obstacle> {
        if is_zero_sum {
            return self.table(|bot, opponent| self.edge(bot, opponent, Folds::overall));
        }
        self.table(|bot, opponent| self.pair(bot, opponent)?.score)
    }

    /// The edge of `bot` over `opponent` in the matches that `pick` takes from their folds.
    pub(super) fn edge(
        &self,
        bot: usize,
        opponent: usize,
        pick: impl Fn(&Folds) -> Mean,
    ) -> Option<f64> {
        if bot == opponent {
            return Some(0.0);
        }
        let edge = pick(&self.get(bot, opponent)?.edge).value()?;
        Some(if bot < opponent { edge } else { -edge })
    }

    pub(super) fn table(
        &self,
        cell: impl Fn(usize, usize) -> Option<f64>,
    ) -> Result<Matrix, Obstacle> {
        if !self.are_duels {
            return Err(Obstacle::NoDuels);
        }
        let lack = |bot, opponent| {
            if bot == opponent {
                Obstacle::NoSelfPlay(bot)
            } else {
                Obstacle::NeverMet(bot, opponent)
            }
        };
        let row = |bot| {
            (0..self.bots).map(|opponent| cell(bot, opponent).ok_or(lack(bot, opponent))).collect()
        };
        (0..self.bots).map(row).collect()
    }
}

/// Shares in proportion to the exponentials of `logs`.
pub(super) fn shares(logs: &[f64]) -> Vec<f64> {
    let top = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    normalised(logs.iter().map(|log| libm::exp(log - top)).collect())
}

pub(super) fn normalised(mut weights: Vec<f64>) -> Vec<f64> {
    let total: f64 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= total);
    weights
}
