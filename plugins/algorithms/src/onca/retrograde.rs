//! Finds the positions of one layer that the dogs win, in the order of their distance.
//!
//! With the dogs to move they win if some move wins. With the jaguar to move they win if every step
//! and every chain of jumps loses. A chain is a jump, after which the jaguar may stop or go on.

use arena_games::onca::{Point, Points};
use rayon::prelude::*;

use super::layer::{GROUPS, Layer};
use super::steps::Steps;

/// A set of dogs, and some points on which the jaguar loses to them although it is to move.
#[derive(Clone, Copy)]
#[repr(C, packed(2))]
pub(super) struct Finding {
    /// The set's place in its group.
    pub(super) place: u16,
    pub(super) jaguars: Points,
}

/// A word for each set of a layer.
pub(super) type Words = Vec<u32>;

pub(super) struct Retrograde<'a> {
    layer: &'a Layer,
    steps: Steps<'a>,
    /// The points from which no jump saves the jaguar.
    no_escape: Words,
    /// Those on which it is known to lose if it is to move.
    lost: Words,
    /// For each group, whether the last pass found anything in it.
    has_changed: Vec<bool>,
}

/// A layer at its least fixed point.
pub(super) struct Solved {
    /// The points on which the jaguar loses if it is to move.
    pub(super) lost: Words,
    /// Those on which it loses if it has just landed there, whether it stops or jumps on.
    pub(super) landings: Words,
    /// How many positions the dogs win if they are to move.
    pub(super) with_dogs_to_move: u64,
}

impl<'a> Retrograde<'a> {
    /// `landings` are those of the layer below. With none, any capture wins for the jaguar.
    pub(super) fn new(layer: &'a Layer, landings: Option<Words>) -> Self {
        let pairs =
            || Points::ALL.iter().flat_map(|from| Points::ALL.iter().map(move |to| (from, to)));
        let over = |point| pairs().filter(|&(from, to)| from.between(to).contains(point)).collect();
        let jumps_over: Vec<Vec<(Point, Point)>> = Points::ALL.iter().map(over).collect();
        let (below, steps, mut no_escape) =
            (Layer::new(layer.dogs - 1), Steps::new(layer), vec![0; layer.sets()]);
        layer.split(&mut no_escape).into_par_iter().for_each(|(high, words)| {
            for (word, dogs) in words.iter_mut().zip(steps.sets(high)) {
                let mut escapes = 0;
                for dog in dogs.iter() {
                    let rest = dogs & !Points::from(dog);
                    let losing = landings.as_ref().map_or(0, |all| all[below.number(rest)]);
                    let saving = !(losing | dogs.bits());
                    for (from, to) in &jumps_over[dog.index()] {
                        escapes |= (saving >> to.index() & 1) << from.index();
                    }
                }
                *word = (!dogs).bits() & !escapes;
            }
        });
        drop(landings);
        Self {
            layer,
            steps,
            no_escape,
            lost: vec![0; layer.sets()],
            has_changed: vec![true; GROUPS],
        }
    }

    /// Finds the wins at the next distance, from 0. They come by group, in order.
    pub(super) fn pass(&mut self) -> Vec<Vec<Finding>> {
        let findings: Vec<_> =
            (0..GROUPS).into_par_iter().map(|high| self.findings_in(high)).collect();
        self.has_changed = findings.iter().map(|own| !own.is_empty()).collect();
        for (high, words) in self.layer.split(&mut self.lost) {
            findings[high].iter().for_each(|it| words[usize::from(it.place)] |= it.jaguars.bits());
        }
        findings
    }

    fn findings_in(&self, high: usize) -> Vec<Finding> {
        let group = self.layer.group(high);
        if group.is_empty() || !self.steps.onward(high).any(|(next, _)| self.has_changed[next]) {
            return Vec::new();
        }
        let caught = self.steps.gather(high, &self.lost).into_iter().zip(self.steps.sets(high));
        let open = self.no_escape[group.clone()].iter().zip(&self.lost[group.clone()]);
        let (mut findings, mut count) =
            (vec![Finding { place: 0, jaguars: Points::NONE }; group.len()], 0);
        for ((place, (caught, dogs)), (no_escape, lost)) in (0..).zip(caught).zip(open) {
            let refuges = !(dogs | Points::from_bits(caught));
            let jaguars = Points::from_bits(no_escape & !lost) & !refuges.neighbours();
            // Kept without a branch, which could not be foreseen.
            findings[count] = Finding { place, jaguars };
            count += usize::from(!jaguars.is_empty());
        }
        findings[..count].to_vec()
    }

    /// Call it once a pass has found nothing.
    pub(super) fn finish(self) -> Solved {
        let Self { layer, steps, no_escape: mut landings, lost, .. } = self;
        let count_in = |(high, words): (usize, &mut [u32])| {
            let caught = steps.gather(high, &lost).into_iter().zip(steps.sets(high));
            let counts = words.iter_mut().zip(caught).map(|(word, (caught, dogs))| {
                *word &= caught;
                u64::from((caught & !dogs.bits()).count_ones())
            });
            counts.sum::<u64>()
        };
        let with_dogs_to_move = layer.split(&mut landings).into_par_iter().map(count_in).sum();
        Solved { lost, landings, with_dogs_to_move }
    }
}
