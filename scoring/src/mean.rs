//! A mean that does not depend on the order of its values.

/// Values are summed as integers in units of 2^-64. That is exact for sizes from 0.0005 up, and has
/// room for billions of the largest payoffs.
const SCALE: f64 = (1_u128 << 64) as f64;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Mean {
    sum: i128,
    count: u64,
}

impl Mean {
    pub(crate) fn add(&mut self, value: f64) {
        self.merge(Self { sum: (value * SCALE) as i128, count: 1 });
    }

    pub(crate) fn merge(&mut self, other: Self) {
        self.sum = self.sum.saturating_add(other.sum);
        self.count += other.count;
    }

    pub(crate) fn count(self) -> u64 {
        self.count
    }

    pub(crate) fn value(self) -> Option<f64> {
        Some(self.sum.checked_div(self.count.into())? as f64 / SCALE)
    }
}

impl std::iter::Sum for Mean {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut all = Self::default();
        parts.for_each(|part| all.merge(part));
        all
    }
}
