//! Seeded randomness. Stored results depend on these exact sequences, so they never change.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng as _, SeedableRng};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// 256 bits that start an [`Rng`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed(pub [u64; 4]);

/// As plain bytes: random words are the slowest case for an encoding of variable length.
impl Serialize for Seed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0.map(u64::to_le_bytes).as_flattened())
    }
}

impl<'de> Deserialize<'de> for Seed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = <[u8; 32]>::try_from(<&[u8]>::deserialize(deserializer)?);
        bytes.map(Self::from).map_err(serde::de::Error::custom)
    }
}

impl From<[u8; 32]> for Seed {
    fn from(bytes: [u8; 32]) -> Self {
        let (words, _) = bytes.as_chunks();
        Self(std::array::from_fn(|index| u64::from_le_bytes(words[index])))
    }
}

#[doc(hidden)]
impl Seed {
    /// Four words that look random, also for numbers that are consecutive. They are those of SplitMix64.
    #[inline]
    pub fn spread(number: u64) -> Self {
        Self([1_u64, 2, 3, 4].map(|step| {
            let word = number.wrapping_add(step.wrapping_mul(0x9E37_79B9_7F4A_7C15));
            let word = (word ^ word >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
            let word = (word ^ word >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
            word ^ word >> 31
        }))
    }
}

/// A fast generator (xoshiro256++) that gives the same numbers on every machine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// A generator for tests and experiments. In a match, use the one that the bot is given.
    #[inline]
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// The generator that `seed` starts.
    #[inline]
    pub fn from_seed(seed: Seed) -> Self {
        let mut bytes = [0; 32];
        bytes.copy_from_slice(seed.0.map(u64::to_le_bytes).as_flattened());
        Self(Xoshiro256PlusPlus::from_seed(bytes))
    }

    /// A seed for an independent generator.
    pub fn seed(&mut self) -> Seed {
        Seed(std::array::from_fn(|_| self.bits()))
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number in `0..bound`, or 0 if that is empty. It always takes one draw; the bias of
    /// `bound / 2^64` is too small to observe.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.bits()) * bound as u128) >> 64) as usize
    }

    /// A number in `[0, 1)`.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// True with the given probability.
    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    /// One of `items`, each as likely as the others.
    ///
    /// # Panics
    /// If there are none.
    #[inline]
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    /// An index, with probability in proportion to its weight. Weights must not be negative.
    #[inline]
    pub fn weighted(&mut self, weights: &[f64]) -> usize {
        let mut rest = self.unit() * weights.iter().sum::<f64>();
        let drawn = weights.iter().position(|weight| {
            rest -= weight;
            rest < 0.0
        });
        // Rounding can leave a sliver past the last weight.
        drawn.or_else(|| weights.iter().rposition(|&weight| weight > 0.0)).unwrap_or(0)
    }

    /// Puts `items` in a uniformly random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_the_reference_implementation() {
        // The first outputs of Blackman and Vigna's xoshiro256plusplus.c from the state 1, 2, 3, 4.
        let mut rng = Rng::from_seed(Seed([1, 2, 3, 4]));
        assert_eq!([rng.bits(), rng.bits(), rng.bits()], [41943041, 58720359, 3588806011781223]);
    }

    #[test]
    fn a_number_is_spread_as_the_generators_own_crate_does_it() {
        assert_eq!(Rng::from_seed(Seed::spread(7)), Rng::new(7));
    }

    #[test]
    fn weighted_draws_follow_the_weights() {
        let mut rng = Rng::new(1);
        let mut counts = [0_i32; 4];
        for _ in 0..40_000 {
            counts[rng.weighted(&[1.0, 0.0, 3.0, 0.0])] += 1;
        }
        // Four standard deviations are 346.
        assert!((counts[0] - 10_000).abs() < 346, "{counts:?}");
        assert_eq!([counts[1], counts[3]], [0, 0]);
    }
}
