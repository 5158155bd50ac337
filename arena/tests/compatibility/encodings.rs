//! Seeded matches still reach bots as the same words, and programs as the same JSON.

use arena_games::{Game, Journal, Legal, Rng, Seat, Step, Word, catalog};
use serde_json::{Value, json};

use crate::records::{self, Shape};
use crate::{assert_kept, offer, versions};

/// Recorded besides each game as the catalog gives it: a number of bots, and the game.
const VARIANTS: &[(usize, &str)] = &[
    (2, "ipd:rounds=9,noise=0.25,random-length=true,payoffs=thesis"),
    (3, "holdem:stack=200,blinds=5/10/20/40,ante=1/5,level-hands=2,rebuys=2,add-on=3"),
    (2, "holdem:mode=cash,hands=9,ante=2,big-blind-ante=true"),
    (2, "kuhn:hands=9,reveal=true"),
    (2, "onca:plies=9,opening=0,repetition=false"),
    (2, "tactics:mode=raid"),
];

/// Longer rules, which only Leduc has, would swamp the file. Its views pin its nodes and sets.
const LONGEST_RULES: usize = 2000;

/// A line for the rules of a random match, and one for each of a few of its steps.
fn record(spec: &str, bots: usize) -> Vec<Value> {
    let game = catalog::build(spec, bots).unwrap();
    let info = game.info();
    let mut head = json!({ "game": spec, "bots": bots, "family": info.family });
    if game.rules().len() <= LONGEST_RULES {
        head["words"] = json!(game.rules());
        head["json"] = Seat::all(info.seats()).map(|seat| game.rules_as_json(seat)).collect();
    }
    let (mut lines, mut last) = (vec![head], None);
    let mut rng = Rng::new(1);
    let mut state = game.start(rng.seed());
    for step in 0_usize.. {
        let (seat, view, legal) = match state.next(&mut Journal::silent()) {
            Step::Act { seat, view, legal } => (seat, view, legal),
            Step::Observe { seat, view } => (seat, view, Legal::new(&[])),
            Step::Over => break,
        };
        if [0, 1, 2, 5, 12, 29].contains(&step) {
            lines.push(shown(game.as_ref(), step, seat, view, legal));
        }
        if legal.as_words().is_empty() {
            last = Some((step, seat, view.to_vec()));
        } else {
            let action = legal.random(&mut rng);
            state.apply(action, &mut Journal::silent()).unwrap();
        }
    }
    let (step, seat, view) = last.expect("the end is shown");
    lines.push(shown(game.as_ref(), step, seat, &view, Legal::new(&[])));
    lines
}

fn shown(game: &dyn Game, step: usize, seat: Seat, view: &[Word], legal: Legal<'_>) -> Value {
    let menu = if legal.as_words().is_empty() { Vec::new() } else { game.menu(legal) };
    let names = Vec::from_iter(menu.into_iter().map(|each| game.format_action(seat, view, each)));
    json!({
        "step": step, "seat": seat, "words": view, "legal": legal.as_words(),
        "json": game.view_as_json(seat, view).unwrap(), "names": names,
    })
}

/// `line`, with its words as a reader of version 1 finds them.
fn as_read(mut line: Value, shape: &Shape) -> Value {
    if let Some(words) = line.get_mut("words") {
        *words = json!(shape.read(&serde_json::from_value::<Vec<_>>(words.take()).unwrap()));
    }
    line
}

#[test]
fn each_game_keeps_its_words_and_json() {
    let listed = catalog::games().map(|game| record(&format!("{}:{}", game.name, game.example), 2));
    let today = listed.chain(VARIANTS.iter().map(|&(bots, spec)| record(spec, bots))).flatten();
    offer("encodings.jsonl", &today.map(|line| format!("{line}\n")).collect::<String>());

    for text in versions("encodings.jsonl") {
        let lines: Vec<Value> = text.lines().map(|line| line.parse().unwrap()).collect();
        assert!(!lines.is_empty());
        for old in lines.chunk_by(|_, next| next.get("game").is_none()) {
            let [spec, family] = ["game", "family"].map(|key| old[0][key].as_str().unwrap());
            let new = record(spec, old[0]["bots"].as_u64().unwrap() as usize);
            let shapes = records::shapes(family);
            let read = |lines: Vec<Value>| -> Value {
                let numbered = lines.into_iter().enumerate();
                numbered.map(|(index, line)| as_read(line, &shapes[index.min(1)])).collect()
            };
            assert_kept(&read(old.to_vec()), &read(new), spec);
        }
    }
}
