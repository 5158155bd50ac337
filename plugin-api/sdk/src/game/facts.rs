//! What a game declares.

use std::ops::RangeInclusive;
use std::time::Duration;

/// What a game declares about itself. `docs/reference/outside-games.md` says what each fact does.
#[derive(Clone, Debug)]
#[must_use]
pub struct Facts {
    pub(super) seats: RangeInclusive<usize>,
    pub(super) payoffs: RangeInclusive<f64>,
    pub(super) zero_sum: bool,
    pub(super) perfect_information: bool,
    pub(super) elo: bool,
    pub(super) sides: String,
    pub(super) cycles: u32,
    pub(super) most_steps: u32,
    pub(super) step_time: Duration,
}

impl Facts {
    /// A game of so many `seats`, from 2 to 16, that pays each within `payoffs`.
    pub fn new(seats: RangeInclusive<usize>, payoffs: RangeInclusive<f64>) -> Self {
        let (zero_sum, perfect_information, elo, sides, cycles, most_steps, step_time) =
            Default::default();
        Self {
            seats,
            payoffs,
            zero_sum,
            perfect_information,
            elo,
            sides,
            cycles,
            most_steps,
            step_time,
        }
    }

    /// The payoffs always add up to the same total.
    pub fn zero_sum(self) -> Self {
        Self { zero_sum: true, ..self }
    }

    /// Nothing is hidden, so bots may clone the position and play on.
    pub fn perfect_information(self) -> Self {
        Self { perfect_information: true, ..self }
    }

    /// Leagues rank by Elo rating, and not by payoff.
    pub fn elo(self) -> Self {
        Self { elo: true, ..self }
    }

    /// The seats are different sides, with one word for each.
    pub fn sides(self, names: &[&str]) -> Self {
        Self { sides: names.join(" "), ..self }
    }

    /// The usual length of a league.
    pub fn cycles(self, cycles: u32) -> Self {
        Self { cycles, ..self }
    }

    /// Every match ends within so many steps; by default 100,000.
    pub fn most_steps(self, most_steps: u32) -> Self {
        Self { most_steps, ..self }
    }

    /// What a step takes at most; by default it is measured.
    pub fn step_time(self, step_time: Duration) -> Self {
        Self { step_time, ..self }
    }
}
