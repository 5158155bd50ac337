//! Arithmetic on rows of experts, in a form that the compiler turns into vector instructions.

/// A row's length is a multiple of this.
pub(crate) const LANES: usize = 8;

pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut sums = [0.0; LANES];
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.iter().sum()
}

pub(crate) fn highest(values: &[f32]) -> f32 {
    let mut best = [f32::NEG_INFINITY; LANES];
    for chunk in values.as_chunks::<LANES>().0 {
        best = std::array::from_fn(|lane| higher(best[lane], chunk[lane]));
    }
    best.into_iter().fold(f32::NEG_INFINITY, higher)
}

/// Adds `factor` times `values` to `sums`.
#[inline]
pub(crate) fn add_scaled(sums: &mut [f32], factor: f32, values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

/// One instruction, unlike `f32::max`, which must allow for NaN.
#[inline]
pub(crate) fn higher(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// `value` times `kept`. It never fades to a subnormal number, on which arithmetic is slow.
#[inline]
pub(crate) fn fade(value: f32, kept: f32) -> f32 {
    value * kept + 1e-12
}
