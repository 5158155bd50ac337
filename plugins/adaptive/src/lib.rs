//! Fictitious play, WoLF and the maximin strategy.

#![forbid(unsafe_code)]

mod fictitious;
mod maximin;
mod wolf;

use arena_algorithms::prediction::all_best;
use arena_sdk::Rng;

arena_sdk::export_bots!(fictitious::FictitiousPlay, wolf::Wolf, maximin::Maximin);

/// The position of the highest value, drawn at random among ties.
fn any_best(values: &[f64], rng: &mut Rng) -> usize {
    let best = || all_best(values.iter().copied());
    best().nth(rng.below(best().count())).unwrap_or(0)
}
