//! An engine for both sides of Jogo da Onça. Its work is counted in nodes, so its games repeat.

#![forbid(unsafe_code)]

mod evaluate;
mod line;
mod order;
mod params;
mod search;
mod snare;
mod table;

use std::cmp::Reverse;

use arena_sdk::onca::{Move, Onca, Side, View};
use arena_sdk::{Bot, Refusal, Rng, Setup};

use crate::params::Params;
use crate::search::{Choice, Search};
use crate::snare::Prover;

struct Hunter {
    params: Params,
    search: Search,
    prover: Prover,
    choices: Vec<Choice>,
}

impl Hunter {
    /// Sets each choice's bonus from what the main search cannot see: captures past its depth, the
    /// jaguar's chances against dogs that err, and whether the move makes progress.
    fn weigh_choices(&mut self, view: &View, rng: &mut Rng) {
        let Params { snare, snare_depth, snare_nodes, roam, stalling, .. } = self.params;
        let root = view.position();
        let nodes = snare_nodes / root.steps().count().max(1) as u32;
        let stalling = if self.search.prefers_a_draw_to(root) { -stalling } else { stalling };
        for Choice { candidate, bonus } in &mut self.choices {
            let next = root.after(*candidate);
            let prospects = || self.search.evaluator().prospects(next);
            *bonus = match root.turn() {
                Side::Dogs => -snare * i32::from(self.prover.is_snared(next, snare_depth, nodes)),
                Side::Jaguar if next.captured() > root.captured() => snare + prospects(),
                Side::Jaguar => {
                    let promise = self.prover.promise(next, snare_depth, nodes, rng);
                    let whim = rng.below(roam as usize + 1) as i32;
                    (f64::from(snare) * promise) as i32 + prospects() + whim
                }
            };
            *bonus -= stalling * view.occurrences(next) as i32;
        }
    }
}

impl Bot for Hunter {
    const NAME: &str = "hunter";
    const ABOUT: &str = "An engine for both sides: its dogs close in, and its jaguar lays snares.";
    type Game = Onca;
    type Params = Params;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        Ok(Self {
            params: setup.params.clone(),
            search: Search::new(setup.params, setup.rules, Side::of(setup.seat)),
            prover: Prover::default(),
            choices: Vec::new(),
        })
    }

    fn act(&mut self, view: &View, rng: &mut Rng) -> Move {
        self.choices.clear();
        self.choices
            .extend(view.position().moves().map(|candidate| Choice { candidate, bonus: 0 }));
        if self.choices.len() > 1 {
            rng.shuffle(&mut self.choices);
            self.search.prepare(view);
            self.weigh_choices(view, rng);
            self.choices.sort_by_key(|each| Reverse((each.candidate.captures().len(), each.bonus)));
            self.search.deepen(view.position(), &mut self.choices);
        }
        self.choices[0].candidate
    }
}

arena_sdk::export_bots!(Hunter);
