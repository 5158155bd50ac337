//! What the ensemble works out once from the payoffs.

use arena_algorithms::maximin;
use arena_algorithms::prediction::{first_best, weighted_sum};
use arena_sdk::Refusal;
use arena_sdk::matrix::{Round, Side};

/// A forecast is taken at face value, and also second-guessed once and twice. In
/// rock-paper-scissors a third time would lead back to the start.
pub(crate) const GUESSES: usize = 3;

/// Positions in an array with something for each player.
pub(crate) const THEIRS: usize = 0;
pub(crate) const MINE: usize = 1;

/// The moves of a round, by player.
pub(crate) fn moves_of(round: Round) -> [usize; 2] {
    [round.theirs.index(), round.mine.index()]
}

pub(crate) struct Stakes {
    /// How many moves each player has.
    pub(crate) moves: [usize; 2],
    /// My maximin strategy.
    pub(crate) safe: Vec<f64>,
    /// By player, its move and the other's move: what it gains over its maximin strategy, scaled
    /// to lie within ±1.
    pub(crate) gains: [Vec<Vec<f32>>; 2],
    /// By player and forecast move: what the opponent plays under each guess.
    pub(crate) guesses: [Vec<[usize; GUESSES]>; 2],
}

impl Stakes {
    pub(crate) fn new(side: &Side, other: &Side) -> Result<Self, Refusal> {
        let reply = |side: &Side, to: usize| first_best(side.moves().map(|own| side.row(own)[to]));
        // The opponent foresees my reply to its move, and answers that instead.
        let outguess = |theirs| reply(other, reply(side, theirs));
        let chain = |theirs| [theirs, outguess(theirs), outguess(outguess(theirs))];
        let ((_, their_gains), (safe, my_gains)) = (over_maximin(other)?, over_maximin(side)?);
        Ok(Self {
            moves: [other.move_count(), side.move_count()],
            safe,
            gains: [their_gains, my_gains],
            guesses: [
                (0..other.move_count()).map(chain).collect(),
                (0..side.move_count()).map(|mine| chain(reply(other, mine))).collect(),
            ],
        })
    }
}

/// A side's maximin strategy, and its gains over that.
fn over_maximin(side: &Side) -> Result<(Vec<f64>, Vec<Vec<f32>>), Refusal> {
    let rows: Vec<&[f64]> = side.moves().map(|own| side.row(own)).collect();
    let solved = maximin::solve(&rows).ok_or_else(|| Refusal::new("the linear program failed"))?;
    let column = |index: usize| rows.iter().map(|row| row[index]).collect::<Vec<_>>();
    let safe_payoffs: Vec<f64> = (0..side.their_move_count())
        .map(|index| weighted_sum(&column(index), &solved.strategy))
        .collect();
    let gains = |row: &'_ [f64]| -> Vec<f64> {
        row.iter().zip(&safe_payoffs).map(|(payoff, safe)| payoff - safe).collect()
    };
    let all = rows.iter().flat_map(|row| gains(row));
    let scale = all.fold(f64::MIN_POSITIVE, |most, gain| most.max(gain.abs()));
    let scaled = |row| gains(row).iter().map(|gain| (gain / scale) as f32).collect();
    Ok((solved.strategy, rows.iter().copied().map(scaled).collect()))
}

/// Either side of rock-paper-scissors.
#[cfg(test)]
pub(crate) fn rps() -> Side {
    use arena_sdk::{Family, Seat, matrix::Matrix};

    let game = arena_games::catalog::build("rps", 2).unwrap();
    Matrix::decode("rps", game.rules()).unwrap().side(Seat::new(0)).clone()
}
