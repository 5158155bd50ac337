//! Predicts what the opponent means to play.
//!
//! As in EDKS, every past round counts, by the likeness of its context to the present one. That
//! estimate starts from a prior, and gives way to the evidence of the very same context as that grows.

use crate::context::{CONTEXTS, OUTCOMES, SHORT_CONTEXTS};
use crate::params::Params;

/// Rounds, and those of them in which the opponent meant to cooperate.
#[derive(Clone, Copy, Default)]
struct Evidence {
    rounds: f64,
    kind: f64,
}

impl Evidence {
    /// The chance of cooperation, from a `guess` that is worth so many rounds.
    #[inline]
    fn chance(self, guess: f64, weight: f64) -> f64 {
        (self.kind + weight * guess) / (self.rounds + weight)
    }

    #[inline]
    fn scaled(self, share: f64) -> Self {
        Self { rounds: self.rounds * share, kind: self.kind * share }
    }

    #[inline]
    fn plus(self, other: Self) -> Self {
        Self { rounds: self.rounds + other.rounds, kind: self.kind + other.kind }
    }
}

/// What is expected in one context.
#[derive(Clone, Copy)]
pub(crate) struct Outlook {
    /// The chance that the opponent means to cooperate.
    pub(crate) kindness: f64,
    /// From 1, if its last two rounds have never been seen, towards 0.
    pub(crate) novelty: f64,
}

pub(crate) struct Model {
    params: Params,
    noise: f64,
    short: [Evidence; SHORT_CONTEXTS],
    long: [Evidence; CONTEXTS],
    pub(crate) outlooks: [Outlook; CONTEXTS],
}

impl Model {
    pub(crate) fn new(params: Params, noise: f64) -> Self {
        let (none, outlooks) = (Evidence::default(), [Outlook { kindness: 0.0, novelty: 0.0 }; _]);
        let mut model = Self { params, noise, short: [none; _], long: [none; _], outlooks };
        model.predict();
        model
    }

    /// A move counts as cooperation by the chance, under Bayes' rule, that it was meant as that.
    pub(crate) fn record(&mut self, context: usize, has_cooperated: bool) {
        let if_meant = if has_cooperated { 1.0 - self.noise } else { self.noise };
        // No opponent is taken to be surer than this, or its change of heart would stay noise for good.
        let expected = self.outlooks[context].kindness.clamp(0.01, 0.99);
        let kind =
            expected * if_meant / (expected * if_meant + (1.0 - expected) * (1.0 - if_meant));
        for evidence in self.short.iter_mut().chain(&mut self.long) {
            *evidence = evidence.scaled(1.0 - self.params.fading);
        }
        for evidence in [&mut self.short[context % SHORT_CONTEXTS], &mut self.long[context]] {
            *evidence =
                evidence.scaled(1.0 - self.params.renewal).plus(Evidence { rounds: 1.0, kind });
        }
        self.predict();
    }

    fn predict(&mut self) {
        let Params { like_theirs, like_mine, like_their_earlier, like_my_earlier, .. } =
            self.params;
        let Params { after_cc, after_cd, after_dc, after_dd, resentment, .. } = self.params;
        // The likeness of two contexts is a product over their bits, so it is applied a bit at a time.
        let mut alike = self.short;
        for (bit, likeness) in
            [like_theirs, like_mine, like_their_earlier, like_my_earlier].into_iter().enumerate()
        {
            alike = std::array::from_fn(|at| alike[at].plus(alike[at ^ 1 << bit].scaled(likeness)));
        }
        for (short, (alike, own)) in alike.into_iter().zip(self.short).enumerate() {
            let has_defected_earlier = short / OUTCOMES >= 2;
            let prior = [after_cc, after_cd, after_dc, after_dd][short % OUTCOMES];
            let prior = if has_defected_earlier { prior * resentment } else { prior };
            let guess = own
                .chance(alike.chance(prior, self.params.prior_weight), self.params.likeness_weight);
            for context in (short..CONTEXTS).step_by(SHORT_CONTEXTS) {
                let kindness = self.long[context].chance(guess, self.params.shorter_weight);
                self.outlooks[context] = Outlook { kindness, novelty: 1.0 / (1.0 + own.rounds) };
            }
        }
    }
}
