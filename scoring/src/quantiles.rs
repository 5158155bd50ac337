//! How many standard errors an interval reaches on each side of its estimate.
//!
//! They are computed in Rust alone, so that an interval is the same on every system.

use std::f64::consts::{PI, SQRT_2};

use special::Beta;

/// For a normal estimate, whose interval is to be wrong with chance `risk`.
pub(crate) fn normal(risk: f64) -> f64 {
    let density = |z: f64| libm::exp(-z * z / 2.0) / (2.0 * PI).sqrt();
    solve(risk, 0.0, |z| libm::erfc(z / SQRT_2), density)
}

/// The same by Student's distribution. `None` unless the degrees of `freedom` are above zero.
pub(crate) fn student(risk: f64, freedom: f64) -> Option<f64> {
    let half = (freedom > 0.0).then_some(freedom / 2.0)?;
    let log_beta = half.ln_beta(0.5);
    let tails = |t: f64| (freedom / (freedom + t * t)).inc_beta(half, 0.5, log_beta);
    let density = |t: f64| {
        libm::exp(-(half + 0.5) * libm::log1p(t * t / freedom) - log_beta) / freedom.sqrt()
    };
    Some(solve(risk, normal(risk), tails, density))
}

/// The point beyond which both `tails` together have `risk`. They are convex, so Newton's steps rise to it
/// from any point `below`, and never pass it.
fn solve(risk: f64, below: f64, tails: impl Fn(f64) -> f64, density: impl Fn(f64) -> f64) -> f64 {
    const MOST_STEPS: usize = 1000;
    let mut point = below;
    for _ in 0..MOST_STEPS {
        let step = (tails(point) - risk) / (2.0 * density(point));
        if !step.is_finite() {
            break;
        }
        point += step;
        if step <= 1e-9 * point {
            break;
        }
    }
    point
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From SciPy's `norm.isf` and `t.isf`, at half the risk.
    #[test]
    fn they_are_scipys() {
        let is_near = |found: f64, expected: f64| (found / expected - 1.0).abs() < 1e-8;
        for (risk, expected) in [(0.5, 0.6744897502), (0.05, 1.9599639845), (1e-12, 7.1305068482)] {
            assert!(is_near(normal(risk), expected), "{risk}");
        }
        for (risk, freedom, expected) in [
            (0.05, 1.0, 12.706204736),
            (0.05, 9.0, 2.2621571628),
            (1e-09, 1.0, 636619772.37),
            (0.001, 2.5, 18.277893528),
            (0.9, 30.0, 0.12672961313),
            (0.05, 1000000.0, 1.9599663568),
        ] {
            assert!(is_near(student(risk, freedom).unwrap(), expected), "{risk} {freedom}");
        }

        assert_eq!(student(0.05, 0.0), None);
    }
}
