//! Gives each parser damaged copies of valid input. `fuzz/run` searches further, led by coverage.

#[path = "../../../fuzz/targets.rs"]
mod targets;

use std::collections::BTreeSet;
use std::panic::catch_unwind;

use crate::support::Folder;
use crate::support::server::{Response, Server};
use arena_games::Rng;
use serde_json::json;
use targets::{TARGETS, Target};

/// For each target, unless `FUZZ_MUTANTS` says otherwise.
const MUTANTS: usize = 1500;

const EXTREMES: &[&str] = &[
    "0",
    "-1",
    "255",
    "65536",
    "4294967295",
    "9223372036854775807",
    "18446744073709551615",
    "1e308",
    "1e-320",
    "nan",
    "inf",
    "1/0",
    "ç",
    "",
];

fn mutate(input: &mut Vec<u8>, rng: &mut Rng) {
    let start = rng.below(input.len());
    let end = input.len().min(start + 1 + rng.below(12));
    match rng.below(6) {
        _ if input.is_empty() => {}
        0 => input[start] ^= 1 << rng.below(8),
        1 => input[start] = *rng.pick(input),
        2 => input[start..end].fill(*rng.pick(&[0, u8::MAX])),
        3 => drop(input.drain(start..end)),
        4 => {
            let (copy, place) = (input[start..end].to_vec(), rng.below(input.len()));
            input.splice(place..place, copy);
        }
        _ => {
            let first = start + input[start..].iter().take_while(|c| !c.is_ascii_digit()).count();
            let digits = input[first..].iter().take_while(|c| c.is_ascii_digit()).count();
            input.splice(first..first + digits, rng.pick(EXTREMES).bytes());
        }
    }
}

#[test]
fn no_parser_panics_on_damaged_input() {
    let mutants = std::env::var("FUZZ_MUTANTS").map_or(MUTANTS, |count| count.parse().unwrap());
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
    for _ in 0..MUTANTS {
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
