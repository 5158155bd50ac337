//! An engine for both sides of Jogo da Onça.

#![forbid(unsafe_code)]

mod evaluate;
mod line;
mod order;
mod search;
mod table;

use arena_sdk::onca::{Move, Onca, Side, View};
use arena_sdk::{Bot, Refusal, Rng, Setup};

use crate::search::Engine;

arena_sdk::params! {
    /// The weights are the jaguar's gain, in units of which a capture is worth about a thousand.
    struct Params {
        /// Positions searched for each move.
        nodes: u32 = 20_000, in 1..=1_000_000_000;
        /// Worth of a captured dog.
        capture: i32 = 1000, in 0..=3000;
        /// Worth of each point that the jaguar can walk to.
        territory: i32 = 40, in 0..=200;
        /// Worth of each point that the jaguar can reach in two steps.
        room: i32 = 15, in 0..=200;
        /// Worth of each line that meets at the jaguar's point.
        lines: i32 = 5, in 0..=100;
        /// Worth of each hole behind the dogs that border the territory.
        holes: i32 = 10, in 0..=200;
        /// Worth of each step between a dog and the jaguar.
        distance: i32 = 5, in 0..=100;
        /// How far behind it must be to prefer a draw.
        contempt: i32 = 800, in -3000..=3000;
    }
}

struct Hunter(Engine);

impl Bot for Hunter {
    const NAME: &str = "hunter";
    const ABOUT: &str = "A searching engine for both sides, whose dogs close in on the jaguar.";
    type Game = Onca;
    type Params = Params;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        Ok(Self(Engine::new(setup.params, setup.rules, Side::of(setup.seat))))
    }

    fn act(&mut self, view: &View, rng: &mut Rng) -> Move {
        self.0.choose(view, rng)
    }
}

arena_sdk::export_bots!(Hunter);
