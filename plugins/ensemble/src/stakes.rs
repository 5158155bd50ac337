//! What the ensemble works out once from the payoffs.

use arena_algorithms::maximin;
use arena_algorithms::prediction::{first_best, weighted_sum};
use arena_sdk::Refusal;
use arena_sdk::matrix::{Move, Side};

/// A prediction is taken at face value, and also second-guessed once and twice. In
/// rock-paper-scissors a third time would lead back to the start.
pub(crate) const GUESSES: usize = 3;

/// Whose next move a prediction is of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Whose {
    Theirs,
    Mine,
}

pub(crate) struct Stakes {
    /// The maximin strategy.
    pub(crate) safe: Vec<f64>,
    /// By my move and theirs, the gain over the safe strategy, scaled to lie within ±1.
    pub(crate) gains: Vec<Vec<f32>>,
    /// By [`Whose`], then by predicted move: what the opponent plays under each guess.
    guesses: [Vec<[usize; GUESSES]>; 2],
}

impl Stakes {
    pub(crate) fn new(side: &Side, other: &Side) -> Result<Self, Refusal> {
        let rows: Vec<&[f64]> = side.moves().map(|mine| side.row(mine)).collect();
        let solved = maximin::solve(&rows).ok_or_else(|| Refusal::new("the linear program failed"));
        let safe = solved?.strategy;
        let gain = |row: &[f64], theirs: Move| {
            let column: Vec<f64> = rows.iter().map(|row| row[theirs.index()]).collect();
            row[theirs.index()] - weighted_sum(&column, &safe)
        };
        let gains: Vec<Vec<f64>> = rows
            .iter()
            .map(|row| other.moves().map(|theirs| gain(row, theirs)).collect())
            .collect();
        let scale = gains.iter().flatten().fold(f64::MIN_POSITIVE, |most, it| most.max(it.abs()));
        let scaled = |row: &Vec<f64>| row.iter().map(|gain| (gain / scale) as f32).collect();

        let reply = |side: &Side, to: usize| first_best(side.moves().map(|own| side.row(own)[to]));
        let outguess = |theirs| reply(other, reply(side, theirs));
        let chain = |theirs| [theirs, outguess(theirs), outguess(outguess(theirs))];
        let guesses = [
            (0..other.move_count()).map(chain).collect(),
            (0..side.move_count()).map(|mine| chain(reply(other, mine))).collect(),
        ];
        Ok(Self { safe, gains: gains.iter().map(scaled).collect(), guesses })
    }

    pub(crate) fn move_count(&self, whose: Whose) -> usize {
        self.guesses(whose).len()
    }

    pub(crate) fn guesses(&self, whose: Whose) -> &[[usize; GUESSES]] {
        &self.guesses[whose as usize]
    }
}
