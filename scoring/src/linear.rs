//! Solves symmetric, positive definite systems. Matrices are lists of rows.

pub(crate) type Matrix = Vec<Vec<f64>>;

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    // Separate sums can be kept in vector registers.
    const LANES: usize = 8;
    let shared = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) =
        (a[..shared].as_chunks::<LANES>(), b[..shared].as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

/// Adds `factor` times `addend` to `sum`.
pub(crate) fn add_scaled(sum: &mut [f64], factor: f64, addend: &[f64]) {
    sum.iter_mut().zip(addend).for_each(|(sum, addend)| *sum += factor * addend);
}

pub(crate) fn largest_size(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |largest, value| value.abs().max(largest))
}

/// The lower triangle `L` for which `L Lᵀ` is a given matrix.
pub(crate) struct Cholesky(Matrix);

impl Cholesky {
    /// Reads only the lower triangle. A pivot that is lost in rounding is kept just positive.
    pub(crate) fn of(mut rows: Matrix) -> Self {
        for index in 0..rows.len() {
            let (above, rest) = rows.split_at_mut(index);
            let row = &mut rest[0];
            for (column, other) in above.iter().enumerate() {
                row[column] = (row[column] - dot(&row[..column], other)) / other[column];
            }
            let least = (row[index] * f64::EPSILON).max(f64::MIN_POSITIVE);
            row[index] = (row[index] - dot(&row[..index], row)).max(least).sqrt();
        }
        Self(rows)
    }

    /// Solves in place for the last unknowns, given that the right side is zero before them.
    pub(crate) fn solve(&self, tail: &mut [f64]) {
        let start = self.0.len() - tail.len();
        let rows = || self.0[start..].iter().map(|row| &row[start..]).enumerate();
        for (index, row) in rows() {
            tail[index] = (tail[index] - dot(&tail[..index], row)) / row[index];
        }
        for (index, row) in rows().rev() {
            tail[index] /= row[index];
            let known = tail[index];
            add_scaled(&mut tail[..index], -known, row);
        }
    }

    pub(crate) fn inverse(&self) -> Matrix {
        let size = self.0.len();
        let mut inverse = Matrix::with_capacity(size);
        for index in 0..size {
            let mut row: Vec<f64> = inverse.iter().map(|above| above[index]).collect();
            row.resize(size, 0.0);
            row[index] = 1.0;
            self.solve(&mut row[index..]);
            inverse.push(row);
        }
        inverse
    }
}

/// Solves roughly, by conjugate gradients, for a matrix that is known by its `diagonal` and by
/// what it makes of a vector.
pub(crate) fn solve_sparse(
    diagonal: &[f64],
    times: impl Fn(&[f64]) -> Vec<f64>,
    mut residual: Vec<f64>,
) -> Vec<f64> {
    const MOST_STEPS: usize = 200;
    const ENOUGH: f64 = 1e-8;
    let scaled = |values: &[f64]| -> Vec<f64> {
        values.iter().zip(diagonal).map(|(value, scale)| value / scale).collect()
    };
    let (mut solution, mut direction) = (vec![0.0; diagonal.len()], scaled(&residual));
    let mut left = dot(&residual, &direction);
    let goal = left * ENOUGH;
    for _ in 0..MOST_STEPS {
        let image = times(&direction);
        let curvature = dot(&direction, &image);
        if left <= goal || curvature <= 0.0 {
            break;
        }
        add_scaled(&mut solution, left / curvature, &direction);
        add_scaled(&mut residual, -left / curvature, &image);
        let mut next = scaled(&residual);
        let before = std::mem::replace(&mut left, dot(&residual, &next));
        add_scaled(&mut next, left / before, &direction);
        direction = next;
    }
    solution
}
