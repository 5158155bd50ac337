//! What a quiet position is worth: the captures, and the jaguar's freedom.

use arena_sdk::onca::{Point, Points, Position, Side};

use crate::params::Params;

/// Far above any evaluation. A win `n` plies away is worth `WIN - n`.
pub(crate) const WIN: i32 = 1_000_000;

/// A territory of fewer points than this confines the jaguar.
const ROOMY: i32 = 12;

/// A room of fewer points than this cramps it. A trap starts so, long before a search can see it.
const AIRY: i32 = 6;

/// The nine inner points of the square, b2 to d4.
const CENTRE: Points = Points::from_bits(0b01110_01110_01110 << 5);
const DEN: Points = Points::from_bits(0b111_111 << 25);

pub(crate) struct Evaluator {
    weights: Params,
    /// For each point of the jaguar, the summed distance of the dogs in each byte of their set.
    distances: Vec<[[u8; 256]; 4]>,
    spans: Vec<Span>,
    /// The jaguar's freedom at the standard start, which is taken as level.
    level: i32,
    /// The freedom above that level past which more is worth nothing.
    enough: i32,
    /// How pressed the jaguar is for time, in percent.
    haste: i32,
}

/// The jumps whose ends lie `before` and `after` indices from the point jumped over, so that two
/// shifts of a bitboard test them all.
struct Span {
    before: usize,
    after: usize,
    middles: Points,
}

impl Evaluator {
    pub(crate) fn new(weights: &Params) -> Self {
        let evaluator = Self {
            weights: weights.clone(),
            distances: Points::ALL.iter().map(distances_from).collect(),
            spans: spans(),
            level: 0,
            enough: i32::MAX,
            haste: 0,
        };
        Self { level: evaluator.freedom(Position::START), ..evaluator }
    }

    /// Makes the jaguar take more risks, the less time it has for each capture that it needs. One
    /// that always wants more freedom stays in the safest spot and catches nothing.
    pub(crate) fn pace(&mut self, position: Position, plies_left: i32) {
        let needed = (Position::CAPTURES_TO_WIN - position.captured()) as i32;
        self.haste = (200 - 200 * plies_left / (needed * self.weights.leisure)).clamp(0, 100);
        self.enough = self.weights.daring * (50 - self.haste) / 50;
    }

    /// The worth of `position` to the side to move.
    pub(crate) fn value(&self, position: Position) -> i32 {
        let captures = self.weights.capture * position.captured() as i32;
        let freedom = (self.freedom(position) - self.level).min(self.enough);
        let for_jaguar = captures + freedom;
        if position.turn() == Side::Jaguar { for_jaguar } else { -for_jaguar }
    }

    /// How good a hunting ground the jaguar has: among loose dogs, and near their home.
    pub(crate) fn prospects(&self, position: Position) -> i32 {
        let loose = loose(&self.spans, territory(room(position), position.dogs()), position.dogs());
        let Params { prey, home, .. } = self.weights;
        (prey * loose.len() as i32 - home * position.jaguar().rank() as i32) * self.haste / 100
    }

    /// How far the jaguar is from being trapped.
    fn freedom(&self, position: Position) -> i32 {
        let (jaguar, dogs, weights) = (position.jaguar(), position.dogs(), &self.weights);
        let room = room(position);
        let territory = territory(room, dogs);
        let size = territory.len() as i32;
        let bytes = dogs.bits().to_le_bytes().into_iter().zip(&self.distances[jaguar.index()]);
        let distance: i32 = bytes.map(|(byte, sums)| i32::from(sums[usize::from(byte)])).sum();
        let (near, inner) = (room.len() as i32, (room & CENTRE).len() as i32);
        weights.territory * size - weights.confinement * (ROOMY - size).max(0) + weights.room * near
            - weights.cramp * (AIRY - near).max(0)
            + weights.centre * inner
            - weights.rim * i32::from(inner == 0)
            + weights.loose * loose(&self.spans, territory, dogs).len() as i32
            + weights.distance * distance
            + weights.lines * jaguar.neighbours().len() as i32
            - weights.den * i32::from(DEN.contains(jaguar))
    }
}

/// The dogs that could be jumped from somewhere in `territory`.
fn loose(spans: &[Span], territory: Points, dogs: Points) -> Points {
    let (from, to) = (territory.bits(), (!dogs).bits());
    let exposed = spans.iter().fold(0, |exposed, &Span { before, after, middles }| {
        exposed | middles.bits() & (from << before & to >> after | to << before & from >> after)
    });
    dogs & Points::from_bits(exposed)
}

/// The points that the jaguar can reach in two steps, its own included.
fn room(position: Position) -> Points {
    let jaguar = position.jaguar();
    grow(jaguar.neighbours() & !position.dogs() | jaguar.into(), position.dogs())
}

/// All the points to which the jaguar can walk from `area`.
fn territory(mut area: Points, dogs: Points) -> Points {
    loop {
        let wider = grow(area, dogs);
        if wider == area {
            return area;
        }
        area = wider;
    }
}

fn grow(area: Points, dogs: Points) -> Points {
    area | area.neighbours() & !dogs
}

fn spans() -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    for first in Points::ALL.iter() {
        for last in Points::ALL.iter().filter(|&last| last > first) {
            let middles = first.between(last);
            let Some(middle) = middles.iter().next() else { continue };
            let (before, after) = (middle.index() - first.index(), last.index() - middle.index());
            match spans.iter_mut().find(|span| (span.before, span.after) == (before, after)) {
                Some(span) => span.middles = span.middles | middles,
                None => spans.push(Span { before, after, middles }),
            }
        }
    }
    spans
}

fn distances_from(jaguar: Point) -> [[u8; 256]; 4] {
    let mut steps = [0; 32];
    let mut within = Points::from(jaguar);
    while within != Points::ALL {
        (!within).iter().for_each(|point| steps[point.index()] += 1);
        within = within | within.neighbours();
    }
    std::array::from_fn(|byte| {
        let mut sums = [0; 256];
        for value in 1..256_usize {
            let lowest = steps[8 * byte + value.trailing_zeros() as usize];
            sums[value] = sums[value & (value - 1)] + lowest;
        }
        sums
    })
}

#[cfg(test)]
mod tests {
    use arena_sdk::Rng;

    use super::*;

    #[test]
    fn territory_stops_at_the_dogs() {
        let walled: Position = "...../ddddd/ddddd/...../..d../.j./... j".parse().unwrap();
        assert_eq!(territory(room(walled), walled.dogs()), DEN);
        let start = Position::START;
        assert_eq!(territory(room(start), start.dogs()), !start.dogs());
    }

    #[test]
    fn shifts_find_the_dogs_that_the_rules_let_be_jumped() {
        let (spans, mut rng) = (spans(), Rng::new(1));
        for _ in 0..2000 {
            let dogs = Points::from_bits(rng.bits() as u32);
            let area = Points::from_bits(rng.bits() as u32) & !dogs;
            let jumps = area
                .iter()
                .flat_map(|from| from.landings(dogs).iter().map(move |to| from.between(to)));
            assert_eq!(loose(&spans, area, dogs), jumps.fold(Points::NONE, |all, over| all | over));
        }
    }
}
