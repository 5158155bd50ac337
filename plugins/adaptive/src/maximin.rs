//! The mixed strategy that guarantees the most.

use std::cell::OnceCell;

use arena_algorithms::maximin;
use arena_sdk::matrix::{Matrix, Move, View};
use arena_sdk::{Bot, Refusal, Rng, Setup};

pub(crate) struct Maximin(Vec<f64>);

impl Bot for Maximin {
    const NAME: &str = "maximin";
    const ABOUT: &str = "Plays the mixed strategy that guarantees the most, whatever comes.";
    type Game = Matrix;
    type Params = ();

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        let by_seat = setup.cached(|| Ok([OnceCell::new(), OnceCell::new()]))?;
        let solved = by_seat[setup.seat.index()].get_or_init(|| {
            let side = setup.rules.side(setup.seat);
            maximin::solve(&side.moves().map(|mine| side.row(mine)).collect::<Vec<_>>())
        });
        let solved = solved.as_ref().ok_or_else(|| Refusal::new("the linear program failed"))?;
        Ok(Self(solved.strategy.clone()))
    }

    fn act(&mut self, _: &View, rng: &mut Rng) -> Move {
        Move::new(rng.weighted(&self.0))
    }
}
