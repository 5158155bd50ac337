//! Looking ahead in a game of perfect information, without knowing which game it is.

use std::ops::RangeInclusive;

use crate::{Action, Rng, Seat};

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

    /// Plays random actions up to the end, or for `most` steps, and returns the steps taken. In an
    /// outside game this is much faster than a loop of your own. `actions` is only used as a buffer.
    #[inline]
    fn play_out(&mut self, most: u32, actions: &mut Vec<Action>, rng: &mut Rng) -> u32 {
        let (mut steps, mut weights) = (0, Vec::new());
        while steps < most && self.turn() != Turn::Over {
            self.actions(actions);
            let index = if self.turn() == Turn::Chance {
                weights.clear();
                weights.extend(actions.iter().map(|&action| self.weight(action)));
                rng.weighted(&weights)
            } else {
                rng.below(actions.len())
            };
            self.play(actions[index]);
            steps += 1;
        }
        steps
    }

    /// How many steps safely fit in the time of a move, where a copy counts as three. It is the same
    /// in every match of a league. `None` in the built-in games, which are all fast.
    fn step_budget(&self) -> Option<u32> {
        None
    }
}
