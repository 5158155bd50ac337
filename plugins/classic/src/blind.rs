//! Players that ignore their opponent.

use std::rc::Rc;

use arena_sdk::matrix::{Matrix, Move, View};
use arena_sdk::{Action, AnyGame, Bot, Legal, Preset, Refusal, Rng, Setup};

pub(crate) struct Random;

impl Bot for Random {
    const NAME: &str = "random";
    const ABOUT: &str = "Plays a random legal action.";
    type Game = AnyGame;
    type Params = ();

    fn new(_: &Setup<Self>) -> Result<Self, Refusal> {
        Ok(Self)
    }

    #[inline]
    fn act(&mut self, legal: &Legal, rng: &mut Rng) -> Action {
        legal.random(rng)
    }
}

arena_sdk::params! {
    pub(crate) struct ConstantParams {
        /// The move, by name or by number from 0.
        r#move: String;
    }
}

pub(crate) struct Constant(Move);

impl Bot for Constant {
    const NAME: &str = "constant";
    const ABOUT: &str = "Always plays one move.";
    type Game = Matrix;
    type Params = ConstantParams;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        let chosen = setup.rules.side(setup.seat).parse(&setup.params.r#move);
        chosen.map(Self).map_err(|reason| Refusal::of("move", reason))
    }

    fn act(&mut self, _: &View, _: &mut Rng) -> Move {
        self.0
    }

    fn presets() -> Vec<Preset> {
        let always = |name| Preset::new(name, format!("Always plays {name}.")).fix("move", name);
        ["rock", "paper", "scissors"].map(|name| always(name).games(&["rps"])).into()
    }
}

arena_sdk::params! {
    pub(crate) struct CycleParams {
        /// The moves to repeat, such as r/r/p. By default, every move in order.
        moves: Option<String>;
    }
}

pub(crate) struct Cycle(Vec<Move>);

impl Bot for Cycle {
    const NAME: &str = "cycle";
    const ABOUT: &str = "Repeats a sequence of moves.";
    type Game = Matrix;
    type Params = CycleParams;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        let side = setup.rules.side(setup.seat);
        let Some(list) = &setup.params.moves else { return Ok(Self(side.moves().collect())) };
        let moves: Result<_, _> = list.split('/').map(|typed| side.parse(typed)).collect();
        moves.map(Self).map_err(|reason| Refusal::of("moves", reason))
    }

    fn act(&mut self, view: &View, _: &mut Rng) -> Move {
        self.0[view.history().len() % self.0.len()]
    }
}

arena_sdk::params! {
    pub(crate) struct BiasedParams {
        /// A weight for each move, such as 2/2/6. By default the first has 3 and the others 1.
        weights: Option<String>;
    }
}

pub(crate) struct Biased(Rc<[f64]>);

impl Bot for Biased {
    const NAME: &str = "biased";
    const ABOUT: &str = "Plays at random, some moves more often than others.";
    type Game = Matrix;
    type Params = BiasedParams;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        let count = setup.rules.side(setup.seat).move_count();
        let refuse = |reason| Refusal::of("weights", reason);
        let weights = match &setup.params.weights {
            Some(list) => arena_sdk::numbers(list).map_err(refuse)?,
            None => (0..count).map(|index| if index == 0 { 3.0 } else { 1.0 }).collect(),
        };
        if weights.len() != count {
            return Err(refuse(format!("the game has {count} moves, not {}", weights.len())));
        }
        if weights.iter().any(|&weight| weight < 0.0) || !weights.iter().sum::<f64>().is_normal() {
            return Err(refuse("none may be negative, and one must be above 0".to_owned()));
        }
        Ok(Self(weights.into()))
    }

    fn act(&mut self, _: &View, rng: &mut Rng) -> Move {
        Move::new(rng.weighted(&self.0))
    }
}
