//! The range of a payoff.

/// The least and the most that a seat can be paid per unit of play.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Bounds {
    /// What a forfeit pays.
    pub worst: f64,
    /// What the opponent's forfeit pays in a zero-sum duel.
    pub best: f64,
}

impl Bounds {
    /// The narrowest bounds that hold all of `payoffs`.
    pub fn of(payoffs: impl IntoIterator<Item = f64>) -> Self {
        let empty = Self { worst: f64::INFINITY, best: f64::NEG_INFINITY };
        payoffs.into_iter().fold(empty, |bounds, payoff| Self {
            worst: bounds.worst.min(payoff),
            best: bounds.best.max(payoff),
        })
    }
}
