//! Numbers as cells.

/// The decimals that show the largest of `values` with `digits` digits.
pub fn decimals(values: impl Iterator<Item = f64>, digits: i32) -> usize {
    let largest = values.map(f64::abs).reduce(f64::max).filter(|&largest| largest > 0.0);
    // Scores down to 0.01 are laid out like those from 1 to 10.
    let magnitude = match largest.map_or(0, |largest| libm::log10(largest).floor() as i32) {
        small @ ..-2 => small + 2,
        other => other.max(0),
    };
    (digits - 1 - magnitude).clamp(0, 9) as usize
}

/// A figure for reading, or a dash. Zero has no sign.
pub fn rounded(value: Option<f64>, decimals: usize) -> String {
    let Some(value) = value else { return "-".to_owned() };
    let text = format!("{value:.decimals$}");
    let is_zero = text.chars().all(|c| matches!(c, '-' | '0' | '.'));
    if is_zero { text.replace('-', "") } else { text }
}

/// An amount of anything: a large or whole one with its thousands marked, and a small one to three digits.
pub fn amount(value: f64) -> String {
    if value >= 1000.0 || value.fract() == 0.0 {
        return super::grouped(value.round() as u64);
    }
    rounded(Some(value), decimals([value].into_iter(), 3).max(2))
}

/// A cell that is unrounded, or empty.
pub fn blank_or(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

pub(crate) fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
