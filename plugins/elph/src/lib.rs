//! ELPH, the entropy-pruned hypothesis learner.

#![forbid(unsafe_code)]

use arena_algorithms::prediction::{Entropy, Hypotheses, first_best};
use arena_sdk::matrix::{Matrix, Move, View};
use arena_sdk::{Bot, Preset, Refusal, Rng, Setup};

const MOST_MIB: f64 = 512.0;
/// A round visits `2^memory` hypotheses, however few bytes they take.
const LONGEST_MEMORY: usize = 18;

arena_sdk::params! {
    struct Params {
        /// The opponent's moves in a context. Each one more doubles the time, so the game sets a
        /// limit: 14 in `rps`.
        memory: usize = 7, in 1..=u32::MAX, evolve 1..=8;
        /// The entropy, in bits, above which a hypothesis is dropped. 8 keeps them all.
        threshold: f64 = 1.0, in 0.0..=8.0;
        /// Choose by reliable entropy, which distrusts a hypothesis seldom seen.
        reliable: bool = true;
    }
}

struct Elph {
    hypotheses: Hypotheses,
    entropy: Entropy,
}

impl Bot for Elph {
    const NAME: &str = "elph";
    const ABOUT: &str = "Answers the surest pattern in the opponent's latest moves.";
    type Game = Matrix;
    type Params = Params;

    fn new(setup: &Setup<Self>) -> Result<Self, Refusal> {
        let Params { memory, threshold, reliable } = *setup.params;
        let (moves, rounds) =
            (setup.rules.side(setup.seat).their_move_count(), setup.rules.rounds());
        let fits = |&length: &usize| {
            Hypotheses::most_bytes(length, moves, rounds) <= MOST_MIB * 1024.0 * 1024.0
        };
        let longest = (1..=memory.min(LONGEST_MEMORY)).take_while(fits).count();
        if memory > longest {
            let reason = format!(
                "the limit is {longest} in this game: a round adds up to 2^memory hypotheses, and \
                 ELPH may take 2^{LONGEST_MEMORY} a round and {MOST_MIB} MiB in all"
            );
            return Err(Refusal::of("memory", reason));
        }
        Ok(Self {
            hypotheses: Hypotheses::new(memory, moves, threshold),
            entropy: if reliable { Entropy::Reliable } else { Entropy::Plain },
        })
    }

    fn act(&mut self, view: &View, rng: &mut Rng) -> Move {
        let side = view.side();
        Move::new(match self.hypotheses.predict(self.entropy) {
            Some(theirs) => first_best(side.moves().map(|mine| side.row(mine)[theirs])),
            None => rng.below(side.move_count()),
        })
    }

    fn observe(&mut self, view: &View, _: &mut Rng) {
        if let Some(round) = view.last() {
            self.hypotheses.record(round.theirs.index());
        }
    }

    fn presets() -> Vec<Preset> {
        let about = "ELPH as Goulart (2017) describes it, choosing by plain entropy.";
        vec![Preset::new("elph-plain", about).fix("reliable", false)]
    }
}

arena_sdk::export_bots!(Elph);
