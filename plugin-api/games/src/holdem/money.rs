//! Amounts with fractions, as real hand histories have them, held exactly as whole chips.

use super::Chips;

/// The largest amount, in chips. A table's total is then exact as a float.
const LARGEST_AMOUNT: Chips = 10_000_000_000_000;

const MOST_DECIMALS: usize = 8;

/// What one chip is worth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Money {
    decimals: usize,
}

impl Money {
    /// One chip is 1.
    pub(super) const WHOLE: Self = Self { decimals: 0 };

    /// Whole chips if all `amounts` are whole, and else cents, or as much finer as they need.
    pub(super) fn fitting(amounts: impl Iterator<Item = f64>) -> Self {
        let decimals = amounts.map(|amount| digits(amount).1.len()).max().unwrap_or(0);
        Self { decimals: if decimals == 0 { 0 } else { decimals.clamp(2, MOST_DECIMALS) } }
    }

    pub(super) fn chips(self, amount: f64) -> Result<Chips, String> {
        let ((whole, fraction), decimals) = (digits(amount), self.decimals);
        if amount == f64::INFINITY {
            return Err("an unknown amount (`inf`) cannot be checked".to_owned());
        } else if fraction.len() > decimals {
            return Err(format!("{amount} has more than {MOST_DECIMALS} decimals"));
        }
        let chips = format!("{whole}{fraction:0<decimals$}").parse().ok();
        let refusal = || format!("{amount} is not from 0 to {}", self.show(LARGEST_AMOUNT));
        chips.filter(|&chips| chips <= LARGEST_AMOUNT).ok_or_else(refusal)
    }

    /// The float that a file means by the same amount.
    pub fn amount(self, chips: Chips) -> f64 {
        chips as f64 / self.chips_in_one() as f64
    }

    /// With all its decimals, or none if it is whole.
    pub fn show(self, chips: Chips) -> String {
        let (one, decimals) = (self.chips_in_one(), self.decimals);
        match (chips / one, chips % one) {
            (whole, 0) => whole.to_string(),
            (whole, fraction) => format!("{whole}.{fraction:0decimals$}"),
        }
    }

    pub(super) fn chips_in_one(self) -> Chips {
        Chips::pow(10, self.decimals as u32)
    }
}

/// Those before the point and after it. A float is written with the fewest digits that give it
/// back, which for up to 15 are those that were typed.
fn digits(amount: f64) -> (String, String) {
    let text = (amount + 0.0).to_string();
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    (whole.to_owned(), fraction.to_owned())
}
