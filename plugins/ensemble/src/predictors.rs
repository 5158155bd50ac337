//! Every predictor, of the opponent's next move and of mine.

use arena_algorithms::prediction::{Density, Entropy, Hypotheses, Shape};
use arena_sdk::matrix::Round;

use crate::counts::{Counts, NAMED};
use crate::matcher::Matcher;
use crate::panel::Forecasts;
use crate::stakes::{MINE, THEIRS, moves_of};

/// With more, a pair of moves would not fit in a matcher's symbol.
pub(crate) const MOST_MOVES: usize = 16;

/// The memory of EDKS and of ELPH. It is short for speed; the matchers cover long contexts.
const MEMORY: usize = 3;
const GAMMA: f64 = 5.0;
const THRESHOLD: f64 = 1.0;

pub(crate) struct Predictors {
    moves: [usize; 2],
    counts: Counts,
    /// By player, the column after those of `counts`.
    first_column: [usize; 2],
    /// Of their moves, of mine, and of both.
    matchers: [Matcher; 3],
    elph: [Hypotheses; 2],
    edks: [Density; 2],
    /// By player.
    pub(crate) forecasts: [Forecasts; 2],
}

impl Predictors {
    pub(crate) fn new(moves: [usize; 2]) -> Self {
        let counts = Counts::new(moves);
        let first_column = counts.columns();
        let shape = |count| Shape::new(MEMORY, count).expect("so short a context always fits");
        // Three matchers and ELPH for each player, and EDKS for the opponent.
        let widths = [first_column[THEIRS] + 5, first_column[MINE] + 4];
        Self {
            moves,
            counts,
            first_column,
            matchers: Default::default(),
            elph: moves.map(|count| Hypotheses::new(MEMORY, count, THRESHOLD)),
            edks: moves.map(|count| Density::new(shape(count), moves[THEIRS], GAMMA)),
            forecasts: [THEIRS, MINE].map(|player| Forecasts::new(moves[player], widths[player])),
        }
    }

    /// Learns the last round of `history`, and forecasts the next.
    pub(crate) fn advance(&mut self, history: &[Round]) {
        let played @ [theirs, mine] = moves_of(history[history.len() - 1]);
        self.forecasts.iter_mut().for_each(Forecasts::clear);
        self.counts.advance(history, &mut self.forecasts);

        let mut columns = self.first_column;
        let mut name = |player: usize, forecast: Option<usize>| {
            if let Some(forecast) = forecast {
                self.forecasts[player].set(columns[player], forecast, NAMED);
            }
            columns[player] += 1;
        };
        let symbols = [theirs, mine, mine * self.moves[THEIRS] + theirs];
        for (matcher, symbol) in self.matchers.iter_mut().zip(symbols) {
            matcher.record(symbol as u8);
            let sequel = matcher.lag().map(|lag| moves_of(history[history.len() - lag]));
            for player in [THEIRS, MINE] {
                name(player, sequel.map(|moves| moves[player]));
            }
        }
        for (player, elph) in self.elph.iter_mut().enumerate() {
            elph.record(played[player]);
            name(player, elph.predict(Entropy::Reliable));
        }

        let mut odds = [[0.0; MOST_MOVES]; 2];
        for ((memory, odds), symbol) in self.edks.iter_mut().zip(&mut odds).zip(played) {
            memory.record(symbol, theirs);
            memory.predict(memory.context(), &mut odds[..self.moves[THEIRS]]);
        }
        for (index, (a, b)) in odds[0].iter().zip(odds[1]).take(self.moves[THEIRS]).enumerate() {
            self.forecasts[THEIRS].set(columns[THEIRS], index, (a + b) as f32 / 2.0);
        }
    }
}
