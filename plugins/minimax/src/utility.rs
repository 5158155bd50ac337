//! The paper's utility functions. It gives each as an idea; the scales of `contact` and `mobility`,
//! and the cap on `pack`, are our choices.

use std::sync::LazyLock;

use arena_sdk::onca::{Point, Points, Position};

/// What a won position is worth, however far away it is. Every utility stays below it.
pub(crate) const WIN: i32 = 1000;

arena_sdk::choice! {
    /// A way to value a position.
    pub enum Utility {
        /// The paper's f_o1 and f_c1: 200 for each capture.
        Captures = "captures",
        /// f_c2: the mean of the dogs beside the jaguar and of those that it cannot jump.
        Contact = "contact",
        /// f_c3: points for each dog, by its distance from the jaguar.
        Pack = "pack",
        /// f_c4: the points that the jaguar can step or jump to.
        Mobility = "mobility",
    }
}

impl Utility {
    /// What a position that nobody has won is worth to the dogs. The jaguar's value is the opposite.
    #[inline]
    pub fn for_dogs(self, position: Position) -> i32 {
        let (jaguar, dogs) = (position.jaguar(), position.dogs());
        match self {
            Self::Captures => -200 * position.captured() as i32,
            Self::Contact => {
                let beside = (jaguar.neighbours() & dogs).len();
                50 * (2 * beside - jaguar.landings(dogs).len()) as i32
            }
            Self::Pack => {
                let bytes = dogs.bits().to_le_bytes().into_iter().zip(&PACK[jaguar.index()]);
                let sum: i16 = bytes.map(|(byte, worth)| worth[usize::from(byte)]).sum();
                i32::from(sum).min(WIN - 1)
            }
            Self::Mobility => {
                -100 * (jaguar.neighbours() & !dogs | jaguar.landings(dogs)).len() as i32
            }
        }
    }
}

/// For each point of the jaguar, the worth of the dogs in each value of each byte of their set.
static PACK: LazyLock<Vec<[[i16; 256]; 4]>> =
    LazyLock::new(|| Points::ALL.iter().map(pack_round).collect());

fn pack_round(jaguar: Point) -> [[i16; 256]; 4] {
    const BY_DISTANCE: [i16; 4] = [50, 100, 10, 1];
    let mut within = Points::from(jaguar);
    let rings = BY_DISTANCE.map(|worth| {
        let ring = within.neighbours() & !within;
        within = within | ring;
        (ring, worth)
    });
    std::array::from_fn(|byte| {
        std::array::from_fn(|value| {
            let dogs = Points::from_bits((value as u32) << (8 * byte));
            rings.iter().map(|&(ring, worth)| worth * (ring & dogs).len() as i16).sum()
        })
    })
}
