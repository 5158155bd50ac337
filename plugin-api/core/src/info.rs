//! What a game declares about itself.

use crate::{AnyGame, Bounds, Family, Seat};

/// What a game is naturally ranked by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// How much is won.
    Payoff,
    /// Who outlasts whom.
    Places,
    /// Whether a game is won, drawn or lost.
    Outcomes,
}

/// The facts that let the host run a game without knowing it.
#[derive(Clone, Debug)]
pub struct Info {
    /// The [`Family`] whose encoding the game uses.
    pub family: &'static str,
    /// Further names under which a bot may list the game, such as its own.
    pub tags: Vec<String>,
    /// One entry per seat.
    pub bounds: Vec<Bounds>,
    /// The name of each seat, where the seats are different sides and results are shown for each.
    /// A bot that plays one side only lists it as `family/side`. Empty where the seats are alike.
    pub sides: Vec<String>,
    /// Whether the payoffs always add up to the same total.
    pub zero_sum: bool,
    /// What payoffs are averaged over: "round", "hand" or "game".
    pub unit: &'static str,
    /// What ranks the bots unless the user says otherwise.
    pub measure: Measure,
    /// The buy-in for Dr. Neau's formula, if the game has one.
    pub buy_in: Option<f64>,
    /// A further unit in which payoffs are shown: its name, and how many of it a payoff of 1 is.
    pub display_unit: Option<(&'static str, f64)>,
    /// The default number of cycles in a league.
    pub cycles: u32,
}

impl Info {
    /// The number of seats.
    pub fn seats(&self) -> usize {
        self.bounds.len()
    }

    /// Whether a bot that lists `name` among its games plays this one, in every seat.
    pub fn answers_to(&self, name: &str) -> bool {
        name == AnyGame::NAME || name == self.family || self.tags.iter().any(|tag| tag == name)
    }

    /// Whether a bot that lists `name` among its games may take `seat`.
    pub fn admits(&self, name: &str, seat: Seat) -> bool {
        let Some((game, side)) = name.split_once('/') else { return self.answers_to(name) };
        self.answers_to(game) && self.sides.get(seat.index()).is_some_and(|own| own == side)
    }
}
