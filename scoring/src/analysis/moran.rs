//! The Moran process in a finite population, with mutants so rare that each has died out or taken
//! over before the next appears. This is single-population alpha-rank (Omidshafiei et al., 2019).

use super::payoffs::{Obstacle, normalised};
use crate::linear::{Matrix, add_scaled};

/// The most terms in all the chances of fixation together.
const MOST_TERMS: usize = 500_000_000;

/// The logarithm of the least chance that leaves room to compute with.
const LEAST_LOG_CHANCE: f64 = -600.0;

/// The settings of a Moran process.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Population {
    /// The individuals, at least 2.
    pub size: u32,
    /// An individual's fitness is `exp(selection × payoff)`.
    pub selection: f64,
}

impl Default for Population {
    fn default() -> Self {
        Self { size: 100, selection: 0.1 }
    }
}

/// Who takes over from whom.
#[derive(Clone, Debug, PartialEq)]
pub struct Moran {
    /// The chance that a single mutant (a row) takes over from a resident (a column). Without
    /// selection it would be 1 over the population's size.
    pub fixation: Vec<Vec<f64>>,
    /// The share of the time for which each bot holds the population, in the long run.
    pub shares: Vec<f64>,
}

impl Moran {
    /// The process for `payoffs`, a square of what each row scores against each column.
    pub fn of(payoffs: &[Vec<f64>], population: Population) -> Result<Self, Obstacle> {
        let bots = payoffs.len();
        let largest = MOST_TERMS / (bots * bots).max(1);
        if population.size as usize > largest {
            return Err(Obstacle::PopulationTooLarge(largest as u32));
        }
        let chance = |mutant: usize, resident: usize| {
            let among = |bot: usize| [payoffs[bot][mutant], payoffs[bot][resident]];
            let log = population.log_fixation(among(mutant), among(resident));
            (log >= LEAST_LOG_CHANCE).then(|| libm::exp(log)).ok_or(Obstacle::SelectionTooStrong)
        };
        let row = |mutant| (0..bots).map(|resident| chance(mutant, resident)).collect();
        let fixation: Matrix = (0..bots).map(row).collect::<Result<_, _>>()?;
        let leaving = |resident: usize| fixation.iter().map(|row| row[resident]).collect();
        Ok(Self { shares: stationary((0..bots).map(leaving).collect()), fixation })
    }
}

impl Population {
    /// Each argument is a bot's payoff against a mutant and against a resident. Nobody meets itself.
    fn log_fixation(self, mutant: [f64; 2], resident: [f64; 2]) -> f64 {
        let size = f64::from(self.size);
        // The sum of the products is `sum × exp(top)`.
        let (mut log_product, mut top, mut sum) = (0.0, 0.0_f64, 1.0);
        for mutants in (1..self.size).map(f64::from) {
            let own = (mutants - 1.0) * mutant[0] + (size - mutants) * mutant[1];
            let other = mutants * resident[0] + (size - mutants - 1.0) * resident[1];
            log_product -= self.selection * (own - other) / (size - 1.0);
            if log_product > top {
                (sum, top) = (sum * libm::exp(top - log_product) + 1.0, log_product);
            } else {
                sum += libm::exp(log_product - top);
            }
        }
        -top - libm::log(sum)
    }
}

/// The stationary distribution of a chain with positive `rates` from each row to each column, by
/// the elimination of Grassmann, Taksar and Heyman. It never subtracts, so tiny rates stay exact.
fn stationary(mut rates: Matrix) -> Vec<f64> {
    let mut exits = vec![0.0; rates.len()];
    for last in (1..rates.len()).rev() {
        let (kept, gone) = rates.split_at_mut(last);
        exits[last] = gone[0][..last].iter().sum();
        let onward = normalised(gone[0][..last].to_vec());
        for row in kept {
            let detour = row[last];
            add_scaled(row, detour, &onward);
        }
    }
    let mut shares = vec![1.0; rates.len().min(1)];
    for next in 1..rates.len() {
        let arrivals: f64 = shares.iter().zip(&rates).map(|(share, row)| share * row[next]).sum();
        shares.push(arrivals / exits[next]);
        shares = normalised(shares);
    }
    shares
}
