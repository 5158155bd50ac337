//! A bot's numeric parameters as genes, and how the Red Tournament breeds them.

use arena_core::Rng;
use arena_core::params::{Kind, ParamSpec, Values};
use arena_core::text;

/// A value for each gene.
pub(crate) type Chromosome = Vec<f64>;

#[derive(Clone, Debug)]
struct Gene {
    name: String,
    range: [f64; 2],
    is_whole: bool,
}

/// The genes of one bot, in the order in which it declares them.
#[derive(Clone, Debug)]
pub(crate) struct Genome(Vec<Gene>);

impl Genome {
    /// The parameters that can evolve, less those that the user has `fixed`.
    pub(crate) fn new(params: &[ParamSpec], fixed: &[(String, String)]) -> Self {
        let is_free = |param: &&ParamSpec| {
            fixed.iter().all(|(key, _)| text::normalise(key) != text::normalise(&param.name))
        };
        let gene = |param: &ParamSpec| {
            let is_whole = matches!(param.kind, Kind::Integer { .. });
            Some(Gene { name: param.name.clone(), range: param.gene_range()?, is_whole })
        };
        Self(params.iter().filter(is_free).filter_map(gene).collect())
    }

    pub(crate) fn names(&self) -> Vec<&str> {
        self.0.iter().map(|gene| gene.name.as_str()).collect()
    }

    pub(super) fn random(&self, rng: &mut Rng) -> Chromosome {
        self.0.iter().map(|gene| gene.draw(rng)).collect()
    }

    /// A child of two different members of `elite`, mutated as befits `cycle`, counted from 0.
    pub(super) fn child(&self, elite: &[Chromosome], cycle: u32, rng: &mut Rng) -> Chromosome {
        let length = self.0.len();
        let [first, second] = two_different(elite.len(), rng);
        let cuts = two_different(length + 1, rng);
        let crossed = cuts[0].min(cuts[1])..cuts[0].max(cuts[1]);
        let mut child = elite[first].clone();
        child[crossed.clone()].copy_from_slice(&elite[second][crossed]);

        // A window of a quarter of the genes, which wraps round.
        let (offset, chance) =
            (rng.below(length), (0.8 * num_traits::pow(0.85_f64, cycle as usize)).max(0.05));
        for index in (offset..offset + length.div_ceil(4)).map(|index| index % length) {
            if rng.chance(chance) {
                child[index] = self.0[index].draw(rng);
            }
        }
        child
    }

    /// `base` with the genes set.
    pub(super) fn express(&self, chromosome: &[f64], base: &Values) -> Values {
        let genes = self.0.iter().zip(chromosome);
        base.with(genes.map(|(gene, value)| (gene.name.clone(), value.to_string().into_bytes())))
    }

    pub(crate) fn table(&self, chromosome: &[f64]) -> toml::Table {
        let value = |gene: &Gene, value: f64| {
            if gene.is_whole { (value as i64).into() } else { value.into() }
        };
        self.0
            .iter()
            .zip(chromosome)
            .map(|(gene, &number)| (gene.name.clone(), value(gene, number)))
            .collect()
    }

    /// Whether a chromosome from a file is one of ours.
    pub(super) fn fits(&self, chromosome: &[f64]) -> bool {
        let allows = |(gene, value): (&Gene, &f64)| {
            (gene.range[0]..=gene.range[1]).contains(value)
                && (!gene.is_whole || value.fract() == 0.0)
        };
        chromosome.len() == self.0.len() && self.0.iter().zip(chromosome).all(allows)
    }
}

impl Gene {
    fn draw(&self, rng: &mut Rng) -> f64 {
        // A real takes one of this many evenly spaced values, so that it is short to read.
        const GRAIN: usize = 10_000;
        let [least, most] = self.range;
        if self.is_whole {
            return least + rng.below((most - least) as usize + 1) as f64;
        }
        let value = least + (most - least) * rng.below(GRAIN + 1) as f64 / GRAIN as f64;
        format!("{value:.9e}").parse().unwrap_or(value).clamp(least, most)
    }
}

/// Two different numbers below `bound`, which must be at least 2.
fn two_different(bound: usize, rng: &mut Rng) -> [usize; 2] {
    let first = rng.below(bound);
    [first, (first + 1 + rng.below(bound - 1)) % bound]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_child_is_one_run_of_a_second_parent_with_a_window_redrawn() {
        let genome =
            Genome(vec![Gene { name: String::new(), range: [5.0, 9.0], is_whole: true }; 24]);
        let (elite, mut rng) = ([vec![0.0; 24], vec![1.0; 24]], Rng::new(1));
        // Six genes, each with a chance of 0.8 at first, 0.8 * 0.85^5 later, and 0.05 in the end.
        for (cycle, expected) in [(0, 4.8), (5, 2.130), (99, 0.3)] {
            let mut redrawn = 0;
            for _ in 0..2000 {
                let child = genome.child(&elite, cycle, &mut rng);
                let mut inherited: Vec<_> = child.iter().filter(|&&gene| gene < 5.0).collect();
                redrawn += 24 - inherited.len();
                assert!(inherited.len() >= 18);
                inherited.dedup();
                assert!(inherited.len() <= 3, "{child:?}");
            }
            // Four standard errors are at most 0.11.
            assert!((redrawn as f64 / 2000.0 - expected).abs() < 0.11, "cycle {cycle}: {redrawn}");
        }
    }
}
