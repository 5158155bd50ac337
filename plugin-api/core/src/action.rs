//! Actions, in the form that is the same for every game.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::{Rng, Word};

/// An action in its game's encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Action(pub Word);

/// One part of a move that has several, such as the order for one unit.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Part {
    /// What the game calls it.
    pub name: String,
    /// Its legal actions, the most passive first.
    pub actions: Vec<Action>,
    /// Their names, in the same order.
    pub names: Vec<String>,
}

/// The legal actions, as inclusive ranges. A range is one kind of action, such as every size of
/// raise. The first action is the most passive: it is played for a seat that has forfeited.
#[derive(Clone, Copy, Debug)]
pub struct Legal<'a>(&'a [[Word; 2]]);

impl<'a> Legal<'a> {
    /// What a seat has when it is not to act.
    pub const NONE: Self = Self(&[]);

    /// Wraps `[first, last]` pairs.
    #[inline]
    pub const fn new(ranges: &'a [[Word; 2]]) -> Self {
        Self(ranges)
    }

    /// The `[first, last]` pairs.
    #[inline]
    pub const fn as_words(self) -> &'a [[Word; 2]] {
        self.0
    }

    /// Every legal action. In no-limit poker that is one for each possible amount.
    pub fn iter(self) -> impl Iterator<Item = Action> + 'a {
        self.ranges().flatten().map(Action)
    }

    /// Whether `action` is legal.
    pub fn contains(self, action: Action) -> bool {
        self.ranges().any(|range| range.contains(&action.0))
    }

    /// The most passive action.
    ///
    /// # Panics
    /// If nobody is to act, so that nothing is legal.
    #[inline]
    pub fn first(self) -> Action {
        Action(self.0[0][0])
    }

    /// Draws a range, then an action in it, both uniformly.
    ///
    /// # Panics
    /// If nobody is to act, so that nothing is legal.
    #[inline]
    pub fn random(self, rng: &mut Rng) -> Action {
        let [first, last] = if let [only] = self.0 { *only } else { *rng.pick(self.0) };
        Action(first + rng.below((last - first) as usize + 1) as Word)
    }

    fn ranges(self) -> impl Iterator<Item = RangeInclusive<Word>> + 'a {
        self.0.iter().map(|&[first, last]| first..=last)
    }
}
