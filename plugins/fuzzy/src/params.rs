//! What users and `arena evolve` can set.

use arena_sdk::File;

arena_sdk::params! {
    pub(crate) struct Params {
        /// The share of bets and raises from which a table is aggressive.
        pub(crate) aggression: f64 = 0.17, in 0.0..=1.0, evolve 0.0..=0.5;
        /// The size of a raise before the flop, as a share of the pot.
        pub(crate) preflop_raise: f64 = 0.2, in 0.0..=10.0, evolve 0.0..=2.0;
        /// The same after the flop.
        pub(crate) postflop_raise: f64 = 0.2, in 0.0..=10.0, evolve 0.0..=3.0;
        /// A larger raise, as a multiple of the usual one.
        pub(crate) larger: f64 = 2.2, in 1.0..=10.0, evolve 1.0..=5.0;
        /// The most that a raise after the flop stakes, as a share of Kelly's bet.
        pub(crate) risk: f64 = 0.23, in 0.0..=1000.0, evolve 0.0..=1.0;
        /// Moves the border at which a starting hand becomes weak, from trash.
        weak_hand: f64 = 0.0, in -1.5..=1.5;
        /// The same for a fair hand.
        fair_hand: f64 = 0.0, in -1.0..=1.0;
        /// The same for a good hand.
        good_hand: f64 = 0.0, in -1.0..=1.0;
        /// The same for a strong hand.
        strong_hand: f64 = 0.0, in -1.0..=1.0;
        /// The same for a premium hand.
        premium_hand: f64 = 0.0, in -1.0..=1.0;
        /// Moves the border of a small stack before the flop, in big blinds.
        preflop_stack: f64 = 0.0, in -8.0..=8.0;
        /// The same after the flop.
        postflop_stack: f64 = 0.0, in -8.0..=8.0;
        /// Moves the border at which a hand's strength becomes medium, from low.
        medium_strength: f64 = 0.0, in -0.2..=0.2;
        /// The same for medium-high.
        medium_high_strength: f64 = 0.0, in -0.2..=0.2;
        /// The same for high.
        high_strength: f64 = 0.0, in -0.07..=0.07;
        /// The same for very high.
        very_high_strength: f64 = 0.0, in -0.02..=0.02;
        /// Moves the border of a high price, in big blinds.
        high_price: f64 = 0.0, in -5.0..=5.0;
        /// Moves the border of a high chance of improving.
        high_draw: f64 = 0.0, in -0.15..=0.15;
        /// Your own .fis system for before the flop at a calm table.
        preflop_calm: Option<File>;
        /// The same at an aggressive table.
        preflop_aggressive: Option<File>;
        /// Your own .fis system for after the flop at a calm table.
        postflop_calm: Option<File>;
        /// The same at an aggressive table.
        postflop_aggressive: Option<File>;
    }
}

/// An input's name, and how far each border between its terms is moved.
pub(crate) type Input = (&'static str, Vec<f64>);

impl Params {
    /// Each system's parameter, file and inputs.
    pub(crate) fn systems(&self) -> [(&str, &Option<File>, Vec<Input>); 4] {
        [
            ("preflop-calm", &self.preflop_calm, self.preflop()),
            ("preflop-aggressive", &self.preflop_aggressive, self.preflop()),
            ("postflop-calm", &self.postflop_calm, self.postflop()),
            ("postflop-aggressive", &self.postflop_aggressive, self.postflop()),
        ]
    }

    fn preflop(&self) -> Vec<Input> {
        let &Self { weak_hand, fair_hand, good_hand, strong_hand, premium_hand, .. } = self;
        vec![
            ("hand", vec![weak_hand, fair_hand, good_hand, strong_hand, premium_hand]),
            ("position", vec![]),
            ("opponent", vec![]),
            ("stack", vec![self.preflop_stack]),
        ]
    }

    fn postflop(&self) -> Vec<Input> {
        let &Self { medium_strength, medium_high_strength, high_strength, .. } = self;
        let strengths =
            [medium_strength, medium_high_strength, high_strength, self.very_high_strength];
        vec![
            ("stack", vec![self.postflop_stack]),
            ("strength", strengths.into()),
            ("opponent", vec![]),
            ("price", vec![self.high_price]),
            ("draw", vec![self.high_draw]),
        ]
    }
}
