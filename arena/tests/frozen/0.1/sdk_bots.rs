//! Bots as they were written for the SDK of 0.1. Each stirs what it reads into its choice, so that a
//! value that is read wrongly changes the match.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use arena_sdk::simulation::{AnySimulation, PerfectInformation, Simulation, Turn};
use arena_sdk::{
    Action, AnyGame, Assessment, Bot, File, Legal, Preset, Refusal, Rng, Setup, holdem, matrix,
    onca, tactics, tree,
};

/// A number below `count` that depends on all of `seen`.
fn stir(seen: impl Hash, count: usize) -> usize {
    let mut hasher = DefaultHasher::new();
    seen.hash(&mut hasher);
    hasher.finish() as usize % count
}

arena_sdk::choice! {
    enum Mood { Calm = "calm", Wild = "wild" }
}

arena_sdk::params! {
    struct Params {
        /// Whether it plays at random.
        mood: Mood = Mood::Wild;
        /// How often it does so.
        share: f64 = 0.5, in 0.0..=1.0, evolve 0.25..=0.75;
        /// The most bytes in its book.
        budget: u32 = 9, in 1..=99, evolve false;
        /// A file to measure.
        book: Option<File>;
    }
}

struct Any(Rc<f64>);

impl Bot for Any {
    const NAME: &str = "sdk-any";
    const ABOUT: &str = "";
    type Game = AnyGame;
    type Params = Params;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        let Params { mood, share, budget, book } = setup.params;
        if book.as_ref().is_some_and(|book| book.bytes().len() > *budget as usize) {
            return Err(Refusal::of("book", "too long"));
        }
        setup.cached(|| Ok(if *mood == Mood::Wild { *share } else { 0.0 })).map(Self)
    }

    fn act(&mut self, legal: &Legal, rng: &mut Rng) -> Action {
        if rng.chance(*self.0) { legal.random(rng) } else { legal.first() }
    }

    fn assessments(&self) -> Vec<Assessment> {
        vec![Assessment { is_own: true, advantage: 1.0, disadvantage: 0.0 }]
    }

    fn presets() -> Vec<Preset> {
        let calm = Preset::new("sdk-calm", "").alias("calm").games(&["ipd"]);
        vec![calm.fix("mood", "calm").with("budget", 5)]
    }
}

/// Declares a bot that keeps what `$rules` makes of its rules, as text.
macro_rules! reader {
    ($type:ident, $name:literal, $game:ty, $rules:expr, $act:item) => {
        struct $type(String);

        impl Bot for $type {
            const NAME: &str = $name;
            const ABOUT: &str = "";
            type Game = $game;
            type Params = ();

            fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
                Ok(Self(format!("{:?}", ($rules)(setup.rules, setup.seat))))
            }

            $act
        }
    };
}

reader!(
    Matrix,
    "sdk-matrix",
    matrix::Matrix,
    |it: &matrix::Matrix, seat| {
        let (side, first) = (it.other_side(seat), matrix::COOPERATE);
        (it.rounds(), it.noise(), side.name(first).to_owned(), side.row(first).to_vec())
    },
    fn act(&mut self, view: &matrix::View, _: &mut Rng) -> matrix::Move {
        let totals = [view.my_total(), view.their_total()].map(f64::to_bits);
        matrix::Move::new(stir((&self.0, view.history(), totals), view.side().move_count()))
    }
);

reader!(
    Holdem,
    "sdk-holdem",
    holdem::Holdem,
    |it: &holdem::Holdem, _| (it.seats, it.stack, it.mode, it.blinds(1).big),
    fn act(&mut self, view: &holdem::View, _: &mut Rng) -> holdem::Play {
        let calls = |it: holdem::Player| it.count(holdem::Street::Flop, holdem::Deed::Call);
        let players = Vec::from_iter(view.players().map(|it| (it.stack(), it.bet(), calls(it))));
        let events = Vec::from_iter(view.events().map(|it| (it.seat, it.deed, it.chips)));
        let value = holdem::HandValue::of(&view.hole(), &view.board());
        match stir((&self.0, view.hand(), view.pot(), value, players, events), 5) {
            0 => view.amount(view.call() + view.step()),
            _ => holdem::Play::Call,
        }
    }
);

reader!(
    Tree,
    "sdk-tree",
    tree::Tree,
    |it: &tree::Tree, _| (it.hands(), it.nodes().len(), it.players().to_vec(), it.constant_sum()),
    fn act(&mut self, view: &tree::View, _: &mut Rng) -> tree::Choice {
        let seen = (&self.0, view.set().name(), view.hands_played(), view.my_total().to_bits());
        tree::Choice::new(stir(seen, view.set().actions().len()))
    }
);

reader!(
    Onca,
    "sdk-onca",
    onca::Onca,
    |it: &onca::Onca, seat| (it.ply_limit(), it.drawing_occurrence(), onca::Side::of(seat)),
    fn act(&mut self, view: &onca::View, _: &mut Rng) -> onca::Move {
        let moves = Vec::from_iter(view.position().moves());
        let seen = (&self.0, view.ply(), view.last_move(), Vec::from_iter(view.history()));
        moves[stir(seen, moves.len())]
    }
);

reader!(
    Tactics,
    "sdk-tactics",
    tactics::Tactics,
    |it: &tactics::Tactics, _| {
        let abilities = it.characters.iter().flat_map(|character| &character.abilities);
        (it.rounds, it.board.centre(), Vec::from_iter(abilities.map(|it| (it.cost, it.effect))))
    },
    fn act(&mut self, view: &tactics::View, _: &mut Rng) -> tactics::Order {
        let orders = Vec::from_iter(view.rules().orders(view.position()));
        orders[stir((&self.0, view.position(), view.history().last()), orders.len())]
    }
);

reader!(
    Searcher,
    "sdk-searcher",
    PerfectInformation,
    |_: &PerfectInformation, seat| seat,
    fn act(&mut self, view: &AnySimulation, _: &mut Rng) -> Action {
        let (mut actions, mut future) = (Vec::new(), view.clone());
        view.actions(&mut actions);
        future.play(actions[0]);
        actions[stir((&self.0, &actions, future.turn() == Turn::Over), actions.len())]
    }
);

arena_sdk::export_bots!(Any, Matrix, Holdem, Tree, Onca, Tactics, Searcher);
