//! Makes every step of the dogs, for a whole group of sets at once.
//!
//! A step within the high half leads from a group to another in the same order. Any other step
//! changes the low half in a way that all groups of one size share, so it is listed once.

use arena_games::onca::{Point, Points};

use super::layer::{LOW_BITS, Layer};

/// For some sets of a group: its place there, and that of the set after the step in its own group.
type Pairs = Vec<[u16; 2]>;

/// What the groups with one number of dogs in the low half have in common.
#[derive(Default)]
struct Shape {
    /// The low halves, in order.
    lows: Vec<u16>,
    /// The steps within the low half.
    inner: Pairs,
    /// For each low point: a dog leaves it for the high half, and one arrives from there.
    crossings: [[Pairs; 2]; LOW_BITS],
}

pub(super) struct Steps<'a> {
    layer: &'a Layer,
    shapes: Vec<Shape>,
    /// The two ends of each edge that has a high point, which is the second.
    edges: Vec<(Point, Point)>,
}

impl<'a> Steps<'a> {
    pub(super) fn new(layer: &'a Layer) -> Self {
        let below = |point: Point| point.neighbours().iter().filter(move |&other| other < point);
        let edges =
            Points::ALL.iter().flat_map(|point| below(point).map(move |other| (other, point)));
        let (inner, edges): (Vec<_>, Vec<_>) = edges.partition(|edge| edge.1.index() < LOW_BITS);
        let mut shapes = Vec::from_iter((0..=LOW_BITS).map(|_| Shape::default()));
        let pair =
            |low: u16, changed: u16| [low, low ^ changed].map(|half| layer.place_in_group(half));
        for (a, b) in inner {
            let ends = 1 << a.index() | 1 << b.index();
            for low in (0..=u16::MAX).filter(|low| (low & ends).count_ones() == 1) {
                shapes[low.count_ones() as usize].inner.push(pair(low, ends));
            }
        }
        for low in 0..=u16::MAX {
            let shape = &mut shapes[low.count_ones() as usize];
            shape.lows.push(low);
            for (point, crossings) in shape.crossings.iter_mut().enumerate() {
                crossings[usize::from(low >> point & 1 == 0)].push(pair(low, 1 << point));
            }
        }
        Self { layer, shapes, edges }
    }

    fn shape(&self, high: usize) -> &Shape {
        &self.shapes[self.layer.dogs - high.count_ones() as usize]
    }

    /// The sets of a group that is not empty, in order.
    #[inline]
    pub(super) fn sets(&self, high: usize) -> impl Iterator<Item = Points> {
        let set = move |&low: &u16| Points::from_bits((high as u32) << LOW_BITS | u32::from(low));
        self.shape(high).lows.iter().map(set)
    }

    /// The groups to which a step leads from `high`, with the sets that can take it unless all can.
    pub(super) fn onward(&self, high: usize) -> impl Iterator<Item = (usize, Option<&Pairs>)> {
        let (shape, bit) = (self.shape(high), |point: Point| 1 << point.index() >> LOW_BITS);
        let others = self.edges.iter().filter_map(move |&(a, b)| {
            let (next, dogs) = (high ^ bit(a) ^ bit(b), (high & (bit(a) | bit(b))).count_ones());
            match shape.crossings.get(a.index()) {
                Some(crossings) => Some((next, Some(&crossings[dogs as usize]))),
                None => (dogs == 1).then_some((next, None)),
            }
        });
        others.chain([(high, Some(&shape.inner))])
    }

    /// For each set of the group `high`, the union of `words` over the sets that are one step away.
    pub(super) fn gather(&self, high: usize, words: &[u32]) -> Vec<u32> {
        let mut unions = vec![0; self.layer.group(high).len()];
        for (next, pairs) in self.onward(high) {
            let words = &words[self.layer.group(next)];
            match pairs {
                None => unions.iter_mut().zip(words).for_each(|(union, word)| *union |= word),
                Some(pairs) => {
                    for &[from, to] in pairs {
                        unions[usize::from(from)] |= words[usize::from(to)];
                    }
                }
            }
        }
        unions
    }
}
