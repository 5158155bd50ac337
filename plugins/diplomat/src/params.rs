//! What users and `arena evolve` can set. The defaults were not tuned on the panel that judges them.

arena_sdk::params! {
    #[derive(Copy)]
    pub(crate) struct Params {
        /// The chance, before any evidence, that an opponent cooperates after both have.
        pub(crate) after_cc: f64 = 0.95, in 0.001..=0.999;
        /// The same after it has defected on our cooperation.
        pub(crate) after_cd: f64 = 0.77, in 0.001..=0.999;
        /// The same after we have defected on its cooperation.
        pub(crate) after_dc: f64 = 0.11, in 0.001..=0.999;
        /// The same after both have defected.
        pub(crate) after_dd: f64 = 0.31, in 0.001..=0.999;
        /// What is left of those chances if we also defected in the round before.
        pub(crate) resentment: f64 = 0.78, in 0.0..=1.0;
        /// How many rounds of evidence those chances are worth.
        pub(crate) prior_weight: f64 = 1.1, in 0.01..=100.0, evolve 0.1..=10.0;
        /// What a round counts for in a context that differs in our last move.
        pub(crate) like_mine: f64 = 0.006, in 0.0..=1.0;
        /// The same for the opponent's last move.
        pub(crate) like_theirs: f64 = 0.04, in 0.0..=1.0;
        /// The same for our move before that.
        pub(crate) like_my_earlier: f64 = 0.42, in 0.0..=1.0;
        /// The same for the opponent's move before that.
        pub(crate) like_their_earlier: f64 = 0.95, in 0.0..=1.0;
        /// How many rounds of evidence the like contexts are worth, beside the same two rounds.
        pub(crate) likeness_weight: f64 = 4.3, in 0.01..=100.0, evolve 0.1..=10.0;
        /// How many the same two rounds are worth, beside the same three.
        pub(crate) shorter_weight: f64 = 3.1, in 0.01..=100.0, evolve 0.1..=10.0;
        /// The share of all evidence that is forgotten in each round.
        pub(crate) fading: f64 = 0.0064, in 0.0..=0.5, evolve 0.0..=0.05;
        /// The share of a context's evidence that is forgotten when it comes again.
        pub(crate) renewal: f64 = 0.1, in 0.0..=0.9, evolve 0.0..=0.3;
        /// The share by which a payoff counts for less with each round that it lies ahead.
        pub(crate) impatience: f64 = 0.012, in 0.001..=0.9, evolve 0.01..=0.3;
        /// The bonus for reaching a new context, as a share of the range of payoffs.
        pub(crate) curiosity: f64 = 0.18, in 0.0..=1.0;
        /// The share of the gap between the two payoffs that it counts as a loss.
        pub(crate) fairness: f64 = 0.04, in 0.0..=1.0;
        /// The chance that an opponent never forgives the first defection.
        pub(crate) grudge: f64 = 0.3, in 0.0..=1.0, evolve false;
    }
}
