//! The experts' forecasts, stored so that all experts are handled at once.

use crate::lanes::{LANES, add_scaled, higher};
use crate::stakes::{GUESSES, Stakes, Whose};

/// Forecasts of one player's next move: a row for each move, a column for each forecaster.
pub(crate) struct Forecasts {
    pub(crate) whose: Whose,
    width: usize,
    cells: Vec<f32>,
}

impl Forecasts {
    pub(crate) fn new(stakes: &Stakes, whose: Whose, width: usize) -> Self {
        Self { whose, width, cells: vec![0.0; stakes.move_count(whose) * width] }
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.cells.chunks_exact(self.width)
    }

    /// Makes every forecaster abstain.
    pub(crate) fn clear(&mut self) {
        self.cells.fill(0.0);
    }

    #[inline]
    pub(crate) fn set(&mut self, column: usize, predicted: usize, chance: f32) {
        self.cells[predicted * self.width + column] = chance;
    }
}

/// An expert is a forecaster with a guess. It forecasts the opponent's move, and advises the best
/// reply to that.
pub(crate) struct Panel {
    pub(crate) forecasts: Forecasts,
    /// What each expert's advice would have gained in the last round.
    pub(crate) gains: Vec<f32>,
    expected: Vec<f32>,
    best: Vec<f32>,
    ties: Vec<f32>,
}

impl Panel {
    pub(crate) fn new(stakes: &Stakes, forecasters: usize) -> Self {
        let width = (GUESSES * forecasters).next_multiple_of(LANES);
        let zeros = vec![0.0; width];
        Self {
            forecasts: Forecasts::new(stakes, Whose::Theirs, width),
            gains: zeros.clone(),
            expected: zeros.clone(),
            best: zeros.clone(),
            ties: zeros,
        }
    }

    pub(crate) fn width(&self) -> usize {
        self.forecasts.width
    }

    /// Turns each forecaster into an expert for every guess.
    pub(crate) fn second_guess(&mut self, stakes: &Stakes, sources: &[Forecasts]) {
        self.forecasts.clear();
        let (mut column, width) = (0, self.width());
        for source in sources {
            for (row, guesses) in source.rows().zip(stakes.guesses(source.whose)) {
                for (guess, theirs) in guesses.iter().enumerate() {
                    let start = theirs * width + column + guess * source.width;
                    add_scaled(&mut self.forecasts.cells[start..], 1.0, row);
                }
            }
            column += GUESSES * source.width;
        }
    }

    /// Works out [`Panel::gains`]. An expert torn between moves gains their mean.
    pub(crate) fn judge(&mut self, stakes: &Stakes, theirs: usize) {
        self.best.fill(f32::NEG_INFINITY);
        for gains in &stakes.gains {
            self.expected.fill(0.0);
            for (row, &gain) in
                self.forecasts.rows().zip(gains).filter(|(_, gain)| gain.abs() > 1e-6)
            {
                add_scaled(&mut self.expected, gain, row);
            }
            let gain = gains[theirs];
            let experts = self.best.iter_mut().zip(&mut self.ties).zip(&mut self.gains);
            for (((best, ties), sum), &expected) in experts.zip(&self.expected) {
                let kept = if expected > *best + 1e-5 { 0.0 } else { 1.0 };
                let joins = if expected > *best - 1e-5 { 1.0 } else { 0.0 };
                *ties = *ties * kept + joins;
                *sum = *sum * kept + joins * gain;
                *best = higher(*best, expected);
            }
        }
        self.gains.iter_mut().zip(&self.ties).for_each(|(sum, ties)| *sum /= ties);
    }
}
