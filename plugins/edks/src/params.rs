//! What users can set.

use arena_sdk::Refusal;

arena_sdk::choice! {
    pub(crate) enum Contexts { Separate = "separate", Joint = "joint" }
}

arena_sdk::params! {
    pub(crate) struct Params {
        /// Rounds in a context. By default 3 if both seats have two moves, and otherwise 7.
        pub(crate) memory: Option<usize>, in 1..=64, evolve 1..=10;
        /// How sharply unlike contexts count for less.
        pub(crate) gamma: f64 = 20.0, in 0.0..=500.0, evolve 0.0..=50.0;
        /// Random moves at the start. By default, one more than `memory`.
        pub(crate) warm_up: Option<usize>;
        /// Rounds to plan for after this one: a number, or `unbounded`.
        pub(crate) lookahead: String = "0";
        /// Learn which parts of a context predict best.
        pub(crate) weighting: bool = false;
        /// A memory of each player's moves, as published, or one of both together.
        pub(crate) context: Contexts = Contexts::Separate;
        /// In planning, the bonus for reaching a new context, as a share of the range of payoffs.
        pub(crate) curiosity: f64 = 0.0, in 0.0..=100.0, evolve 0.0..=1.0;
        /// The share of the gap between the two payoffs that it counts as a loss.
        pub(crate) fairness: f64 = 0.0, in 0.0..=1.0;
    }
}

/// How far the plan reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lookahead {
    /// This many rounds after the present one.
    Rounds(usize),
    Unbounded,
}

impl Lookahead {
    pub(crate) fn parse(typed: &str) -> Result<Self, Refusal> {
        let typed = typed.trim();
        if typed.eq_ignore_ascii_case("unbounded") {
            return Ok(Self::Unbounded);
        }
        typed.parse().map(Self::Rounds).map_err(|_| {
            Refusal::of("lookahead", format!("`{typed}` is not a number of rounds or `unbounded`"))
        })
    }
}
