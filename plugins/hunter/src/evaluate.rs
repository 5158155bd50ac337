//! What a quiet position is worth.

use arena_sdk::onca::{Point, Points, Position, Side};

use crate::Params;

/// Far above any evaluation. A win `n` plies away is worth `WIN - n`.
pub(crate) const WIN: i32 = 1_000_000;

pub(crate) struct Evaluator {
    weights: Params,
    /// For each point of the jaguar, the summed distance of the dogs in each byte of their set.
    distances: Vec<[[u8; 256]; 4]>,
    /// The worth of the standard start, which is taken as level.
    level: i32,
}

impl Evaluator {
    pub(crate) fn new(weights: &Params) -> Self {
        let distances = Points::ALL.iter().map(distances_from).collect();
        let unlevelled = Self { weights: weights.clone(), distances, level: 0 };
        Self { level: unlevelled.value(Position::START), ..unlevelled }
    }

    /// The worth of `position` to the side to move.
    pub(crate) fn value(&self, position: Position) -> i32 {
        let (jaguar, dogs, weights) = (position.jaguar(), position.dogs(), &self.weights);
        let grow = |area: Points| area | area.neighbours() & !dogs;
        let room = grow(jaguar.neighbours() & !dogs | jaguar.into());
        let (mut territory, mut wider) = (room, grow(room));
        while wider != territory {
            (territory, wider) = (wider, grow(wider));
        }
        let wall = territory.neighbours() & dogs;
        let holes = wall.neighbours() & !(dogs | territory);
        let bytes = dogs.bits().to_le_bytes().into_iter().zip(&self.distances[jaguar.index()]);
        let distance: i32 = bytes.map(|(byte, sums)| i32::from(sums[usize::from(byte)])).sum();
        let for_jaguar = weights.capture * position.captured() as i32
            + weights.territory * territory.len() as i32
            + weights.room * room.len() as i32
            + weights.lines * jaguar.neighbours().len() as i32
            + weights.holes * holes.len() as i32
            + weights.distance * distance
            - self.level;
        if position.turn() == Side::Jaguar { for_jaguar } else { -for_jaguar }
    }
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
            sums[value] =
                sums[value & (value - 1)] + steps[8 * byte + value.trailing_zeros() as usize];
        }
        sums
    })
}
