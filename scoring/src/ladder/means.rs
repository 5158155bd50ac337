//! A ladder's scores where they are payoffs or points: the mean over opponents of the mean against each.
//!
//! That is a sample in two stages, first of the opponents and then of the deals. Its variance is that of
//! Cochran, *Sampling Techniques*, third edition, section 10.4.

use super::totals::{Ladder, Results};
use crate::folds::RISK;
use crate::ranking::{Margins, Scale};
use crate::{Interval, Standing};

pub(super) struct MeansOverOpponents(Vec<Option<MeanOverOpponents>>);

struct MeanOverOpponents {
    mean: f64,
    error: f64,
    /// The degrees of freedom of that.
    freedom: f64,
}

impl MeansOverOpponents {
    pub(super) fn of(ladder: &Ladder) -> Self {
        Self(ladder.pairs.iter().map(|row| MeanOverOpponents::of(row, ladder.seats)).collect())
    }
}

impl MeanOverOpponents {
    /// `row` has the results against every bot.
    fn of(row: &[Results], seats: usize) -> Option<Self> {
        let met = || row.iter().filter(|results| results.count > 0);
        let opponents = Some(met().count() as f64).filter(|&count| count > 0.0)?;
        let mean = met().map(|it| it.mean()).sum::<f64>() / opponents;
        let repeats: f64 = met().map(|it| f64::from(it.count - 1)).sum();
        // The share of the opponents that it has met. Without repeats, deals cannot be told from opponents.
        let share = if repeats > 0.0 { opponents / (row.len() - 1) as f64 } else { 0.0 };

        let between = met().map(|it| num_traits::pow(it.mean() - mean, 2)).sum::<f64>()
            / (opponents - 1.0).max(1.0);
        let within = met().map(|it| it.scatter_around(it.mean())).sum::<f64>() / repeats.max(1.0);
        let thinness = met().map(|it| 1.0 / f64::from(it.count)).sum::<f64>() / opponents;
        // One result is counted against every other bot at its table.
        let variance =
            ((1.0 - share) * between + share * within * thinness) * (seats - 1) as f64 / opponents;
        let freedom = if share < 1.0 { opponents - 1.0 } else { repeats };
        Some(Self { mean, error: variance.sqrt(), freedom })
    }

    fn margin(&self, risk: f64) -> Option<f64> {
        Some(crate::quantiles::student(risk, self.freedom)? * self.error)
    }
}

impl Scale for MeansOverOpponents {
    fn figures(&self, bot: usize) -> Standing {
        let own = self.0[bot].as_ref();
        let interval = own.and_then(|it| Some(Interval::around(it.mean, it.margin(RISK)?)));
        Standing { score: own.map(|it| it.mean), interval, ..Standing::default() }
    }

    /// The two margins are added, since what one bot gains in their meetings the other may lose.
    fn margins(&self, risk: f64) -> Option<Margins<'_>> {
        let margin = move |bot: usize| {
            self.0[bot].as_ref().and_then(|it| it.margin(risk)).unwrap_or(f64::MAX)
        };
        Some(Box::new(move |ahead, behind| [margin(ahead) + margin(behind); 2]))
    }
}
