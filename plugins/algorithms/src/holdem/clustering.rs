//! k-means, with the first centres chosen as by Arthur and Vassilvitskii (2007).

use arena_games::Rng;
use rayon::prelude::*;

use super::features::Point;

const PASSES: usize = 15;

#[inline]
fn distance(a: &Point, b: &Point) -> f32 {
    let squares: Point = std::array::from_fn(|axis| (a[axis] - b[axis]) * (a[axis] - b[axis]));
    let halves: [f32; 4] = std::array::from_fn(|axis| squares[axis] + squares[axis + 4]);
    (halves[0] + halves[2]) + (halves[1] + halves[3])
}

/// The index of the centre that is nearest to `point`. There are at most 255.
pub(super) fn nearest(centres: &[Point], point: &Point) -> u8 {
    // The bits of a float that is not negative are ordered as it is.
    let keys = (0..)
        .zip(centres)
        .map(|(index, centre): (u64, _)| u64::from(distance(centre, point).to_bits()) << 8 | index);
    keys.min().unwrap_or(0) as u8
}

pub(super) fn centres(points: &[Point], count: u8, rng: &mut Rng) -> Vec<Point> {
    let (mut centres, mut distances) = (Vec::new(), vec![f64::from(f32::MAX); points.len()]);
    for _ in 0..count {
        let centre = points[rng.weighted(&distances)];
        for (least, point) in distances.iter_mut().zip(points) {
            *least = least.min(distance(&centre, point).into());
        }
        centres.push(centre);
    }
    for _ in 0..PASSES {
        let owners: Vec<_> = points.par_iter().map(|point| nearest(&centres, point)).collect();
        let mut totals = vec![(0.0, Point::default()); centres.len()];
        for (owner, point) in owners.into_iter().zip(points) {
            let (count, sum) = &mut totals[usize::from(owner)];
            *count += 1.0;
            sum.iter_mut().zip(point).for_each(|(sum, part)| *sum += part);
        }
        for (centre, (count, sum)) in centres.iter_mut().zip(totals).filter(|it| it.1.0 > 0.0) {
            *centre = sum.map(|sum| sum / count);
        }
    }
    centres
}
