//! Numbers as a page shows them.

use serde::{Serialize, Serializer};

use crate::render::{decimals, rounded};

/// Writes numbers of one kind with the same decimals.
#[derive(Clone, Copy)]
pub(super) struct Precision(pub(super) usize);

impl Precision {
    /// Enough for the largest of `values` to have `digits` digits.
    pub(super) fn of(values: impl Iterator<Item = f64>, digits: i32) -> Self {
        Self(decimals(values, digits))
    }

    pub(super) fn write(self, value: impl Into<Option<f64>>) -> String {
        let write = |value| rounded(Some(value), self.0).replace('-', "−");
        value.into().map_or_else(|| "–".to_owned(), write)
    }
}

/// The class in the style sheet for a depth of colour from -1 to 1.
pub(super) fn heat(depth: f64) -> String {
    format!("h{:.0}{}", 16.0 * depth.abs(), if depth < 0.0 { " low" } else { "" })
}

/// A number for the page's scripts, cut to six digits or to a whole one to keep the page small.
#[derive(Clone, Copy)]
pub(super) struct Compact(pub(super) f64);

impl Serialize for Compact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let short = match self.0.abs() {
            1e5.. => self.0.round(),
            _ => format!("{:.5e}", self.0).parse().unwrap_or(self.0),
        };
        match short {
            whole if whole == f64::from(whole as i32) => serializer.serialize_i32(whole as i32),
            other => serializer.serialize_f64(other),
        }
    }
}

/// A scale between round numbers.
pub(super) struct Axis {
    low: f64,
    step: f64,
    pub(super) steps: usize,
}

impl Axis {
    /// One of a few steps that holds all of `values`.
    pub(super) fn around(values: impl Iterator<Item = f64> + Clone) -> Self {
        let least = values.clone().reduce(f64::min).unwrap_or(0.0);
        let most = values.reduce(f64::max).unwrap_or(0.0);
        let (least, most) =
            if most - least > 1e-9 { (least, most) } else { (least - 1.0, most + 1.0) };
        let rough = (most - least) / 7.0;
        let power = libm::pow(10.0, libm::log10(rough).floor());
        let mut round_steps = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power);
        let step = round_steps.find(|&step| step >= rough).unwrap_or(10.0 * power);
        let (first, last) = ((least / step).floor(), (most / step).ceil());
        Self { low: first * step, step, steps: ((last - first) as usize).clamp(1, 10) }
    }

    /// How far along `value` is, in percent.
    pub(super) fn place(&self, value: f64) -> String {
        format!("{:.2}", 100.0 * (value - self.low) / (self.step * self.steps as f64))
    }

    pub(super) fn ticks(&self) -> Vec<String> {
        let precision = Precision((-libm::log10(self.step).floor()).max(0.0) as usize);
        (0..=self.steps).map(|tick| precision.write(self.low + self.step * tick as f64)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_has_round_ticks_and_holds_its_values() {
        let axis = Axis::around([-0.31, 0.55].into_iter());
        assert_eq!(axis.ticks(), ["−0.4", "−0.2", "0.0", "0.2", "0.4", "0.6"]);
        assert_eq!(axis.place(0.1), "50.00");
        assert_eq!(Axis::around([3.0, 3.0].into_iter()).place(3.0), "50.00");
    }
}
