//! Damages valid input, for the tests that fuzz.

use arena_games::Rng;

/// How many mutants a test tries: the `usual` number, times `FUZZ_SCALE` for a longer search.
pub(crate) fn count(usual: usize) -> usize {
    usual * std::env::var("FUZZ_SCALE").map_or(1, |scale| scale.parse().unwrap())
}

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

pub(crate) fn mutate(input: &mut Vec<u8>, rng: &mut Rng) {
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
