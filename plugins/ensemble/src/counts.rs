//! Tables that count which moves followed each short context.

use arena_sdk::matrix::Round;

use crate::lanes::{fade, higher};
use crate::panel::Forecasts;
use crate::stakes::{MINE, THEIRS, moves_of};

/// The most rounds in a context.
const DEEPEST: usize = 5;
/// A table with more contexts would fill too slowly to be of use, and is left out.
const MOST_CONTEXTS: usize = 4096;
/// The weight of a forecast that names a move but gives no odds.
pub(crate) const NAMED: f32 = 0.7;

/// What a table measures moves from, going round from the last move to the first. Measured from a
/// move of the last round, "repeats after a win" is one rule to learn and not one for each move.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    FirstMove,
    TheirLast,
    MyLast,
}

#[derive(Clone, Copy)]
struct Design {
    /// By player, how many of its latest moves are in the context.
    depths: [usize; 2],
    origin: Origin,
    /// The context also holds the round's number, modulo this.
    period: usize,
    /// The share of a context's counts that survives each visit to it.
    kept: f32,
}

const fn design(depths: [usize; 2], origin: Origin, kept: f32) -> Design {
    Design { depths, origin, period: 1, kept }
}

/// Tables measured from the first move must come first. They also forecast my move, as an opponent
/// that kept such a table would.
const DESIGNS: &[Design] = &[
    design([0, 0], Origin::FirstMove, 1.0),
    design([0, 0], Origin::FirstMove, 0.9),
    design([1, 0], Origin::FirstMove, 1.0),
    design([0, 1], Origin::FirstMove, 1.0),
    design([1, 1], Origin::FirstMove, 1.0),
    design([1, 1], Origin::FirstMove, 0.5),
    design([2, 0], Origin::FirstMove, 1.0),
    design([0, 2], Origin::FirstMove, 1.0),
    design([2, 1], Origin::FirstMove, 1.0),
    design([2, 2], Origin::FirstMove, 1.0),
    design([0, 3], Origin::FirstMove, 1.0),
    design([0, 1], Origin::MyLast, 1.0),
    design([1, 0], Origin::TheirLast, 1.0),
    design([1, 1], Origin::TheirLast, 1.0),
    design([1, 1], Origin::TheirLast, 0.8),
    design([2, 2], Origin::TheirLast, 1.0),
    design([5, 0], Origin::TheirLast, 1.0),
    Design { period: 2, ..design([1, 0], Origin::TheirLast, 1.0) },
];

struct CountTable {
    design: Design,
    their_contexts: usize,
    /// For each context, a count for each of their moves and then for each of mine.
    counts: Vec<f32>,
    context: usize,
}

pub(crate) struct Counts {
    moves: [usize; 2],
    tables: Vec<CountTable>,
    /// By origin and player, the move that counts as 0 in the present contexts.
    zeros: [[usize; 2]; 3],
}

impl Counts {
    pub(crate) fn new(moves: [usize; 2]) -> Self {
        let table = |&design: &Design| {
            let [theirs, mine] = [THEIRS, MINE].map(|it| moves[it].pow(design.depths[it] as u32));
            let contexts = theirs * mine * design.period;
            (contexts <= MOST_CONTEXTS).then(|| CountTable {
                design,
                their_contexts: theirs,
                counts: vec![0.0; contexts * (moves[THEIRS] + moves[MINE])],
                context: 0,
            })
        };
        Self { moves, tables: DESIGNS.iter().filter_map(table).collect(), zeros: [[0; 2]; 3] }
    }

    /// How many forecasts it makes of each player's move. They take the first columns.
    pub(crate) fn columns(&self) -> [usize; 2] {
        let fixed = self.tables.iter().filter(|table| table.design.origin == Origin::FirstMove);
        [self.tables.len(), fixed.count()]
    }

    /// Counts the last round of `history`, and forecasts the next.
    pub(crate) fn advance(&mut self, history: &[Round], forecasts: &mut [Forecasts; 2]) {
        match self.moves {
            // The same code, but with its loops unrolled.
            [3, 3] => self.advance_with([3, 3], history, forecasts),
            moves => self.advance_with(moves, history, forecasts),
        }
    }

    #[inline(always)]
    fn advance_with(&mut self, moves: [usize; 2], history: &[Round], out: &mut [Forecasts; 2]) {
        let played = moves_of(history[history.len() - 1]);
        let zeros = [0, played[THEIRS], played[MINE]].map(|zero| moves.map(|count| zero % count));
        let former_zeros = std::mem::replace(&mut self.zeros, zeros);
        let measure = |player: usize, index: usize, zeros: [usize; 2]| {
            index + moves[player] * usize::from(index < zeros[player]) - zeros[player]
        };
        // By origin, player and depth: the latest moves as the digits of a number.
        let mut codes = [[[0; DEEPEST + 1]; 2]; 3];
        for (age, &round) in history.iter().rev().take(DEEPEST).enumerate() {
            for (codes, zeros) in codes.iter_mut().zip(zeros) {
                for (player, codes) in codes.iter_mut().enumerate() {
                    let digit = measure(player, moves_of(round)[player], zeros);
                    codes[age + 1] = codes[age] * moves[player] + digit;
                }
            }
        }
        let width = moves[THEIRS] + moves[MINE];
        for (column, table) in self.tables.iter_mut().enumerate() {
            let Design { depths, origin, period, kept } = table.design;
            let (former, codes) = (former_zeros[origin as usize], &codes[origin as usize]);
            if history.len() > depths[THEIRS].max(depths[MINE]) {
                let row = &mut table.counts[table.context * width..][..width];
                let [theirs, mine] = [THEIRS, MINE].map(|it| measure(it, played[it], former));
                for (index, count) in row.iter_mut().enumerate() {
                    let seen = index == theirs || index == moves[THEIRS] + mine;
                    *count = fade(*count, kept) + f32::from(seen);
                }
            }
            table.context =
                codes[MINE][depths[MINE]] * table.their_contexts + codes[THEIRS][depths[THEIRS]];
            if period > 1 {
                table.context = table.context * period + history.len() % period;
            }

            let row = &table.counts[table.context * width..][..width];
            let (theirs, mine) = row.split_at(moves[THEIRS]);
            let scale = 1.0 / (theirs.iter().sum::<f32>() + 1.0);
            for index in 0..moves[THEIRS] {
                let count = theirs[measure(THEIRS, index, zeros[origin as usize])];
                out[THEIRS].set(column, index, count * scale);
            }
            if origin == Origin::FirstMove {
                let most = mine.iter().copied().fold(1e-6, higher);
                for (index, &count) in mine.iter().enumerate() {
                    out[MINE].set(column, index, NAMED * f32::from(count >= most));
                }
            }
        }
    }
}
