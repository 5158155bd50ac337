//! Numbers the sets of so many dogs, in the order of their bits. A *group* is the sets that have
//! the same high half.

use std::ops::Range;
use std::sync::LazyLock;

use arena_games::onca::{Point, Points};

pub(super) const LOW_BITS: usize = 16;
pub(super) const GROUPS: usize = 1 << (Point::COUNT - LOW_BITS);

/// For each low half of a set, how many smaller halves have as many dogs.
static LOW_RANKS: LazyLock<Box<[u16; 1 << LOW_BITS]>> = LazyLock::new(|| {
    let (mut ranks, mut seen) = (Box::new([0; _]), [0; LOW_BITS + 1]);
    for (half, rank) in ranks.iter_mut().enumerate() {
        *rank = seen[half.count_ones() as usize];
        seen[half.count_ones() as usize] += 1;
    }
    ranks
});

pub(super) fn choose(from: usize, count: usize) -> usize {
    (0..count).fold(1, |ways, taken| ways * from.saturating_sub(taken) / (taken + 1))
}

pub(super) struct Layer {
    pub(super) dogs: usize,
    /// For each high half of a set, the number of the first set that has it. Then the number of sets.
    starts: Vec<u32>,
    low_ranks: &'static [u16; 1 << LOW_BITS],
}

impl Layer {
    pub(super) fn new(dogs: usize) -> Self {
        let lows: [_; LOW_BITS + 1] = std::array::from_fn(|count| choose(LOW_BITS, count) as u32);
        let starts = (0..=GROUPS).scan(0, |next, half| {
            let with_it = dogs.checked_sub(half.count_ones() as usize).map_or(0, |rest| lows[rest]);
            Some(std::mem::replace(next, *next + with_it))
        });
        Self { dogs, starts: starts.collect(), low_ranks: &LOW_RANKS }
    }

    pub(super) fn sets(&self) -> usize {
        choose(Point::COUNT, self.dogs)
    }

    #[inline]
    pub(super) fn number(&self, dogs: Points) -> usize {
        let (high, low) = (dogs.bits() >> LOW_BITS, dogs.bits() as u16);
        self.starts[high as usize] as usize + usize::from(self.place_in_group(low))
    }

    #[inline]
    pub(super) fn place_in_group(&self, low: u16) -> u16 {
        self.low_ranks[usize::from(low)]
    }

    /// The numbers of its sets.
    #[inline]
    pub(super) fn group(&self, high: usize) -> Range<usize> {
        self.starts[high] as usize..self.starts[high + 1] as usize
    }

    /// Each group that is not empty, with its part of `words`.
    pub(super) fn split<'a>(&self, mut words: &'a mut [u32]) -> Vec<(usize, &'a mut [u32])> {
        let parts = (0..GROUPS)
            .filter_map(|high| Some((high, words.split_off_mut(..self.group(high).len())?)));
        parts.filter(|(_, part)| !part.is_empty()).collect()
    }
}
