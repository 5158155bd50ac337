//! An engine for both sides of Jogo da Onça. Its work is counted in nodes, so its games repeat.

#![forbid(unsafe_code)]

mod evaluate;
mod line;
mod order;
mod params;
mod search;
mod snare;
mod transpositions;

use std::cmp::Reverse;
use std::rc::Rc;

use arena_algorithms::onca::Table;
use arena_sdk::onca::{Move, Onca, Position, Side, View};
use arena_sdk::{Bot, LargeFile, Refusal, Rng, Setup};

use crate::params::Params;
use crate::search::{Choice, Search};
use crate::snare::Prover;

struct Hunter {
    params: Params,
    search: Search,
    prover: Prover,
    choices: Vec<Choice>,
    table: Rc<Option<Table>>,
}

impl Hunter {
    /// Keeps only the choices that the table approves of, if it knows `root` and approves of any.
    fn consult_table(&mut self, root: Position) -> std::io::Result<()> {
        let Some(table) = Option::as_ref(&self.table).filter(|table| table.covers(root)) else {
            return Ok(());
        };
        let mut approved = Vec::new();
        if root.turn() == Side::Dogs {
            approved.extend(table.winning_move(root)?);
        } else {
            for candidate in root.moves() {
                approved.extend((!table.dogs_win(root.after(candidate))?).then_some(candidate));
            }
        }
        self.choices.retain(|each| approved.is_empty() || approved.contains(&each.candidate));
        Ok(())
    }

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
        let open = |file: &LargeFile| Table::open(std::fs::File::open(file.path())?);
        let table = || setup.params.table.as_ref().map(open).transpose();
        Ok(Self {
            table: setup.cached(|| table().map_err(|why| Refusal::of("table", why)))?,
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
        self.consult_table(view.position()).expect("the table can be read");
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
