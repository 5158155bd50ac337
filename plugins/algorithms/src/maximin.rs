//! The mixed strategy that guarantees the most in a matrix game, by linear programming.

use microlp::{ComparisonOp, OptimizationDirection, Problem};

/// A strategy and its guarantee.
#[derive(Clone, Debug, PartialEq)]
pub struct Maximin {
    /// The probability of each row.
    pub strategy: Vec<f64>,
    /// The least that it earns against any column.
    pub value: f64,
}

/// Solves the game that pays the row player `rows[row][column]`. `None` if the matrix is empty or
/// the solver fails.
pub fn solve<R: AsRef<[f64]>>(rows: &[R]) -> Option<Maximin> {
    let columns = 0..rows.first()?.as_ref().len();
    let payoffs = || rows.iter().flat_map(|row| row.as_ref().iter().copied());
    // The solver's tolerances are absolute, so the payoffs are scaled to lie from 0 to 1.
    let least = payoffs().reduce(f64::min)?;
    let span = (payoffs().reduce(f64::max)? - least).max(f64::MIN_POSITIVE);

    let mut problem = Problem::new(OptimizationDirection::Maximize);
    let guarantee = problem.add_var(1.0, (0.0, 1.0));
    let shares: Vec<_> = rows.iter().map(|_| problem.add_var(0.0, (0.0, 1.0))).collect();
    problem.add_constraint(shares.iter().map(|&share| (share, 1.0)), ComparisonOp::Eq, 1.0);
    for column in columns.clone() {
        let scaled = rows.iter().map(|row| (row.as_ref()[column] - least) / span);
        let earned = shares.iter().copied().zip(scaled);
        problem.add_constraint(
            [(guarantee, -1.0)].into_iter().chain(earned),
            ComparisonOp::Ge,
            0.0,
        );
    }
    let solution = problem.solve().ok()?.into_solution().ok()?;

    let strategy: Vec<f64> = shares.iter().map(|&share| solution[share].max(0.0)).collect();
    let against =
        |column| rows.iter().zip(&strategy).map(|(row, p)| row.as_ref()[column] * p).sum();
    let value = columns.map(against).reduce(f64::min)?;
    Some(Maximin { strategy, value })
}

#[cfg(test)]
mod tests {
    #[test]
    fn solves_a_game_without_a_saddle_point() {
        let found = super::solve(&[[3.0, -1.0, 2.0], [1.0, 0.0, -2.0]]).unwrap();
        assert!((found.value + 0.4).abs() < 1e-9, "{found:?}");
        assert!((found.strategy[0] - 0.4).abs() < 1e-9, "{found:?}");
    }
}
