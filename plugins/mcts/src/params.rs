//! What users can set.

arena_sdk::params! {
    pub(crate) struct Params {
        /// Games played out for each move.
        pub(crate) playouts: u32 = 1000, in 1..=10_000_000, evolve false;
        /// How strongly little-tried actions are preferred, for payoffs scaled from 0 to 1.
        pub(crate) exploration: f64 = 0.3, in 0.0..=4.0;
        /// How much of a result is left for each action before it, so that a quick win beats a slow one.
        pub(crate) discount: f64 = 0.98, in 0.5..=1.0;
    }
}
