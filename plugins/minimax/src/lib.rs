//! The minimax players of Nascimento and Guedes (2019), "Uma Análise Comparativa de Funções de
//! Utilidade para o Algoritmo Minimax Aplicado ao Jogo da Onça".

#![forbid(unsafe_code)]

mod search;
mod utility;

use arena_sdk::onca::{DOGS_ONLY, JAGUAR_ONLY, Move, Onca, View};
use arena_sdk::{Bot, Preset, Refusal, Rng, Setup};
pub use search::Searcher;
pub use utility::Utility;

arena_sdk::params! {
    struct Params {
        /// What a position at the end of the search is worth.
        utility: Utility = Utility::Captures;
        /// Plies to look ahead, its own move included.
        depth: u32 = 6, in 1..=16, evolve 1..=6;
    }
}

struct Minimax {
    searcher: Searcher,
    depth: u32,
}

impl Bot for Minimax {
    const NAME: &str = "minimax";
    const ABOUT: &str = "Alpha-beta search with a utility function of Nascimento and Guedes.";
    type Game = Onca;
    type Params = Params;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        Ok(Self { searcher: Searcher::new(setup.params.utility), depth: setup.params.depth })
    }

    fn act(&mut self, view: &View, rng: &mut Rng) -> Move {
        self.searcher.choose(view.position(), self.depth, rng)
    }

    fn presets() -> Vec<Preset> {
        let players = [
            ("o1", JAGUAR_ONLY, Utility::Captures, "jaguar: captures as many dogs as it can"),
            ("c1", DOGS_ONLY, Utility::Captures, "dogs that avoid being captured"),
            ("c2", DOGS_ONLY, Utility::Contact, "dogs that stand by the jaguar, protected"),
            ("c3", DOGS_ONLY, Utility::Pack, "dogs that gather round the jaguar"),
            ("c4", DOGS_ONLY, Utility::Mobility, "dogs that leave the jaguar few moves"),
        ];
        let preset = |(id, side, utility, about)| {
            Preset::new(format!("f{id}"), format!("The minimax {about}."))
                .alias(format!("f_{id}"))
                .games(&[side])
                .fix("utility", utility)
        };
        players.map(preset).into()
    }
}

arena_sdk::export_bots!(Minimax);
