//! ELPH's every move against exact cases from another implementation.

use arena_sdk::matrix::{Matrix, Move, View};
use arena_sdk::testing::Table;
use arena_sdk::{Bot, Refusal, Rng, Setup};
use serde_json::Value;

arena_sdk::params! {
    struct Params {
        /// The moves, as R, P and S.
        moves: String;
    }
}

struct Script(Vec<Move>);

impl Bot for Script {
    const NAME: &str = "script";
    const ABOUT: &str = "Plays the given moves.";
    type Game = Matrix;
    type Params = Params;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        let read = |letter| Move::new("RPS".find(letter).unwrap());
        Ok(Self(setup.params.moves.chars().map(read).collect()))
    }

    fn act(&mut self, view: &View, _: &mut Rng) -> Move {
        self.0[view.history().len()]
    }
}

arena_sdk::export_bots!(Script);

#[test]
fn reproduces_the_exact_cases() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("data/vectors.json")).unwrap();
    assert_eq!(cases.len(), 4);
    for case in cases {
        let text = |key| case[key].as_str().unwrap();
        let game = format!("rps:rounds={}", text("opponent").len());
        let elph =
            format!("{}:memory={},threshold={}", text("agent"), case["s"], case["threshold"]);
        let script = format!("script:moves={}", text("opponent"));
        let libraries = [&arena_elph::ARENA_PLUGIN, &ARENA_PLUGIN];
        let played = Table::new(&libraries, &game, &[&elph, &script]).unwrap().transcript(1);
        // A `?` stands for a random move.
        let initial = |(name, expected): (&String, char)| {
            if expected == '?' { "?".to_owned() } else { name[..1].to_uppercase() }
        };
        let found: String = played[0].iter().zip(text("moves").chars()).map(initial).collect();
        assert_eq!(found, text("moves"), "{elph}");
    }
}
