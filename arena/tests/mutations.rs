//! Gives each parser damaged copies of valid input. `fuzz/run` searches further, led by coverage.

#[path = "../../fuzz/targets.rs"]
mod targets;

use std::panic::catch_unwind;

use arena_games::Rng;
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
