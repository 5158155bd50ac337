//! Gives each parser damaged copies of valid input. `fuzz/run` searches further, led by coverage.

#[path = "../../../fuzz/targets.rs"]
mod targets;

use std::collections::BTreeSet;
use std::panic::catch_unwind;

use crate::support::Folder;
use crate::support::mutants::{self, mutate};
use crate::support::server::{Response, Server};
use arena_games::Rng;
use serde_json::json;
use targets::{TARGETS, Target};

/// For each target.
const MUTANTS: usize = 1500;

#[test]
fn no_parser_panics_on_damaged_input() {
    let mutants = mutants::count(MUTANTS);
    let mut failures = Vec::new();
    for Target { name, seeds, read } in TARGETS {
        let (seeds, mut rng, mut accepted) = (seeds(), Rng::new(1), 0);
        for _ in 0..mutants {
            let mut input = rng.pick(&seeds).clone();
            (0..=rng.below(3)).for_each(|_| mutate(&mut input, &mut rng));
            match catch_unwind(|| read(&input)) {
                Ok(is_accepted) => accepted += usize::from(is_accepted),
                Err(_) => failures.push(format!("{name}: b\"{}\"", input.escape_ascii())),
            }
        }
        // Otherwise the mutants did not reach both ends of the parser.
        assert!((1..mutants).contains(&accepted), "{name}: {accepted} were accepted");
    }
    assert!(failures.is_empty(), "{} panics; the first on {}", failures.len(), failures[0]);
}

#[test]
fn the_server_answers_every_damaged_request() {
    let folder = Folder::new();
    folder.ok("league ipd:rounds=50 tft ad --cycles 12 --record --seed 1 --out league.db");
    let server = Server::start(&folder, "league.db --play tft --sessions 2");
    let game = server.post("/api/play", json!({ "bot": "tft", "seat": 0 })).json();
    let game = format!("/api/play/{}", game["game"].as_str().unwrap());
    let requests = [
        ("GET", "/api/matches/11.1", ""),
        ("GET", "/api/matches/2", ""),
        ("GET", "/api/bots/tit-for-tat", ""),
        ("GET", "/bots/tit-for-tat.html", ""),
        ("GET", "/matches/11.1.html", ""),
        ("POST", "/api/play", r#"{"bot": "tft", "seat": 1}"#),
        ("POST", &game, r#"{"turn": 1, "action": "defect"}"#),
    ];
    let (mut rng, mut statuses) = (Rng::new(1), BTreeSet::new());
    for _ in 0..mutants::count(MUTANTS) {
        let &(method, path, body) = rng.pick(&requests);
        let mut parts = [path, body].map(|part| part.as_bytes().to_vec());
        (0..=rng.below(2))
            .for_each(|_| mutate(&mut parts[usize::from(!body.is_empty())], &mut rng));
        let [path, body] = parts.each_ref().map(|part| String::from_utf8_lossy(part));
        let headers = "Content-Type: application/json\r\n";
        let Response { status, body: answer, .. } =
            server.send(&format!("{method} {path}"), headers, &*body);
        assert!(status < 500, "{path:?} {body:?}: {answer}");
        statuses.insert(status);
    }
    assert!(statuses.is_superset(&[200, 400, 404, 409].into()), "{statuses:?}");
}
