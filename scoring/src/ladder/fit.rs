//! A ladder's Elo ratings, from one fit to all its meetings.

use super::totals::{Ladder, Results};
use crate::elo::{self, ELO_PER_UNIT, Link, Slope, UNSEEN_VARIANCE, expected_share};
use crate::folds::RISK;
use crate::linear::{Matrix, add_scaled, dot};
use crate::ranking::{Margins, Scale};
use crate::{Interval, Standing};

/// Further meetings of two bots make their result surer, but give it no more weight. So a bot that
/// loses to a friend on purpose is one opponent among all, as it is in a league.
const MOST_WEIGHT: u32 = 20;

pub(super) struct Fit {
    standings: Vec<Standing>,
    /// Of the ratings' errors.
    covariances: Matrix,
}

impl Ladder {
    /// The games that the meetings of two bots count as.
    pub(super) fn games(&self, results: Results) -> f64 {
        f64::from(results.count.min(MOST_WEIGHT)) * self.seats as f64
    }

    pub(super) fn links(&self) -> Vec<Link> {
        let bots = self.pairs.len();
        let pairs = (0..bots).flat_map(|one| (one + 1..bots).map(move |other| [one, other]));
        let link = |bots: [usize; 2]| {
            let results = self.pairs[bots[0]][bots[1]];
            (results.count > 0).then(|| Link {
                bots,
                games: self.games(results),
                share: results.mean(),
            })
        };
        pairs.filter_map(link).collect()
    }
}

impl Fit {
    pub(super) fn of(ladder: &Ladder) -> Self {
        let (bots, links) = (ladder.pairs.len(), ladder.links());
        let strengths = elo::likeliest(bots, &links);
        let rated = Vec::from_iter((0..bots).filter(|&bot| ladder.meetings[bot] > 0));
        let (share, bounds) = (1.0 / rated.len() as f64, elo::bounds(bots, &links));
        let middle = share * rated.iter().map(|&bot| strengths[bot]).sum::<f64>();

        // How far each rating moves from the middle when any one bot gains a point.
        let (mut responses, mut of_middle) =
            (Slope::at(&strengths, &links).inverse(&links), vec![0.0; bots]);
        rated.iter().for_each(|&bot| add_scaled(&mut of_middle, share, &responses[bot]));
        responses.iter_mut().for_each(|row| add_scaled(row, -1.0, &of_middle));
        let points = covariances_of_points(ladder, &links, &strengths);
        let covariances = Matrix::from_iter(responses.iter().map(|own| {
            let pulls = Vec::from_iter(
                points.iter().map(|row| dot(row, own) * num_traits::pow(ELO_PER_UNIT, 2)),
            );
            responses.iter().map(|other| dot(other, &pulls)).collect()
        }));

        let mut standings = vec![Standing::default(); bots];
        for bot in rated {
            let rating = elo::rating(strengths[bot] - middle);
            let interval = Interval::around(rating, margin(covariances[bot][bot], RISK));
            standings[bot] = Standing {
                score: Some(rating),
                interval: Some(interval),
                bound: bounds[bot],
                ..Standing::default()
            };
        }
        Self { standings, covariances }
    }
}

/// The middle of the sandwich estimator, from how far each meeting was from what the fit expects.
fn covariances_of_points(ladder: &Ladder, links: &[Link], strengths: &[f64]) -> Matrix {
    let mut covariances = vec![vec![0.0; strengths.len()]; strengths.len()];
    (0..strengths.len()).for_each(|bot| covariances[bot][bot] = UNSEEN_VARIANCE);
    // A bot's results against the others at one table go together. This is exact for bots of one strength.
    let overlap = (ladder.seats + 1) as f64 / 3.0;
    for &Link { bots: [one, other], games, .. } in links {
        let results = ladder.pairs[one][other];
        let scatter = results.scatter_around(expected_share(strengths[one] - strengths[other]));
        let variance = overlap * scatter * num_traits::pow(games / f64::from(results.count), 2);
        for (row, column) in [(one, other), (other, one)] {
            covariances[row][row] += variance;
            covariances[row][column] -= variance;
        }
    }
    covariances
}

fn margin(variance: f64, risk: f64) -> f64 {
    crate::quantiles::normal(risk) * variance.max(0.0).sqrt()
}

impl Scale for Fit {
    fn figures(&self, bot: usize) -> Standing {
        self.standings[bot].clone()
    }

    fn margins(&self, risk: f64) -> Option<Margins<'_>> {
        let all = &self.covariances;
        Some(Box::new(move |ahead, behind| {
            [margin(all[ahead][ahead] + all[behind][behind] - 2.0 * all[ahead][behind], risk); 2]
        }))
    }
}
