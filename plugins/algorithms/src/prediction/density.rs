//! One memory of EDKS (Goulart 2017): a kernel density estimate of the next move.

use super::kernel::Kernel;
use super::weighting::{self, Sample};
use super::{Context, Shape};

/// Up to this length of context, the weight of every possible agreement is kept in a table.
const LONGEST_TABULATED: usize = 10;

/// Counts which move followed each context, and predicts from all contexts by their similarity to
/// the present one.
///
/// The thesis shares the comparisons in a trie. Here a comparison is a few bit operations, so a
/// flat list gives the same sums sooner.
#[derive(Clone, Debug)]
pub struct Density {
    shape: Shape,
    kernel: Kernel,
    /// By agreement. Empty for long contexts.
    weights: Vec<f64>,
    /// For each move, the contexts that it has followed, and how often.
    followed: Vec<Vec<(Context, f64)>>,
    context: Context,
    seen: usize,
}

impl Density {
    /// An empty memory that predicts one of `moves` moves. The higher `gamma`, the less unlike
    /// contexts count; past about 700 their weights underflow.
    pub fn new(shape: Shape, moves: usize, gamma: f64) -> Self {
        let kernel = Kernel::uniform(shape.length(), gamma);
        let (weights, followed) = (tabulate(&kernel, shape), vec![Vec::new(); moves]);
        Self { shape, kernel, weights, followed, context: Context::default(), seen: 0 }
    }

    /// The shape of its contexts.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The short memory: the latest symbols.
    pub fn context(&self) -> Context {
        self.context
    }

    /// Notes that `next` followed the present context, which then takes in `symbol`.
    pub fn record(&mut self, symbol: usize, next: usize) {
        if self.seen >= self.shape.length() {
            let followed = &mut self.followed[next];
            match followed.iter_mut().find(|(context, _)| *context == self.context) {
                Some((_, count)) => *count += 1.0,
                None => followed.push((self.context, 1.0)),
            }
        }
        self.context = self.shape.push(self.context, symbol);
        self.seen += 1;
    }

    /// Writes the chance of each move after `context`; they are equal while the memory is empty.
    /// Returns the evidence: the number of observations, each counted by its weight.
    pub fn predict(&self, context: Context, odds: &mut [f64]) -> f64 {
        if self.weights.is_empty() {
            self.sum(context, odds, |agreement| self.kernel.weight(agreement));
        } else {
            self.sum(context, odds, |agreement| self.weights[agreement as usize]);
        }
        let evidence: f64 = odds.iter().sum();
        for chance in odds {
            *chance =
                if evidence > 0.0 { *chance / evidence } else { 1.0 / self.followed.len() as f64 };
        }
        evidence
    }

    fn sum(&self, context: Context, sums: &mut [f64], weight: impl Fn(u64) -> f64) {
        for (sum, followed) in sums.iter_mut().zip(&self.followed) {
            let weigh = |&(stored, count)| weight(self.shape.agreement(context, stored)) * count;
            *sum = followed.iter().map::<f64, _>(weigh).sum();
        }
    }

    /// Shifts the kernel towards the windows that make the present prediction more certain.
    pub fn reweigh(&mut self) {
        let mut samples = Vec::new();
        for (next, followed) in self.followed.iter().enumerate() {
            samples.extend(followed.iter().map(|&(stored, count)| Sample {
                agreement: self.shape.agreement(self.context, stored),
                next,
                count,
            }));
        }
        if let Some(kernel) = weighting::descend(&self.kernel, samples) {
            self.weights = tabulate(&kernel, self.shape);
            self.kernel = kernel;
        }
    }

    /// The most steps that [`Density::reweigh`] takes with `entries` pairs of context and move.
    pub fn reweighing_steps(shape: Shape, moves: usize, entries: f64) -> f64 {
        let samples = entries.min(moves as f64 * libm::exp2(shape.length() as f64));
        entries + weighting::most_steps(shape.length(), samples)
    }
}

fn tabulate(kernel: &Kernel, shape: Shape) -> Vec<f64> {
    let agreements = if shape.length() <= LONGEST_TABULATED { 1 << shape.length() } else { 0 };
    (0..agreements).map(|agreement| kernel.weight(agreement)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The definition, window by window, on both sides of [`LONGEST_TABULATED`].
    #[test]
    fn predicts_as_the_plain_formula_does() {
        let moves: Vec<usize> = (0..150_usize).map(|at| at.pow(3) / 7 % 11 % 5).collect();
        for length in [2, 10, 11, 30] {
            let mut density = Density::new(Shape::new(length, 5).unwrap(), 5, 4.0);
            moves.iter().for_each(|&next| density.record(next, next));
            let now = &moves[moves.len() - length..];
            let mut expected = [0.0; 5];
            for past in moves.windows(length + 1) {
                let windows = (0..length).flat_map(|end| (0..=end).map(move |start| start..=end));
                let same = windows.clone().filter(|at| past[at.clone()] == now[at.clone()]);
                let similarity = same.count() as f64 / windows.count() as f64;
                expected[past[length]] += libm::exp(-4.0 * (1.0 - similarity));
            }
            let mut odds = [0.0; 5];
            let evidence = density.predict(density.context(), &mut odds);
            for (chance, expected) in odds.iter().zip(expected) {
                assert!((chance * evidence - expected).abs() < 1e-11, "length {length}");
            }
        }
    }
}
