//! What users can set.

pub(crate) const USUAL_PLAYOUTS: u32 = 1000;

arena_sdk::params! {
    pub(crate) struct Params {
        /// The playouts for each move. At the default, a slow outside game gets fewer.
        pub(crate) playouts: u32 = USUAL_PLAYOUTS, in 1..=10_000_000, evolve false;
        /// How strongly little-tried actions are preferred, for payoffs scaled from 0 to 1.
        pub(crate) exploration: f64 = 0.3, in 0.0..=4.0;
        /// How much of a result is left for each action before it, so that a quick win beats a slow one.
        pub(crate) discount: f64 = 0.98, in 0.5..=1.0;
    }
}
