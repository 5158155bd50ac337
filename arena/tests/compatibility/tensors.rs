//! An agent that was trained on a release still gets the same numbers, until a layout's version rises.

use arena_games::tensors::Sight;
use arena_games::{Journal, Rng, Step, catalog};
use serde_json::{Value, json};

use crate::{assert_kept, offer, versions};

const MOST_STEPS: usize = 200;

/// A game's layout, and a checksum of all that a learner gets in a random match.
fn summary(spec: &str) -> Value {
    let game = catalog::build(spec, 2).unwrap();
    let layout = game.layout().unwrap().unwrap();
    let (mut weights, mut checksum) = (Rng::new(2), 0.0);
    let mut add = |number: f64| checksum += number * weights.unit();
    layout.actions.join(",").bytes().for_each(|byte| add(byte.into()));

    let (mut rng, mut memories) = (Rng::new(1), vec![Vec::new(); game.info().seats()]);
    let mut state = game.start(rng.seed());
    for _ in 0..MOST_STEPS {
        let (seat, view, action) = match state.next(&mut Journal::silent()) {
            Step::Act { seat, view, legal } => (seat, view, Some(legal.random(&mut rng))),
            Step::Observe { seat, view } => (seat, view, None),
            Step::Over => break,
        };
        let memory = &mut memories[seat.index()];
        game.remember(view, memory);
        let (mut values, mut listed) = (vec![0.0; layout.size()], Vec::new());
        game.encode(&layout, Sight { seat, view, memory }, &mut values, &mut listed).unwrap();
        values.into_iter().for_each(|value| add(value.into()));
        if let Some(action) = action {
            // A small remainder keeps a wide action from swamping the sum.
            listed.iter().for_each(|it| add(((it.index as u64 ^ it.action.0) % 251) as f64));
            state.apply(action, &mut Journal::silent()).unwrap();
        }
    }
    json!({ "game": spec, "version": layout.version, "shape": layout.shape, "checksum": checksum })
}

#[test]
fn each_layout_keeps_its_meaning() {
    let today = catalog::games().map(|game| summary(&format!("{}:{}", game.name, game.example)));
    offer("tensors.jsonl", &today.map(|line| format!("{line}\n")).collect::<String>());

    for text in versions("tensors.jsonl") {
        assert_ne!(text, "");
        for old in text.lines().map(|line| line.parse::<Value>().unwrap()) {
            let spec = old["game"].as_str().unwrap();
            let new = summary(spec);
            if new["version"] == old["version"] {
                assert_kept(&old, &new, spec);
            }
        }
    }
}
