//! The last few symbols of a sequence, packed so that two can be compared in a few instructions.

/// The last [`Shape::length`] symbols of a sequence.
///
/// Each bit of a symbol has a plane, with one bit per position and the latest lowest. The planes
/// go to the two words in turn, so up to four symbols need no shifts to compare.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Context([u64; 2]);

/// How long the contexts of a memory are, and over how many symbols.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    length: usize,
    symbols: usize,
    planes_per_word: usize,
    /// A bit for each position.
    positions: u64,
    /// The bits of a word that hold anything but the latest symbol.
    older: u64,
}

impl Shape {
    /// The longest context over `symbols` symbols.
    pub fn longest(symbols: usize) -> usize {
        u64::BITS as usize / planes_per_word(symbols)
    }

    /// `None` unless `length` is from 1 to [`Shape::longest`].
    pub fn new(length: usize, symbols: usize) -> Option<Self> {
        (1..=Self::longest(symbols)).contains(&length).then(|| {
            let planes_per_word = planes_per_word(symbols);
            let positions = u64::MAX >> (u64::BITS as usize - length);
            let older = (0..planes_per_word).map(|plane| (positions - 1) << (plane * length)).sum();
            Self { length, symbols, planes_per_word, positions, older }
        })
    }

    /// The symbols in a context.
    pub fn length(&self) -> usize {
        self.length
    }

    /// The size of the alphabet.
    pub fn symbols(&self) -> usize {
        self.symbols
    }

    /// Appends `symbol` and drops the oldest.
    #[inline]
    pub fn push(&self, context: Context, symbol: usize) -> Context {
        let mut words = context.0.map(|word| (word << 1) & self.older);
        for bit in 0..2 * self.planes_per_word {
            words[bit % 2] |= ((symbol >> bit) as u64 & 1) << (bit / 2 * self.length);
        }
        Context(words)
    }

    /// A bit for each position at which the two have the same symbol, the latest lowest.
    #[inline]
    pub(super) fn agreement(&self, a: Context, b: Context) -> u64 {
        let planes = (a.0[0] ^ b.0[0]) | (a.0[1] ^ b.0[1]);
        let fold = |differing, plane| differing | planes >> (plane * self.length);
        !(1..self.planes_per_word).fold(planes, fold) & self.positions
    }
}

fn planes_per_word(symbols: usize) -> usize {
    (symbols.max(2).next_power_of_two().ilog2() as usize).div_ceil(2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agreement_is_that_of_the_latest_symbols() {
        for symbols in [1, 2, 3, 4, 5, 17, 255, 255 * 255] {
            for length in [1, 3, Shape::longest(symbols)] {
                let shape = Shape::new(length, symbols).unwrap();
                let a: Vec<usize> = (0..99).map(|at| at * at * 7919 % symbols).collect();
                let change = |at: usize| (a[at] + (at % 3) * (1 << (at % 16))) % symbols;
                let b: Vec<usize> = (0..99).map(change).collect();
                let pack = |all: &[usize]| {
                    all.iter().fold(Context::default(), |context, &next| shape.push(context, next))
                };
                let same = (0..length).map(|age| u64::from(a[98 - age] == b[98 - age]) << age);
                assert_eq!(shape.agreement(pack(&a), pack(&b)), same.sum::<u64>(), "{shape:?}");
            }
            assert!(Shape::new(Shape::longest(symbols) + 1, symbols).is_none());
        }
    }
}
