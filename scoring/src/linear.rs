//! Solves symmetric, positive definite systems. Matrices are lists of rows.

use nalgebra::{Cholesky, DMatrix, DVectorViewMut, Dyn};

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

/// Cholesky's factor of the matrix whose lower triangle is `lower`. A pivot that is lost in
/// rounding is kept just positive.
fn factor(lower: &Matrix) -> Cholesky<f64, Dyn> {
    let size = lower.len();
    let matrix =
        DMatrix::from_fn(size, size, |row, column| *lower[row].get(column).unwrap_or(&0.0));
    let least = (largest_size(matrix.diagonal().as_slice()) * f64::EPSILON).max(f64::MIN_POSITIVE);
    Cholesky::new_with_substitute(matrix, least).expect("the substitute is positive")
}

/// Solves in place, for the matrix whose lower triangle is `lower`.
pub(crate) fn solve(lower: &Matrix, right_side: &mut [f64]) {
    factor(lower).solve_mut(&mut DVectorViewMut::from_slice(right_side, lower.len()));
}

/// The inverse is symmetric, so each row is solved only from the diagonal on. That is a third of
/// the work of [`Cholesky::inverse`].
pub(crate) fn inverse(lower: &Matrix) -> Matrix {
    let (size, factor) = (lower.len(), factor(lower).unpack_dirty());
    let mut inverse = Matrix::with_capacity(size);
    for index in 0..size {
        let mut row: Vec<f64> = inverse.iter().map(|above| above[index]).collect();
        row.resize(size, 0.0);
        row[index] = 1.0;
        let corner = factor.view_range(index.., index..);
        let mut tail = DVectorViewMut::from_slice(&mut row[index..], size - index);
        corner.solve_lower_triangular_unchecked_mut(&mut tail);
        corner.tr_solve_lower_triangular_unchecked_mut(&mut tail);
        inverse.push(row);
    }
    inverse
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
