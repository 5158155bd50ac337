//! Weighing values, and choosing the best of them.

/// Values this close are equal.
pub(super) const TIE: f64 = 1e-9;

/// The positions of the values that tie for the highest.
fn all_best(values: impl Iterator<Item = f64> + Clone) -> impl Iterator<Item = usize> {
    let best = values.clone().fold(f64::NEG_INFINITY, f64::max);
    values.enumerate().filter(move |&(_, value)| value >= best - TIE).map(|(index, _)| index)
}

/// The position of the highest value, the first among ties, or 0 if there are no values.
pub fn first_best(values: impl Iterator<Item = f64> + Clone) -> usize {
    all_best(values).next().unwrap_or(0)
}

/// The same, but a tie goes by `draw`, which picks a number below the one that it is given.
pub fn any_best(values: &[f64], draw: impl FnOnce(usize) -> usize) -> usize {
    let best = || all_best(values.iter().copied());
    best().nth(draw(best().count())).unwrap_or(0)
}

/// The sum of `values`, each times its weight.
#[inline]
pub fn weighted_sum(values: &[f64], weights: &[f64]) -> f64 {
    values.iter().zip(weights).map(|(value, weight)| value * weight).sum()
}
