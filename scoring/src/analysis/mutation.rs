//! The Moran process with mutation, simulated. Unlike in `moran.rs`, many kinds may live at once.

use super::Population;
use super::payoffs::Obstacle;

/// The most births, each weighed by the number of bots.
const MOST_WORK: u64 = 2_000_000_000;
const MOST_POINTS: u32 = 100;

/// The settings of a simulation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mutation {
    /// The chance that a child is of a kind drawn evenly from all, and not simply its parent's.
    pub rate: f64,
    /// Each has as many births as there are individuals.
    pub generations: u32,
    /// The source of its chance.
    pub seed: u64,
}

/// One run, from shares that are as even as the population allows.
#[derive(Clone, Debug, PartialEq)]
pub struct MoranRun {
    /// Some of the generations, from 0 to the last.
    pub generations: Vec<u32>,
    /// Each bot's share after each of those.
    pub shares: Vec<Vec<f64>>,
    /// Each bot's mean share over all the generations.
    pub means: Vec<f64>,
}

impl MoranRun {
    /// In each step a parent is drawn by fitness, and its child replaces an individual drawn evenly.
    /// `payoffs` is a square of what each row scores against each column.
    pub fn of(
        payoffs: &[Vec<f64>],
        population: Population,
        mutation: Mutation,
    ) -> Result<Self, Obstacle> {
        let (bots, size) = (payoffs.len(), population.size as usize);
        let most = MOST_WORK / (size * bots.max(1)) as u64;
        if u64::from(mutation.generations) > most {
            return Err(Obstacle::TooManyGenerations(most));
        }
        let mut rng = fastrand::Rng::with_seed(mutation.seed);
        let mut kinds = Vec::from_iter(0..bots);
        rng.shuffle(&mut kinds);
        let mut individuals = Vec::from_iter(kinds.into_iter().cycle().take(size));
        let mut counts = vec![0.0; bots];
        individuals.iter().for_each(|&kind| counts[kind] += 1.0);

        let stride = mutation.generations.div_ceil(MOST_POINTS).max(1);
        let mut run = Self {
            generations: Vec::new(),
            shares: vec![Vec::new(); bots],
            means: vec![0.0; bots],
        };
        let mut weights = vec![0.0; bots];
        for generation in 0..=mutation.generations {
            if generation % stride == 0 || generation == mutation.generations {
                run.generations.push(generation);
                run.shares
                    .iter_mut()
                    .zip(&counts)
                    .for_each(|(own, count)| own.push(count / size as f64));
            }
            if generation == mutation.generations {
                break;
            }
            // What one of each kind scores against all the others. It is summed afresh, so that no error builds up.
            let total = |(bot, row): (usize, &Vec<f64>)| {
                row.iter().zip(&counts).map(|(pay, count)| pay * count).sum::<f64>() - row[bot]
            };
            let mut totals = Vec::from_iter(payoffs.iter().enumerate().map(total));
            let mut is_stale = true;
            for _ in 0..size {
                if std::mem::take(&mut is_stale) {
                    weigh(&mut weights, &counts, &totals, population);
                }
                let child = if rng.f64() < mutation.rate {
                    rng.usize(..bots)
                } else {
                    draw(&weights, &mut rng)
                };
                let dead = std::mem::replace(&mut individuals[rng.usize(..size)], child);
                if dead != child {
                    (counts[child], counts[dead], is_stale) =
                        (counts[child] + 1.0, counts[dead] - 1.0, true);
                    totals
                        .iter_mut()
                        .zip(payoffs)
                        .for_each(|(total, row)| *total += row[child] - row[dead]);
                }
            }
            let part = size as f64 * f64::from(mutation.generations);
            run.means.iter_mut().zip(&counts).for_each(|(mean, count)| *mean += count / part);
        }
        Ok(run)
    }
}

/// The running sum of each kind's fitness, scaled so that the fittest that lives has 1.
fn weigh(
    weights: &mut [f64],
    counts: &[f64],
    totals: &[f64],
    Population { size, selection }: Population,
) {
    let living = counts.iter().zip(totals).filter(|(count, _)| **count > 0.0);
    let (best, mut sum) = (living.map(|(_, total)| *total).fold(f64::MIN, f64::max), 0.0);
    for ((weight, &count), total) in weights.iter_mut().zip(counts).zip(totals) {
        if count > 0.0 {
            sum += count * libm::exp(selection * (total - best) / f64::from(size - 1));
        }
        *weight = sum;
    }
}

fn draw(weights: &[f64], rng: &mut fastrand::Rng) -> usize {
    let point = rng.f64() * weights[weights.len() - 1];
    weights.partition_point(|&sum| sum <= point).min(weights.len() - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With two kinds the process is a chain of births and deaths, whose stationary distribution is a
    /// product of the ratios of its rates (Traulsen and Hauert, 2009).
    #[test]
    fn two_kinds_have_the_shares_of_their_exact_chain() {
        let (payoffs, size, selection, rate) = ([vec![3.0, 0.0], vec![4.0, 1.5]], 10.0, 0.3, 0.1);
        let first_is_born = |count: f64| {
            let own = ((count - 1.0) * 3.0 + (size - count) * 0.0) / (size - 1.0);
            let other = (count * 4.0 + (size - count - 1.0) * 1.5) / (size - 1.0);
            let [own, other] =
                [count * libm::exp(selection * own), (size - count) * libm::exp(selection * other)];
            (1.0 - rate) * own / (own + other) + rate / 2.0
        };
        let mut weights = vec![1.0];
        for count in (0..10).map(f64::from) {
            let (up, down) = (
                first_is_born(count) * (size - count),
                (1.0 - first_is_born(count + 1.0)) * (count + 1.0),
            );
            weights.push(weights[weights.len() - 1] * up / down);
        }
        let total: f64 = weights.iter().sum();
        let exact: f64 = (0..)
            .zip(&weights)
            .map(|(count, weight)| f64::from(count) / size * weight / total)
            .sum();
        let mutation = Mutation { rate, generations: 200_000, seed: 1 };
        let run = MoranRun::of(&payoffs, Population { size: 10, selection }, mutation).unwrap();
        // The mean's standard error is about 0.002.
        assert!((run.means[0] - exact).abs() < 0.008, "{} against {exact}", run.means[0]);
        assert_eq!((run.generations.len(), run.shares[0][0]), (101, 0.5));
    }
}
