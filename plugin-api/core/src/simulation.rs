//! Looking ahead in a game of perfect information, without knowing which game it is.

use std::ops::RangeInclusive;

use crate::{Action, Seat};

/// The name under which a bot lists every game in which nothing is hidden from the seat to act.
pub const PERFECT_INFORMATION: &str = "perfect-information";

/// What happens next in a [`Simulation`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// A seat chooses an action. It may be the seat that chose the last one.
    Seat(Seat),
    /// Chance draws an action, by [`Simulation::weight`].
    Chance,
    /// The game has ended, and [`Simulation::payoff`] says how.
    Over,
}

/// A game in progress, which can be copied and played to its end. Every line of play must end.
///
/// Nothing is assumed of the number of seats, the order of their turns or the sum of their payoffs.
pub trait Simulation: Clone {
    /// The number of seats.
    fn seats(&self) -> usize;

    /// What happens next.
    fn turn(&self) -> Turn;

    /// Replaces the contents of `actions` with those of the seat to act, or with those that chance
    /// can draw. There is at least one until the game is over. A seat's actions are the ones that
    /// its bot answers with.
    fn actions(&self, actions: &mut Vec<Action>);

    /// At [`Turn::Chance`], a number in proportion to the probability of `action`. By default all
    /// are equally likely.
    fn weight(&self, _action: Action) -> f64 {
        1.0
    }

    /// Plays one of [`Simulation::actions`]. It is not checked: any other may panic, or leave a
    /// meaningless state.
    fn play(&mut self, action: Action);

    /// At [`Turn::Over`], what `seat` is paid.
    fn payoff(&self, seat: Seat) -> f64;

    /// Bounds on what `seat` can be paid, the same throughout the game.
    fn payoff_range(&self, seat: Seat) -> RangeInclusive<f64>;

    /// Becomes a copy of `other`, reusing its own memory where it can.
    fn restore(&mut self, other: &Self) {
        self.clone_from(other);
    }
}
