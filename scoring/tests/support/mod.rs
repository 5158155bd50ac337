//! Makes up matches.

#![allow(dead_code, reason = "each test program uses a part")]

use arena_games::Rng;
use arena_scoring::{Ranking, SeatResult, Standing};

pub(crate) fn seat(bot: usize, payoff: f64, place: u8) -> SeatResult {
    SeatResult { bot, payoff: Some(payoff), luck: 0.0, place, buy_ins: 1, has_forfeited: false }
}

/// A match with these payoffs, which the better paid wins.
pub(crate) fn paying([one, other]: [usize; 2], own: f64, others: f64) -> [SeatResult; 2] {
    [seat(one, own, 1 + u8::from(own < others)), seat(other, others, 1 + u8::from(others < own))]
}

/// A zero-sum match in which `one` gets `payoff`.
pub(crate) fn duel(one: usize, other: usize, payoff: f64) -> [SeatResult; 2] {
    paying([one, other], payoff, -payoff)
}

pub(crate) fn line(ranking: &Ranking, bot: usize) -> &Standing {
    ranking.standings.iter().find(|line| line.bot == bot).unwrap()
}

/// A standard normal value, by the Box-Muller transform.
pub(crate) fn normal(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.unit()).ln()).sqrt() * (std::f64::consts::TAU * rng.unit()).cos()
}

/// Every two of `bots` bots, the lower index first.
pub(crate) fn pairings(bots: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..bots).flat_map(move |one| (one + 1..bots).map(move |other| (one, other)))
}

#[track_caller]
pub(crate) fn assert_near(found: f64, expected: f64, margin: f64) {
    assert!((found - expected).abs() <= margin, "{found} is not {expected} ± {margin}");
}
