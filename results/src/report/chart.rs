//! Line charts, which `charts.js` draws.

use serde::Serialize;

use super::figures::Compact;

/// More lines than this would only be a smear.
pub(super) const MOST_LINES: usize = 300;

#[derive(Default, Serialize)]
pub(super) struct Chart {
    pub(super) x_label: String,
    pub(super) y_label: String,
    /// Whether the values are shares of a whole, to be shown as percentages.
    pub(super) is_share: bool,
    /// Whether the x axis is. If not, it counts whole things.
    pub(super) is_logarithmic: bool,
    /// Whether it is in seconds since 1970.
    pub(super) is_time: bool,
    pub(super) x: Vec<Compact>,
    /// The most notable first: those get colours, and the rest are grey.
    pub(super) lines: Vec<Curve>,
}

#[derive(Serialize)]
pub(super) struct Curve {
    pub(super) name: String,
    /// Its bot's row in the standings, by which it keeps one colour in every chart.
    pub(super) row: usize,
    pub(super) y: Vec<Option<Compact>>,
}
