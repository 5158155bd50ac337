//! Games written as a tree, with chance and information sets: Kuhn and Leduc poker, and Gambit
//! files. A match is many hands, each one walk from the root to a leaf.
//!
//! A bot gets the whole [`Tree`] as its rules. Each [`View`] names the [`InfoSet`] at which it must
//! choose, or tells what it may know of how the hand ended.

mod encoding;
mod play;
mod poker;
mod probe;
mod rules;
mod secrecy;
#[doc(hidden)]
pub mod sequences;
mod settings;
mod simultaneous;
mod view;
mod walk;

pub(crate) use rules::{Draw, Kind, MOST_NODES, Outline};
pub use rules::{InfoSet, Node, NodeId, Tree};
pub(crate) use settings::{GAMES, strategic_form};
pub use view::View;
pub(crate) use walk::Walk;

use crate::{Action, Word};

/// One of the actions of an [`InfoSet`], counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Choice(usize);

impl Choice {
    /// The action at `index`. One that the set does not have is illegal when played.
    #[inline]
    pub const fn new(index: usize) -> Self {
        Self(index)
    }

    /// The action's position, for indexing.
    #[inline]
    pub const fn index(self) -> usize {
        self.0
    }
}

impl From<Choice> for Action {
    #[inline]
    fn from(choice: Choice) -> Self {
        Self(choice.0 as Word)
    }
}
