//! Whole cycles as samples, in bounded memory.
//!
//! Which figures must be compared is known only when all the matches are in. So cycles are dealt
//! in turn into a fixed number of folds, which are independent like the cycles themselves. Up to
//! that number, a fold is one cycle.

use crate::mean::Mean;

pub(crate) const MOST_FOLDS: usize = 256;

/// The chance of error that every interval allows.
pub(crate) const RISK: f64 = 0.05;

/// The values of one figure, by fold.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Folds(Vec<Mean>);

impl Folds {
    pub(crate) fn at(&mut self, fold: usize) -> &mut Mean {
        if self.0.len() <= fold {
            // A thousand bots make half a million of these, often with one fold each.
            self.0.reserve_exact((fold + 1).next_power_of_two() - self.0.len());
            self.0.resize(fold + 1, Mean::default());
        }
        &mut self.0[fold]
    }

    pub(crate) fn get(&self, fold: usize) -> Mean {
        self.0.get(fold).copied().unwrap_or_default()
    }

    pub(crate) fn overall(&self) -> Mean {
        self.0.iter().copied().sum()
    }

    /// What each of `count` folds adds to the error of the overall mean.
    pub(crate) fn errors(&self, count: usize) -> impl Iterator<Item = f64> {
        let overall = self.overall();
        let mean = overall.value().unwrap_or(0.0);
        (0..count).map(|fold| self.get(fold)).map(move |fold| {
            let share = fold.count() as f64 / overall.count() as f64;
            fold.value().map_or(0.0, |value| (value - mean) * share)
        })
    }
}

/// What turns the [`length`] of the errors of `samples` into half the width of an interval that
/// is wrong with chance `risk`. `None` with fewer than two samples.
pub(crate) fn student_factor(samples: usize, risk: f64) -> Option<f64> {
    let freedom = samples as f64 - 1.0;
    let quantile = crate::quantiles::student(risk, freedom)?;
    Some(quantile * (samples as f64 / freedom).sqrt())
}

/// The root of the sum of squares.
pub(crate) fn length(errors: impl IntoIterator<Item = f64>) -> f64 {
    errors.into_iter().map(|error| error * error).sum::<f64>().sqrt()
}
