//! The hypothesis space of ELPH (Jensen, Boley, Gini and Schrater 2005), as Goulart (2017) tells it.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::choose::{TIE, first_best};

/// Up to this many counts, every possible hypothesis has its place from the start.
const MOST_DENSE_COUNTS: u64 = 1 << 20;
/// What the index takes for each hypothesis, spare room included.
const INDEX_BYTES: f64 = 24.0;

/// How a hypothesis's uncertainty is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entropy {
    /// Of its counts, so that one observation looks certain.
    Plain,
    /// Of its counts and one observation of an imaginary further move.
    Reliable,
}

/// Counts what followed every pattern in the latest moves. A pattern, or hypothesis, is a
/// non-empty subset of the positions with their moves; the other positions are wildcards.
#[derive(Clone, Debug)]
pub struct Hypotheses {
    length: usize,
    moves: usize,
    threshold: f64,
    /// The latest moves, the latest first.
    recent: Vec<usize>,
    /// `moves` counts for each hypothesis. A pruned one has all at 0.
    counts: Vec<u32>,
    /// From a hypothesis's key to its place, unless the key is the place. Half-words pack tighter.
    index: Option<HashMap<[u32; 2], u32, BuildHasherDefault<KeyHasher>>>,
    /// The places of the hypotheses that match now, by their mask of positions.
    matching: Vec<u64>,
    /// `n log2 n` for every count so far.
    n_log_n: Vec<f64>,
}

impl Hypotheses {
    /// The most bytes needed in `rounds` rounds. Infinite if the hypotheses cannot be numbered.
    pub fn most_bytes(length: usize, moves: usize, rounds: u32) -> f64 {
        if key_count(length, moves).is_none() {
            return f64::INFINITY;
        }
        let (mut subsets, mut hypotheses) = (1.0, 0.0);
        for size in 1..=length {
            subsets *= (length + 1 - size) as f64 / size as f64;
            hypotheses += subsets * num_traits::pow(moves as f64, size).min(rounds.into());
        }
        hypotheses * ((moves * size_of::<u32>()) as f64 + INDEX_BYTES)
    }

    /// An empty space over the last `length` moves. A hypothesis is pruned when its plain entropy
    /// passes `threshold` bits.
    ///
    /// # Panics
    /// If [`Hypotheses::most_bytes`] is infinite.
    pub fn new(length: usize, moves: usize, threshold: f64) -> Self {
        let keys = key_count(length, moves).expect("the caller checked the size");
        let dense = keys.saturating_mul(moves as u64) <= MOST_DENSE_COUNTS;
        Self {
            length,
            moves,
            threshold,
            recent: Vec::new(),
            counts: vec![0; if dense { keys as usize * moves } else { 0 }],
            index: (!dense).then(HashMap::default),
            matching: Vec::new(),
            n_log_n: vec![0.0; 2],
        }
    }

    /// The commonest sequel of the matching hypothesis with the least entropy. Ties go to the
    /// lowest mask of positions, bit 0 being the latest, and to the first move.
    pub fn predict(&self, entropy: Entropy) -> Option<usize> {
        let mut best = (f64::INFINITY, None);
        for &place in &self.matching {
            let counts = &self.counts[place as usize * self.moves..][..self.moves];
            if let Some(bits) = bits(counts, entropy, &self.n_log_n)
                && bits < best.0 - TIE
            {
                best = (bits, Some(counts));
            }
        }
        best.1.map(|counts| first_best(counts.iter().map(|&count| count.into())))
    }

    /// Counts `next` for every matching hypothesis, prunes, and moves on.
    pub fn record(&mut self, next: usize) {
        let n = self.n_log_n.len() as f64;
        self.n_log_n.push(n * libm::log2(n));
        for &place in &self.matching {
            let counts = &mut self.counts[place as usize * self.moves..][..self.moves];
            counts[next] += 1;
            if bits(counts, Entropy::Plain, &self.n_log_n) > Some(self.threshold + TIE) {
                counts.fill(0);
            }
        }
        self.recent.insert(0, next);
        self.recent.truncate(self.length);
        if self.recent.len() == self.length {
            self.find_matching();
        }
    }

    /// A key has a digit for each position: 0 for a wildcard, or else one more than the move.
    fn find_matching(&mut self) {
        self.matching.clear();
        for (age, &symbol) in self.recent.iter().enumerate() {
            let digit = (symbol as u64 + 1) * (self.moves as u64 + 1).pow(age as u32);
            let without = self.matching.len();
            self.matching.push(digit);
            self.matching.extend_from_within(..without);
            self.matching[without + 1..].iter_mut().for_each(|key| *key += digit);
        }
        if let Some(index) = &mut self.index {
            for key in &mut self.matching {
                let unused = index.len() as u32;
                *key = (*index.entry([*key as u32, (*key >> 32) as u32]).or_insert(unused)).into();
            }
            self.counts.resize(index.len() * self.moves, 0);
        }
    }
}

fn key_count(length: usize, moves: usize) -> Option<u64> {
    (moves as u64 + 1).checked_pow(length.try_into().ok()?)
}

/// `None` if nothing is counted.
#[inline]
fn bits(counts: &[u32], entropy: Entropy, n_log_n: &[f64]) -> Option<f64> {
    let (mut observed, mut own) = (0, 0.0);
    for &count in counts {
        observed += count as usize;
        own += n_log_n[count as usize];
    }
    let total = observed + usize::from(entropy == Entropy::Reliable);
    (observed > 0).then(|| (n_log_n[total] - own) / total as f64)
}

/// One folded multiplication a word. The standard hasher would take most of ELPH's time.
#[derive(Default)]
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        for word in bytes.as_chunks().0 {
            let product = u128::from(self.0 ^ u64::from_ne_bytes(*word)) * 0x9e37_79b9_7f4a_7c15;
            self.0 = product as u64 ^ (product >> 64) as u64;
        }
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reliable_entropy_counts_an_imaginary_move() {
        let n_log_n = [0.0, 0.0, 2.0, 3.0 * libm::log2(3.0), 8.0];
        for (counts, expected) in [([1, 0, 0], 1.0), ([3, 0, 0], 0.811278), ([1, 1, 0], 1.584963)] {
            let found = bits(&counts, Entropy::Reliable, &n_log_n).unwrap();
            assert!((found - expected).abs() < 1e-6, "{counts:?}: {found}");
        }
    }

    #[test]
    fn the_index_changes_no_prediction() {
        let (mut dense, mut sparse) = (Hypotheses::new(6, 3, 1.0), Hypotheses::new(6, 200, 1.0));
        assert!(dense.index.is_none() && sparse.index.is_some());
        for next in (0..200_usize).map(|at| at.pow(3) / 7 % 101 % 3) {
            dense.record(next);
            sparse.record(next);
            assert_eq!(dense.predict(Entropy::Reliable), sparse.predict(Entropy::Reliable));
        }
    }
}
