//! Forecasts and experts, stored so that all of them are handled at once.

use crate::lanes::{LANES, add_scaled, higher};
use crate::stakes::{GUESSES, MINE, Stakes, THEIRS};

/// Expected gains this close are equal.
const TIE: f32 = 1e-5;

/// Forecasts of one player's next move: a row for each move, a column for each forecaster. The
/// less a column sums to, the less sure it is.
pub(crate) struct Forecasts {
    width: usize,
    cells: Vec<f32>,
}

impl Forecasts {
    pub(crate) fn new(moves: usize, width: usize) -> Self {
        Self { width, cells: vec![0.0; moves * width] }
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.cells.chunks_exact(self.width)
    }

    /// Makes every forecaster abstain.
    pub(crate) fn clear(&mut self) {
        self.cells.fill(0.0);
    }

    #[inline]
    pub(crate) fn set(&mut self, column: usize, forecast: usize, chance: f32) {
        self.cells[forecast * self.width + column] = chance;
    }

    /// For each forecaster, the sum of its chances, each times that move's factor.
    pub(crate) fn combine(&self, factors: impl Iterator<Item = f32>, sums: &mut [f32]) {
        sums.fill(0.0);
        for (row, factor) in self.rows().zip(factors).filter(|(_, factor)| factor.abs() > 1e-9) {
            add_scaled(sums, factor, row);
        }
    }
}

/// An expert is a forecaster with a guess, which makes its forecast one of the opponent's move.
pub(crate) struct Panel {
    pub(crate) forecasts: Forecasts,
    /// By player and expert, what the last round would have gained: the opponent by playing the
    /// expert's forecast, and I by playing the best reply to it.
    pub(crate) gains: [Vec<f32>; 2],
    /// Room for [`Panel::judge`] to work in.
    scratch: [Vec<f32>; 3],
}

impl Panel {
    pub(crate) fn new(stakes: &Stakes, sources: &[Forecasts]) -> Self {
        let forecasters: usize = sources.iter().map(Forecasts::width).sum();
        let width = (GUESSES * forecasters).next_multiple_of(LANES);
        Self {
            forecasts: Forecasts::new(stakes.moves[THEIRS], width),
            gains: std::array::from_fn(|_| vec![0.0; width]),
            scratch: std::array::from_fn(|_| vec![0.0; width]),
        }
    }

    /// Takes new forecasts: of the opponent's move and then, if there are any, of mine.
    pub(crate) fn second_guess(&mut self, stakes: &Stakes, sources: &[Forecasts]) {
        self.forecasts.clear();
        let mut column = 0;
        for (source, guesses) in sources.iter().zip(&stakes.guesses) {
            for (row, guesses) in source.rows().zip(guesses) {
                for (guess, theirs) in guesses.iter().enumerate() {
                    let start = theirs * self.forecasts.width + column + guess * source.width;
                    add_scaled(&mut self.forecasts.cells[start..], 1.0, row);
                }
            }
            column += GUESSES * source.width;
        }
    }

    /// Works out [`Panel::gains`] from the moves played. Of equal replies it takes the mean.
    pub(crate) fn judge(&mut self, stakes: &Stakes, played: [usize; 2]) {
        let against_me = stakes.gains[THEIRS].iter().map(|row| row[played[MINE]]);
        self.forecasts.combine(against_me, &mut self.gains[THEIRS]);

        let ([expected, best, ties], sums) = (&mut self.scratch, &mut self.gains[MINE]);
        best.fill(f32::NEG_INFINITY);
        for reply in &stakes.gains[MINE] {
            self.forecasts.combine(reply.iter().copied(), expected);
            let gain = reply[played[THEIRS]];
            let experts = best.iter_mut().zip(ties.iter_mut()).zip(sums.iter_mut());
            for (((best, ties), sum), &expected) in experts.zip(expected.iter()) {
                let kept = if expected > *best + TIE { 0.0 } else { 1.0 };
                let joins = if expected > *best - TIE { 1.0 } else { 0.0 };
                *ties = *ties * kept + joins;
                *sum = *sum * kept + joins * gain;
                *best = higher(*best, expected);
            }
        }
        sums.iter_mut().zip(ties).for_each(|(sum, ties)| *sum /= *ties);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stakes::rps;

    #[test]
    fn experts_second_guess_and_are_judged_from_both_sides() {
        let stakes = Stakes::new(&rps(), &rps()).unwrap();
        // Both players are forecast to play rock, so the experts expect R, S, P and P, R, S. Two
        // more are padding, and abstain.
        let mut sources = [Forecasts::new(3, 1), Forecasts::new(3, 1)];
        sources.iter_mut().for_each(|source| source.set(0, 0, 1.0));
        let mut panel = Panel::new(&stakes, &sources);
        panel.second_guess(&stakes, &sources);
        // Both then play paper.
        panel.judge(&stakes, [1, 1]);
        let rounded = |player: usize| panel.gains[player].iter().map(|gain| gain.round() as i32);
        assert!(rounded(THEIRS).eq([-1, 1, 0, 0, -1, 1, 0, 0]), "{:?}", panel.gains);
        assert!(rounded(MINE).eq([0, -1, 1, 1, 0, -1, 0, 0]), "{:?}", panel.gains);
    }
}
